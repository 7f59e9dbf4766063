//! The top bar: the tabs, and the strip of inputs.

use leptos::prelude::*;
use whyplan_engine::report::Tab;

use super::inputs::Inputs;
use crate::route::Route;
use crate::state::Page;

#[component]
pub fn Header() -> impl IntoView {
    let page = Page::get();
    let tabs = move || {
        let overview = page.loaded.get().overview?;
        let changes = overview.actions.iter().map(|(_, number)| number).sum();
        let tabs = [
            (if overview.is_excerpt { overview.first_tab == Tab::Changes } else { overview.has_plan })
                .then(|| tab(page, Tab::Changes, "Changes", changes)),
            ((overview.has_plan && !overview.is_excerpt)
                || overview.has_all_drift
                || overview.drifted > 0
                || overview.first_tab == Tab::Drift)
                .then(|| tab(page, Tab::Drift, "Drift", overview.drifted)),
            (overview.first_tab == Tab::State || overview.resources > 0)
                .then(|| tab(page, Tab::State, "State", overview.resources)),
        ];
        Some(view! { <nav aria-label="Views">{tabs.into_iter().flatten().collect_view()}</nav> })
    };
    view! { <header class="bar"><h1><span>"why"</span>"plan"</h1> {tabs} <Inputs /></header> }
}

fn tab(page: Page, tab: Tab, name: &'static str, number: usize) -> impl IntoView {
    view! {
        <a href=Route { tab, row: None }.href() aria-current=move || (page.route.get().tab == tab).then_some("page")>
            {name} <span class="count">{number}</span>
        </a>
    }
}
