//! What to do. The best fix is open, and the others are folded.

use leptos::prelude::*;
use whyplan_engine::report::Fix;

use super::parts;

pub fn view(fixes: &[Fix]) -> Option<AnyView> {
    let all = fixes.iter().enumerate().map(|(at, one)| fix(one, at == 0)).collect_view();
    (!fixes.is_empty()).then(|| parts::section("What to do", view! { <div class="card fixes">{all}</div> }))
}

fn fix(fix: &Fix, is_open: bool) -> AnyView {
    if fix.code.is_none() && fix.note.is_none() {
        return view! { <p class="advice">{parts::prose(&fix.title)}</p> }.into_any();
    }
    let note = fix.note.as_ref().map(|note| view! { <p class="cost">{parts::prose(note)}</p> });
    parts::fold(parts::prose(&fix.title), is_open, (fix.code.clone().map(parts::snippet), note))
}
