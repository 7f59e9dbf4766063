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
mod fixes;
mod graph;
mod header;
mod identity;
mod inputs;
mod lab;
mod lines;
mod list;
mod object;
mod pane;
mod parts;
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
    catalogs::follow(page);
    let is_dragging = intake::listen(page);
    let has_plan = Memo::new(move |_| page.loaded.with(|loaded| loaded.overview.is_some()));
    let is_opening = Memo::new(move |_| {
        page.reading.with(|names| !names.is_empty()) && route::payload() != route::kept_payload()
    });
    let screen = Memo::new(move |_| page.route.get().screen);
    view! {
           <header::Header />
           <alerts::Alerts />
           {move || match screen.get() {
               Screen::Schema => view! { <schema::Schema /> }.into_any(),
               Screen::Lab if !is_opening.get() => view! { <lab::Lab /> }.into_any(),
    screen if has_plan.get() => workspace(page, screen),
               // Whoever follows a link has no use for the start screen, unless the link does not open.
               _ if is_opening.get() => view! { <main class="empty" role="status">"Opening what was shared…"</main> }.into_any(),
               _ => view! { <start::Start /> }.into_any(),
           }}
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
