//! Evaluates an expression against what is loaded, as it is typed.

use leptos::prelude::*;
use whyplan_report::{Evaluation, Step, Survey, Text};
use whyplan_web::protocol::requests;

use super::{lines, parts};
use crate::state::Page;

pub fn view(survey: RwSignal<Option<Survey>>) -> AnyView {
    let page = Page::get();
    let (typed, module, answer) =
        (RwSignal::new(String::new()), RwSignal::new(String::new()), RwSignal::new(None::<Evaluation>));
    Effect::new(move || {
        page.loaded.track();
        let is_empty = typed.with(|typed| typed.trim().is_empty());
        page.ask(requests::Evaluate { expression: typed.get(), module: module.get() }, move |result| {
            _ = answer.try_set(result.filter(|_| !is_empty))
        });
    });
    let modules = move || {
        let modules = survey.get().map(|survey| survey.modules).filter(|modules| modules.len() > 1)?;
        let option = |name: Text| view! { <option value=name.to_string()>{if name.is_empty() { "root module".into() } else { name.to_string() }}</option> };
        Some(
            view! { <select aria-label="Module" on:change=move |event| module.set(event_target_value(&event))>{modules.into_iter().map(option).collect_view()}</select> },
        )
    };
    view! {
        <div class="console">
            <input
                aria-label="Expression"
                placeholder="Any expression, such as local.tags or aws_subnet.a[*].id"
                spellcheck="false"
                autocomplete="off"
                autocapitalize="off"
                prop:value=typed
                on:input=move |event| typed.set(event_target_value(&event))
            />
            {modules}
        </div>
        <div class="answer" aria-live="polite">{move || answer.get().map(|answer| evaluation(answer, move |correction| typed.set(correction)))}</div>
    }
    .into_any()
}

/// `adopt` is given the spelling that works, when the user asks to try it.
pub fn evaluation(answer: Evaluation, adopt: impl Fn(String) + 'static) -> AnyView {
    let correction = answer.correction.map(|correction| {
        let text = correction.to_string();
        view! { <p>"This works: " <code>{text}</code> " " <button class="button" on:click=move |_| adopt(correction.to_string())>"Try it"</button></p> }
    });
    view! {
        <p>{answer.value.is_none().then(|| parts::chip("replace", "! fails"))} " " {parts::prose(&answer.note)}</p>
        {answer.value.or(answer.caret).map(|text| view! { <pre class="result" tabindex="0">{text.to_string()}</pre> })}
        {correction}
        {steps(&answer.steps)}
        {lines::view(&answer.lines)}
    }
    .into_any()
}

pub fn steps(steps: &[Step]) -> Option<AnyView> {
    let row = |step: &Step| {
        let value = step
            .value
            .as_ref()
            .map(Text::to_string)
            .map_or_else(|| parts::chip("replace", "! fails"), IntoAny::into_any);
        view! { <dt>{step.expression.to_string()}</dt><dd class="value">{value}</dd> }
    };
    (!steps.is_empty()).then(|| view! { <dl class="others steps card" aria-label="What each step gives">{steps.iter().map(row).collect_view()}</dl> }.into_any())
}
