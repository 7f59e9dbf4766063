//! One file for each part of the screen.

mod alerts;
mod breakdown;
mod chain;
mod change;
mod config;
mod console;
mod drift;
mod editor;
mod filters;
mod findings;
mod first_rows;
mod fixes;
mod graph;
mod header;
mod help;
mod identity;
mod inputs;
mod lab;
mod lines;
mod list;
mod object;
mod pane;
mod parts;
mod progress;
mod schema;
mod share;
mod start;
mod unread;
mod values;

use leptos::ev;
use leptos::prelude::*;

use crate::route::{self, Screen};
use crate::state::Page;
use crate::{catalogs, intake};

#[component]
pub fn App() -> impl IntoView {
    let page = Page::new();
    provide_context(page);
    window_event_listener(ev::hashchange, move |_| intake::navigate(page));
    intake::navigate(page);
    // Whoever starts here is about to need the engine. Whoever follows a link may never.
    if route::payload().is_none() {
        page.engine.start(page);
    }
    catalogs::follow(page);
    let is_dragging = intake::listen(page);
    let has_plan = Memo::new(move |_| page.loaded.with(|loaded| loaded.overview.is_some()));
    let is_opening = Memo::new(move |_| {
        page.reading.with(|names| !names.is_empty()) && route::payload() != route::kept_payload()
    });
    let has_first_rows = Memo::new(move |_| page.engine.first_rows.with(|rows| !rows.is_empty()));
    let screen = Memo::new(move |_| page.route.get().screen);
    let main = move || match screen.get() {
        Screen::Schema => view! { <schema::Schema /> }.into_any(),
        Screen::Lab if !is_opening.get() => view! { <lab::Lab /> }.into_any(),
        screen if has_plan.get() => workspace(page, screen),
        _ if has_first_rows.get() => first_rows::view(&page.engine.first_rows.get()),
        // Whoever follows a link has no use for the start screen, unless the link does not open.
        _ if is_opening.get() => {
            view! { <main class="empty"><p role="status">"Opening what was shared…"</p></main> }.into_any()
        }
        _ => view! { <start::Start /> }.into_any(),
    };
    view! {
        <header::Header />
        <alerts::Alerts />
        {main}
        <progress::Progress />
        <div class="drop-overlay" hidden=move || !is_dragging.get()>"Drop a plan, a config, a state or a schema"</div>
    }
}

fn workspace(page: Page, screen: Screen) -> AnyView {
    let side = match screen {
        Screen::Config => return view! { <config::Config /> }.into_any(),
        Screen::Graph => view! { <graph::Graph /> }.into_any(),
        _ => view! { <filters::Filters /> <list::List /> }.into_any(),
    };
    view! {
        <main class="workspace" class:with-graph={screen == Screen::Graph} class:has-selection=move || page.route.get().row.is_some()>
            <aside class="sidebar" aria-label=if screen == Screen::Graph { "Graph" } else { "List" }>{side}</aside>
            <pane::Pane />
        </main>
    }
    .into_any()
}
