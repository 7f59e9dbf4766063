//! The dialog that makes a link and a comment. It shows all that they hold before either is copied.

mod choices;
mod outlets;

use leptos::html;
use leptos::prelude::*;
use whyplan_report::share::{Shared, Sharing};
use whyplan_report::{Refusal, Tab};
use whyplan_web::protocol::{AsJson, requests};

use crate::state::{Page, route};

/// The contents are cut into blocks of so many lines, of which the browser lays out only those in view.
const BLOCK: usize = 200;

/// `None` while it is being made, so that an older one cannot be copied.
type Outcome = RwSignal<Option<Result<Shared, Refusal>>>;

#[derive(Clone, Copy)]
pub enum Scope {
    /// With no row, all that is loaded.
    Plan(Tab, Option<usize>),
    Lab,
}

/// What the dialog is open for.
type Open = RwSignal<Option<Scope>>;

/// Puts the dialog beside a screen, since a catalog that comes late redraws the part that holds the button.
pub fn beside(screen: impl FnOnce() -> AnyView) -> AnyView {
    let (page, open) = (Page::get(), Open::default());
    provide_context(open);
    // Another plan comes with another route, and its rows are not the ones that were chosen.
    Effect::watch(move || page.route.track(), move |_, _, _| open.set(None), false);
    view! { {screen()} {move || open.get().map(|scope| dialog(scope, open))} }.into_any()
}

pub fn button(scope: Scope) -> AnyView {
    let open: Open = expect_context();
    view! { <button class="button share" aria-haspopup="dialog" on:click=move |_| open.set(Some(scope))>"Share"</button> }
        .into_any()
}

fn dialog(scope: Scope, open: Open) -> AnyView {
    let (tab, row) = if let Scope::Plan(tab, row) = scope { (tab, row) } else { Default::default() };
    let (page, element) = (Page::get(), NodeRef::<html::Dialog>::new());
    let mut first = Sharing::default();
    (first.tab, first.rows, first.base_url) = (tab, Vec::from_iter(row), route::base());
    let (chosen, outcome, typed) = (RwSignal::new(first), Outcome::default(), RwSignal::new(String::new()));
    // Text that is typed counts at once, since one who types it and copies the link takes it to be hidden.
    let sharing = Memo::new(move |_| {
        let mut sharing = chosen.get();
        sharing.hidden = choices::with_text(page.hidden.get(), &typed.get());
        sharing
    });
    let close = move |_| {
        page.hidden.set(sharing.get_untracked().hidden);
        open.set(None);
    };
    Effect::new(move || _ = element.get().map(|dialog| dialog.show_modal()));
    Effect::new(move || {
        page.loaded.track();
        let asked = sharing.get();
        outcome.set(None);
        let still_asked = Some(asked.clone());
        let show = move |answer| {
            if sharing.try_get_untracked() == still_asked {
                outcome.set(Some(answer));
            }
        };
        match scope {
            Scope::Plan(..) => page.ask(requests::Share(asked), show),
            Scope::Lab => {
                page.ask(requests::ShareLab(AsJson(page.lab.scenario.get_untracked()), asked), show)
            }
        }
    });
    let select = move |_| {
        let text =
            window().get_selection().ok().flatten().map(|selection| String::from(selection.to_string()));
        text.filter(|text| !text.is_empty() && !text.trim().contains('\n')).inspect(|text| {
            page.hidden.set(sharing.get_untracked().hidden);
            typed.set(text.clone());
        });
    };
    view! {
        <dialog class="sharing" node_ref=element aria-labelledby="share-title" on:close=close>
            <header>
                <h2 id="share-title">"Share"</h2>
                {row.map(|row| choices::scope(chosen, row))}
                <button class="button" on:click=move |_| _ = element.get_untracked().map(|dialog| dialog.close())>"Close"</button>
            </header>
            {matches!(scope, Scope::Plan(..)).then(|| choices::unchanged(chosen))}
            {choices::hiding(chosen, outcome, typed)}
            <p class="evidence">"This is all that the link holds. Secrets are left out, but one that nothing marks can be missed, so read it first."</p>
            <div class="contents" tabindex="0" role="region" aria-label="What the link holds" on:pointerup=select>
                {move || outcome.with(contents)}
            </div>
            {outlets::view(outcome)}
        </dialog>
    }
    .into_any()
}

fn contents(outcome: &Option<Result<Shared, Refusal>>) -> AnyView {
    match outcome {
        None => view! { <p class="empty" role="status">"Making the link…"</p> }.into_any(),
        Some(Err(refusal)) => {
            view! { <p class="notice" role="alert">{refusal.problem.clone()}</p> }.into_any()
        }
        Some(Ok(shared)) => {
            let lines: Vec<&str> = shared.contents.lines().collect();
            lines.chunks(BLOCK).map(|block| view! { <pre>{block.join("\n")}</pre> }).collect_view().into_any()
        }
    }
}
