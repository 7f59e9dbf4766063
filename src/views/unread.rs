//! The lines of a text that were not understood.

use leptos::prelude::*;
use whyplan_base::count;
use whyplan_report::UnreadLine;
use whyplan_web::protocol::requests;

use crate::state::Page;

/// They are fetched when the fold is opened.
pub fn view(page: Page, total: usize) -> AnyView {
    let lines = RwSignal::new(Vec::<UnreadLine>::new());
    let fetch = move |_| page.ask(requests::ListUnread, move |fetched| _ = lines.try_set(fetched));
    let group = move |is_inside: bool, title: &'static str| {
        let line = |line: UnreadLine| view! { <li title=line.input.to_string()><span>{line.number}</span><code>{line.text.to_string()}</code></li> };
        let items: Vec<_> =
            lines.get().into_iter().filter(|line| line.is_inside == is_inside).map(line).collect();
        (!items.is_empty()).then(|| view! { <p>{title}</p><ul tabindex="0">{items}</ul> })
    };
    let rest =
        move || Some(total.saturating_sub(lines.with(Vec::len))).filter(|rest| (1..total).contains(rest));
    view! {
        <details class="fold unread" on:toggle=fetch>
            <summary>{count(total, "line")} " not understood"</summary>
            {move || group(true, "Inside a change, whose explanation may lack something:")}
            {move || group(false, "Around the plan:")}
            {move || rest().map(|rest| view! { <p>{format!("and {rest} more")}</p> })}
        </details>
    }
    .into_any()
}
