//! The tab and the selection, which live in the URL's fragment so that Back works.
//!
//! A row is named by its number: an address there would end up in the browser's history.

use gloo::utils::window;
use whyplan_engine::report::Tab;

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
        let tab = if value("tab=") == Some("drift") { Tab::Drift } else { Tab::Changes };
        Self { tab, row: value("row=").and_then(|row| row.parse().ok()) }
    }

    pub fn href(self) -> String {
        let tab = if self.tab == Tab::Drift { "drift" } else { "changes" };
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
