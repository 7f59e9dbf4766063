//! What is shared, and which values get stand-ins.

use leptos::ev::SubmitEvent;
use leptos::prelude::*;
use whyplan_base::count;
use whyplan_report::Tab;
use whyplan_report::share::Sharing;

use super::Outcome;
use crate::state::Page;
use crate::views::parts;

/// A whole plan may have thousands.
const MAX_LISTED: usize = 200;

pub fn scope(sharing: RwSignal<Sharing>, row: usize) -> AnyView {
    let names = match sharing.get_untracked().tab {
        Tab::Changes => ["This change", "All with its cause", "The whole plan"],
        _ => ["This resource", "Its group", "Everything"],
    };
    let option = |(at, name): (usize, &'static str)| {
        let choose = move |_| {
            sharing.update(|sharing| {
                (sharing.rows, sharing.with_group) = (Vec::from_iter((at < 2).then_some(row)), at == 1)
            })
        };
        view! { <label><input type="radio" name="scope" checked={at == 0} on:change=choose />{name}</label> }
    };
    view! { <div class="scope" role="radiogroup" aria-label="What to share">{names.into_iter().enumerate().map(option).collect_view()}</div> }
        .into_any()
}

pub fn unchanged(sharing: RwSignal<Sharing>) -> AnyView {
    let flip = move |event| sharing.update(|sharing| sharing.with_unchanged = event_target_checked(&event));
    view! { <label><input type="checkbox" on:change=flip />"Add the unchanged values around each change, and the hash codes that cover them"</label> }
        .into_any()
}

/// `hidden` and `text`, unless that is blank or among them.
pub fn with_text(mut hidden: Vec<String>, text: &str) -> Vec<String> {
    let text = text.trim();
    if !text.is_empty() && !hidden.iter().any(|known| known == text) {
        hidden.push(text.into());
    }
    hidden
}

/// `typed` is the text in the field. Selecting some of the contents puts that there.
pub fn hiding(sharing: RwSignal<Sharing>, outcome: Outcome, typed: RwSignal<String>) -> AnyView {
    let page = Page::get();
    let flip =
        move |event| sharing.update(|sharing| sharing.keeps_identifiers = !event_target_checked(&event));
    let hide = move |event: SubmitEvent| {
        event.prevent_default();
        page.hidden.set(with_text(page.hidden.get_untracked(), &typed.get_untracked()));
        typed.set(String::new());
    };
    let hidden = move |value: String| {
        let (label, text) = (format!("Show {value} again"), value.clone());
        let undo = move |_| page.hidden.update(|hidden| hidden.retain(|other| *other != value));
        view! { <span class="input"><span class="name"><bdi>{text}</bdi></span><button type="button" aria-label=label on:click=undo>"×"</button></span> }
    };
    view! {
        <label><input type="checkbox" checked on:change=flip />"Use stand-ins for account and subscription ids, public IPs and e-mail addresses"</label>
        <form class="hide" on:submit=hide>
            <input
                aria-label="Another value to hide"
                placeholder="Another value to hide: type it, or select it below"
                spellcheck="false"
                autocomplete="off"
                prop:value=typed
                on:input=move |event| typed.set(event_target_value(&event))
            />
            <button class="button">"Hide"</button>
            {move || page.hidden.get().into_iter().map(hidden).collect_view()}
        </form>
        {move || outcome.with(|outcome| unmatched(&outcome.as_ref()?.as_ref().ok()?.unmatched))}
        {move || outcome.with(|outcome| key(&outcome.as_ref()?.as_ref().ok()?.stand_ins))}
    }
    .into_any()
}

fn unmatched(texts: &[String]) -> Option<AnyView> {
    let names = texts.iter().map(|text| view! { " " <code>{text.clone()}</code> }).collect_view();
    (!texts.is_empty()).then(|| {
        view! { <p class="notice" role="status">"Nothing in this link matches" {names}</p> }.into_any()
    })
}

fn key(stand_ins: &[(String, String)]) -> Option<AnyView> {
    let rows = stand_ins
        .iter()
        .take(MAX_LISTED)
        .map(|(value, stand_in)| view! { <dt>{stand_in.clone()}</dt><dd class="value">{value.clone()}</dd> });
    let summary = format!("{} replaced. Only you see this list.", count(stand_ins.len(), "value"));
    (!stand_ins.is_empty())
        .then(|| parts::fold(summary, false, view! { <dl class="others">{rows.collect_view()}</dl> }))
}
