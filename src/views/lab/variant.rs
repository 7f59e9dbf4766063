//! One variant: its verdict, and its schema, config and remote to edit.

use leptos::prelude::*;
use whyplan_base::Rules;
use whyplan_base::scenario::Variant;
use whyplan_report::Outcome;

use super::fields::{self, words};
use super::{habits, schema};
use crate::state::lab::LabState;
use crate::views::{console, parts};

pub fn view(lab: LabState, outcome: Memo<Option<Outcome>>) -> Option<AnyView> {
    let (at, scenario) = (lab.selected.get_untracked(), lab.scenario.get_untracked());
    let first = scenario.variants.get(at)?;
    let setter =
        |of: fn(&mut Variant) -> &mut String| Box::new(move |text| lab.edit(|variant| *of(variant) = text));
    let copy = move || {
        lab.edit_scenario(|scenario| {
            let mut copy = scenario.variants[at].clone();
            (copy.name, copy.note) = (format!("{}, changed", copy.name), String::new());
            scenario.variants.insert(at + 1, copy);
        });
        lab.select(at + 1);
    };
    let remove = move || {
        lab.edit_scenario(|scenario| drop(scenario.variants.remove(at)));
        lab.select(at.saturating_sub(1));
    };
    let head = [
        Some(fields::text(
            "Name of the variant".into(),
            "Name",
            &first.name,
            setter(|variant| &mut variant.name),
        )),
        Some(words!(Rules, "Rules".into(), first.rules, move |word| lab.edit(|variant| variant.rules = word))),
        Some(fields::button(
            "button",
            "Copy as a new variant",
            "Copy as a new variant".into(),
            Box::new(copy),
        )),
        (scenario.variants.len() > 1)
            .then(|| fields::button("button", "Remove", "Remove this variant".into(), Box::new(remove))),
    ];
    let event = |title: &'static str, example, text: &str, of| {
        parts::fold(title, !text.is_empty(), fields::lines(title, example, text, setter(of)))
    };
    let events = [
        event("Start from an object that exists", "name = \"value\"", &first.existing, |variant| {
            &mut variant.existing
        }),
        event("Then edit the config to", "The whole config again, with your edit", &first.edit, |variant| {
            &mut variant.edit
        }),
        event("Then change it outside Terraform", "name = \"value\"", &first.outside, |variant| {
            &mut variant.outside
        }),
    ];
    let verdict = move || {
        outcome.get().map(|outcome| (super::verdict(outcome.verdict), " ", parts::prose(&outcome.summary)))
    };
    let answer = move || {
        Some(console::evaluation(outcome.get()?.evaluation?, move |correction| {
            lab.reshape(|variant| variant.expression = correction)
        }))
    };
    let expression = view! {
        <div class="console">{fields::text("Expression".into(), "Any expression, against the last state", &first.expression, setter(|variant| &mut variant.expression))}</div>
        <div class="answer">{answer}</div>
    };
    let expression = parts::section("Console", expression);
    let (above, below) =
        if first.expression.is_empty() { (None, Some(expression)) } else { (Some(expression), None) };
    let view = view! {
        <div class="variant">{head}</div>
        <p class="evidence">{first.note.clone()}</p>
        <p class="verdict" role="status">{verdict}</p>
        {above}
        <div class="variant-columns">
            {parts::section("Schema", schema::view(lab, first))}
            <div>
                {parts::section("Config", (fields::lines("Config", "", &first.config, setter(|variant| &mut variant.config)), events))}
                {parts::section("The remote", habits::view(lab, first))}
            </div>
        </div>
        {below}
    };
    Some(view.into_any())
}
