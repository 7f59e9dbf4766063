//! The screen before anything is loaded.

use leptos::prelude::*;

use super::parts;
use crate::intake;
use crate::state::Page;

const COMMANDS: &str = "terraform plan -out=tfplan\nterraform show -json tfplan > plan.json";

/// Real plans: the file in `assets/examples`, a title, and the question that it answers.
const EXAMPLES: [(&str, &str, &str); 6] = [
    ("cascade-modules.json", "One edit, four replacements", "A new CIDR block runs through two modules."),
    ("drift-mixed.json", "Changed in the console", "Which drift the plan undoes, and which it keeps."),
    ("set-rehash.json", "A rule removed and added", "The one member that really changed in a set."),
    ("index-shift.json", "A list lost an item", "Why its neighbours are destroyed, and the fix."),
    ("perpetual-set-member.json", "A diff that never ends", "The API fills in what the config left out."),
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
                <strong>"Drop plan JSON here"</strong>
                <label class="button primary" for="picker">"Choose a file"</label>
                <textarea
                    rows="2"
                    aria-label="Paste plan JSON"
                    placeholder="or paste it"
                    spellcheck="false"
                    autocomplete="off"
                    on:input=move |event| typed.set(event_target_value(&event))
                />
                <button class="button" hidden=move || typed.with(String::is_empty) on:click=move |_| intake::add_text(page, "Pasted text", &typed.get())>
                    "Explain"
                </button>
                <p>"Nothing leaves your browser, and nothing is stored. Secrets are hidden before anything is shown."</p>
            </div>
            {parts::section("Make the file (tofu works alike)", parts::snippet(COMMANDS.into()))}
            {parts::section("Or try an example", view! { <div class="examples">{EXAMPLES.map(example).collect_view()}</div> })}
        </main>
    }
}
