//! A few changes of a large plan, while the engine explains and groups the rest.

use leptos::prelude::*;
use whyplan_engine::report::Row;

use super::parts;

pub fn view(rows: &[Row]) -> AnyView {
    let line = |row: &Row| view! { <li class="row" data-change=row.address.clone()>{parts::row(row)}</li> };
    view! {
        <main class="workspace">
            <aside class="sidebar" aria-label="List">
                <div class="filters"><div class="headline"><h2>"The first changes"</h2></div></div>
                <ul class="list first-rows" tabindex="0">{rows.iter().map(line).collect_view()}</ul>
            </aside>
            <div class="pane"><p class="empty">"This is a large plan. Its other changes are being explained and grouped by cause."</p></div>
        </main>
    }
    .into_any()
}
