//! One file for each part of the screen.

mod alerts;
mod breakdown;
mod chain;
mod change;
mod drift;
mod filters;
mod findings;
mod fixes;
mod header;
mod identity;
mod inputs;
mod list;
mod object;
mod pane;
mod parts;
mod start;
mod unread;
mod values;

use leptos::ev;
use leptos::prelude::*;

use crate::intake;
use crate::route::Route;
use crate::state::Page;

#[component]
pub fn App() -> impl IntoView {
    let page = Page::new();
    provide_context(page);
    window_event_listener(ev::hashchange, move |_| page.route.set(Route::current()));
    let is_dragging = intake::listen(page);
    let has_plan = Memo::new(move |_| page.loaded.with(|loaded| loaded.overview.is_some()));
    view! {
        <header::Header />
        <alerts::Alerts />
        <Show when=move || has_plan.get() fallback=start::Start>
            <main class="workspace" class:has-selection=move || page.route.get().row.is_some()>
                <aside class="sidebar" aria-label="List">
                    <filters::Filters />
                    <list::List />
                </aside>
                <pane::Pane />
            </main>
        </Show>
        <div class="drop-overlay" hidden=move || !is_dragging.get()>"Drop a plan, a state, a schema or a folder"</div>
    }
}
