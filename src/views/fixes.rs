//! What to do. The best fix is open, and the others are folded.

use leptos::prelude::*;
use whyplan_report::Fix;

use super::parts;

pub fn view(fixes: &[Fix]) -> Option<AnyView> {
    let all = fixes.iter().enumerate().map(|(at, one)| fix(one, at == 0)).collect_view();
    (!fixes.is_empty()).then(|| parts::section("What to do", view! { <div class="card fixes">{all}</div> }))
}

pub fn fix(fix: &Fix, is_open: bool) -> AnyView {
    let title = (
        parts::prose(&fix.title),
        fix.place.clone().map(|place| view! { <span class="place">{place.to_string()}</span> }),
    );
    if fix.code.is_none() && fix.note.is_none() {
        return view! { <p class="advice">{title}</p> }.into_any();
    }
    let note = fix.note.as_ref().map(|note| view! { <p class="cost">{parts::prose(note)}</p> });
    parts::fold(title, is_open, (fix.code.as_ref().map(|code| parts::snippet(code.to_string())), note))
}
