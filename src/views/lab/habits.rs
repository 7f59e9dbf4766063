//! The editor of what the remote does to what it is sent.

use leptos::prelude::*;
use whyplan_base::Act;
use whyplan_base::scenario::{Habit, Variant};

use super::fields::{self, words};
use crate::state::lab::LabState;

pub fn view(lab: LabState, variant: &Variant) -> AnyView {
    let rows = variant.habits.iter().enumerate().map(|(at, habit)| row(lab, at, habit));
    let none = variant
        .habits
        .is_empty()
        .then(|| view! { <li class="evidence">"It returns just what it is sent."</li> });
    let add = move || {
        lab.reshape(|variant| {
            let habit = Habit {
                path: variant.schema.first().map(|attribute| attribute.path.clone()).unwrap_or_default(),
                ..Habit::default()
            };
            variant.habits.push(habit);
        })
    };
    view! { <ul class="card rows">{rows.collect_view()}{none}</ul>{fields::button("button", "+ habit", "Add a habit".into(), Box::new(add))} }.into_any()
}

fn row(lab: LabState, at: usize, first: &Habit) -> AnyView {
    let (number, act) = (at + 1, RwSignal::new(first.act));
    let edit =
        move |change: &dyn Fn(&mut Habit)| lab.edit(|variant| _ = variant.habits.get_mut(at).map(change));
    let choose = move |word| {
        act.set(word);
        edit(&|habit| habit.act = word);
    };
    let controls = [
        words!(Act, format!("Habit {number}"), first.act, choose),
        fields::text(
            format!("Attribute of habit {number}"),
            "attribute",
            &first.path,
            Box::new(move |text| edit(&|habit| habit.path.clone_from(&text))),
        ),
        fields::button(
            "remove",
            "×",
            format!("Remove habit {number}"),
            Box::new(move || lab.reshape(|variant| drop(variant.habits.remove(at)))),
        ),
    ];
    let value = fields::text(
        format!("Value of habit {number}"),
        "",
        &first.value,
        Box::new(move |text| edit(&|habit| habit.value.clone_from(&text))),
    );
    let hint = move || match act.get() {
        Act::Sorts => "by the member",
        Act::Fills => "with",
        Act::Expands => "to the pattern",
        Act::Adds => "the element",
        Act::Ignores => "and holds",
        _ => "the values at",
    };
    view! { <li><div class="main">{controls}</div><div class="main" hidden=move || act.get() == Act::Nulls><span class="evidence">{hint}</span>{value}</div></li> }.into_any()
}
