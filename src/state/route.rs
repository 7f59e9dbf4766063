//! The tab and the selection, which live in the URL's fragment so that Back works.
//!
//! A row is named by its number: an address there would end up in the browser's history. While a
//! link's excerpt is shown, its payload stays at the fragment's start, so that the URL is still the link.

use std::cell::RefCell;

use gloo::utils::window;
use whyplan_report::{Overview, Tab};

const TABS: [(Screen, Tab, &str); 7] = [
    (Screen::List, Tab::Changes, "changes"),
    (Screen::List, Tab::Drift, "drift"),
    (Screen::List, Tab::State, "state"),
    (Screen::Graph, Tab::Changes, "graph"),
    (Screen::Config, Tab::Changes, "config"),
    (Screen::Schema, Tab::Changes, "schema"),
    (Screen::Lab, Tab::Changes, "lab"),
];

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Screen {
    #[default]
    List,
    Graph,
    Config,
    Schema,
    Lab,
}

thread_local! {
    static PAYLOAD: RefCell<Option<String>> = const { RefCell::new(None) };
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Route {
    pub screen: Screen,
    pub tab: Tab,
    pub row: Option<usize>,
}

impl Route {
    pub fn list(tab: Tab) -> Self {
        Self { tab, ..Self::default() }
    }

    pub fn of(screen: Screen) -> Self {
        Self { screen, ..Self::default() }
    }

    /// What says the most of what was loaded.
    pub fn first(overview: &Overview) -> Self {
        let is_wrong = !overview.warnings.is_empty() || !overview.faults.is_empty();
        if overview.is_config_only || (is_wrong && overview.actions.is_empty()) {
            return Self::of(Screen::Config);
        }
        Self { row: overview.first_row, ..Self::list(overview.first_tab) }
    }

    pub fn current() -> Self {
        Self::parse(&fragment())
    }

    fn parse(fragment: &str) -> Self {
        let value = |key: &str| value_in(fragment, key);
        let (screen, tab, _) =
            *TABS.iter().find(|(.., name)| value("tab=") == Some(name)).unwrap_or(&TABS[0]);
        Self { screen, tab, row: value("row=").and_then(|row| row.parse().ok()) }
    }

    pub fn href(self) -> String {
        let tab = TABS
            .iter()
            .find(|(screen, tab, _)| (*screen, *tab) == (self.screen, self.tab))
            .map_or("", |(.., name)| name);
        let payload = kept_payload().map(|payload| payload + "&").unwrap_or_default();
        format!("#{payload}tab={tab}{}", self.row.map(|row| format!("&row={row}")).unwrap_or_default())
    }

    /// Puts this in the address bar without adding a step to the history.
    pub fn replace_current(self) {
        // A sandboxed frame may refuse, and the page works without.
        _ = window()
            .history()
            .and_then(|history| history.replace_state_with_url(&Default::default(), "", Some(&self.href())));
    }
}

fn fragment() -> String {
    window().location().hash().unwrap_or_default()
}

fn value_in<'a>(fragment: &'a str, key: &str) -> Option<&'a str> {
    fragment.split(['#', '&']).find_map(|part| part.strip_prefix(key))
}

/// The resource type that the address bar names.
pub fn named_type() -> Option<String> {
    value_in(&fragment(), "type=").map(str::to_owned)
}

pub fn type_link(name: &str) -> String {
    format!("{}&type={name}", Route::of(Screen::Schema).href())
}

/// Whether the address bar names a tab.
pub fn is_named() -> bool {
    fragment().contains("&tab=")
}

/// Such as `v1.AbC`, if the address bar has one.
pub fn payload() -> Option<String> {
    let fragment = fragment();
    let first = fragment.strip_prefix('#')?.split('&').next()?;
    first.strip_prefix('v')?.starts_with(|c: char| c.is_ascii_digit()).then(|| first.to_owned())
}

pub fn kept_payload() -> Option<String> {
    PAYLOAD.with_borrow(Clone::clone)
}

/// Puts `payload` in every link that is made from now on.
pub fn keep_payload(payload: Option<String>) {
    PAYLOAD.set(payload);
}

/// The URL of the site, for others to open.
pub fn base() -> String {
    let location = window().location();
    location.origin().unwrap_or_default() + &location.pathname().unwrap_or_default()
}

pub fn link(tab: Tab, row: usize) -> String {
    Route { row: Some(row), ..Route::list(tab) }.href()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_route_survives_its_fragment() {
        let route = Route { row: Some(12), ..Route::list(Tab::Drift) };
        assert_eq!(Route::parse(&route.href()), route);
        assert_eq!(Route::parse("#row=x&other"), Route::default());
    }
}
