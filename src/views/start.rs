//! The screen before anything is loaded.

use leptos::prelude::*;

use super::parts;
use crate::intake;
use crate::state::Page;

const SAVE: &str = "terraform plan -out=tfplan";
const AS_JSON: &str = "terraform show -json tfplan > plan.json";

/// Real plans: the file in `assets/examples`, a title, and the question that it answers.
const EXAMPLES: [(&str, &str, &str); 6] = [
    ("cascade-modules.json", "One edit, four replacements", "A new CIDR block runs through two modules."),
    ("drift-mixed.json", "Changed in the console", "Which drift the plan undoes, and which it keeps."),
    ("set-rehash.json", "A rule removed and added", "The one member that really changed in a set."),
    ("index-shift.json", "A list lost an item", "Why its neighbours are destroyed, and the fix."),
    ("perpetual-set-member.txt", "A diff that never ends", "From pasted text: the API fills in a member."),
    ("large.json", "A plan to review", "Some 300 resources, and the few causes behind it."),
];

#[component]
pub fn Start() -> impl IntoView {
    let page = Page::get();
    let typed = RwSignal::new(String::new());
    let example = move |(file, title, about): (&'static str, &'static str, &'static str)| {
        view! { <button class="example" on:click=move |_| intake::open_example(page, file)><strong>{title}</strong><span>{about}</span></button> }
    };
    view! {
        <main class="start">
            <h2>"Why does this plan change that?"</h2>
            <p class="lead">
                "Drop a Terraform or OpenTofu plan. See why each resource changes, what forces a replacement, and which drift matters."
            </p>
            <div class="drop-area">
                <strong>"Drop a plan here, or paste its text"</strong>
                <div class="choices">
                    <label class="button primary" for="picker">"Choose files"</label>
                    <label class="button" for="folder-picker">"Choose a folder"</label>
                </div>
                <textarea
                    rows="2"
                    aria-label="Paste a plan" placeholder="Paste here: a whole log, or a few lines"
                    spellcheck="false"
                    autocomplete="off"
                    on:input=move |event| typed.set(event_target_value(&event))
                />
                <button class="button" hidden=move || typed.with(String::is_empty) on:click=move |_| intake::add_text(page, "Pasted text", &typed.get())>
                    "Explain"
                </button>
                {move || waiting(page).map(|text| view! { <p class="notice" role="status">{text}</p> })}
                <p>"Nothing leaves your browser, and nothing is stored. Secrets are hidden before anything is shown."</p>
            </div>
            {parts::section("The saved plan tells the most", view! {
                {parts::snippet(SAVE.into())}
                <p class="forms">
                    "Drop the file " <code>"tfplan"</code> " as it is: it holds the drift and the config too. tofu works alike. Also read: config folders, states, provider schemas, catalogs, and plan JSON from "
                    <code>{AS_JSON}</code>
                </p>
            })}
            {parts::section("Or try an example", view! { <div class="examples">{EXAMPLES.map(example).collect_view()}</div> })}
        </main>
    }
}

fn waiting(page: Page) -> Option<&'static str> {
    let inputs = page.loaded.get().inputs;
    let has_previous = inputs.iter().any(|input| input.kind.is_plan());
    inputs.first().map(|_| {
        if has_previous {
            "The previous plan is loaded. Now add the current one."
        } else {
            "That is loaded, and describes a provider. Now add a plan or a state."
        }
    })
}
