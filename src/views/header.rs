//! The top bar: the tabs, and the strip of what is loaded.

use leptos::prelude::*;
use web_sys::HtmlInputElement;
use whyplan_engine::report::{Input, Tab};

use crate::intake;
use crate::route::Route;
use crate::state::Page;

#[component]
pub fn Header() -> impl IntoView {
    let page = Page::get();
    let tabs = move || {
        let overview = page.loaded.get().overview?;
        let changes = overview.actions.iter().map(|(_, number)| number).sum();
        Some(
            view! { <nav aria-label="Views">{tab(page, Tab::Changes, "Changes", changes)} {tab(page, Tab::Drift, "Drift", overview.drifted)}</nav> },
        )
    };
    let choose = move |event| {
        let picker = event_target::<HtmlInputElement>(&event);
        intake::add_files(page, picker.files());
        // Otherwise the same file, saved again, could not be chosen again.
        picker.set_value("");
    };
    let reading = move || {
        page.reading
            .get()
            .into_iter()
            .next()
            .map(|name| view! { <span class="input reading">"Reading " {name} "…"</span> })
    };
    view! {
        <header class="bar">
            <h1><span>"why"</span>"plan"</h1>
            {tabs}
            <div class="inputs">
                {move || page.loaded.get().inputs.into_iter().map(|loaded| input(page, loaded)).collect_view()}
                <span role="status">{reading}</span>
                <input type="file" id="picker" multiple on:change=choose />
                <label class="input add" for="picker">
                    {move || if page.loaded.with(|loaded| loaded.inputs.is_empty()) { "+ open a plan" } else { "+ another plan" }}
                </label>
            </div>
        </header>
    }
}

fn tab(page: Page, tab: Tab, name: &'static str, number: usize) -> impl IntoView {
    view! {
        <a href=Route { tab, row: None }.href() aria-current=move || (page.route.get().tab == tab).then_some("page")>
            {name} <span class="count">{number}</span>
        </a>
    }
}

fn input(page: Page, input: Input) -> impl IntoView {
    let Input { id, name, is_used, .. } = input;
    let (hint, remove) = (
        (!is_used).then_some("Not shown. It comes back when you remove the later plans."),
        format!("Remove {name}"),
    );
    view! {
        <span class="input" class:unused=!is_used title=hint>
            <span class="name">{name}</span>
            {(!is_used).then_some("(not shown)")}
            <button aria-label=remove on:click=move |_| page.remove(id)>"×"</button>
        </span>
    }
}
