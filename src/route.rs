//! The tab and the selection, which live in the URL's fragment so that Back works.
//!
//! A row is named by its number: an address there would end up in the browser's history.

use gloo::utils::window;
use whyplan_engine::report::Tab;

const TABS: [(Tab, &str); 3] = [(Tab::Changes, "changes"), (Tab::Drift, "drift"), (Tab::State, "state")];

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Route {
    pub tab: Tab,
    pub row: Option<usize>,
}

impl Route {
    pub fn current() -> Self {
        Self::parse(&window().location().hash().unwrap_or_default())
    }

    fn parse(fragment: &str) -> Self {
        let value = |key: &str| fragment.split(['#', '&']).find_map(|part| part.strip_prefix(key));
        let tab =
            TABS.iter().find(|(_, name)| value("tab=") == Some(name)).map_or(Tab::Changes, |(tab, _)| *tab);
        Self { tab, row: value("row=").and_then(|row| row.parse().ok()) }
    }

    pub fn href(self) -> String {
        let tab = TABS.iter().find(|(tab, _)| *tab == self.tab).map_or("", |(_, name)| name);
        format!("#tab={tab}{}", self.row.map(|row| format!("&row={row}")).unwrap_or_default())
    }

    /// Puts this in the address bar without adding a step to the history.
    pub fn replace_current(self) {
        // A sandboxed frame may refuse, and the page works without.
        _ = window()
            .history()
            .and_then(|history| history.replace_state_with_url(&Default::default(), "", Some(&self.href())));
    }
}

pub fn link(tab: Tab, row: usize) -> String {
    Route { tab, row: Some(row) }.href()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_route_survives_its_fragment() {
        let route = Route { tab: Tab::Drift, row: Some(12) };
        assert_eq!(Route::parse(&route.href()), route);
        assert_eq!(Route::parse("#row=x&other"), Route::default());
    }
}
