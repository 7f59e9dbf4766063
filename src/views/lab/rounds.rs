//! Each round of a variant: its plan, and the values after the apply and the refresh.

use leptos::prelude::*;
use whyplan_report::{Action, Held, Outcome, Round, Stages, Tab};

use crate::views::{config, identity, parts};

pub fn view(outcome: &Outcome) -> AnyView {
    let rounds = outcome.rounds.iter().zip(1..).map(|(one, number)| round(one, number));
    let rounds = (!outcome.rounds.is_empty()).then(|| {
        parts::section("Plan, apply, refresh", view! { <ol class="rounds">{rounds.collect_view()}</ol> })
    });
    (outcome.warnings.iter().map(config::warning).collect_view(), rounds).into_any()
}

fn round(round: &Round, number: usize) -> AnyView {
    let (plan, is_empty) = (&round.plan, round.plan.row.action == Action::NoOp);
    let action = plan.row.action;
    let told = plan.findings.iter().filter(|finding| !finding.is_alternative && action != Action::Create);
    let told = told.map(|finding| view! { <p>{parts::prose(&finding.summary)}</p> }).collect_view();
    let rules = plan
        .replacement
        .iter()
        .flat_map(|replacement| &replacement.rules)
        .map(|rule| view! { <p>{parts::prose(rule)}</p> });
    let has_identity =
        plan.identities.iter().any(|identity| identity.is_changed()) && !plan.attributes.is_empty();
    let identities = has_identity
        .then(|| parts::fold("How the elements are told apart", false, identity::view(plan, Tab::Changes).0));
    view! {
        <li>
            {round.event.as_ref().map(|event| view! { <p class="event">{parts::prose(event)}</p> })}
            <div class="card">
                <div class="told">
                    <p><strong>{format!("Plan {number} ")}</strong>{parts::chip(action.code(), if is_empty { "no change" } else { action.label() })}</p>
                    {told}
                    {rules.collect_view()}
                </div>
                <table class="values">
                    <thead><tr><th>"Attribute"</th><th>"Planned"</th><th>{if is_empty { "The remote has" } else { "The remote, after the apply" }}</th><th>"The state, after a refresh"</th></tr></thead>
                    {round.values.iter().map(stages).collect_view()}
                </table>
                {identities}
            </div>
        </li>
    }
    .into_any()
}

fn stages(stages: &Stages) -> AnyView {
    let cell = |label: &'static str, all: &[Held]| {
        let one = |held: &Held| view! { <p class="value">{held.code.clone().map(|code| view! { <b>{code.to_string()}" "</b> })}{held.text.to_string()}</p> };
        view! { <td data-label=label><div>{all.iter().map(one).collect_view()}</div></td> }
    };
    view! { <tbody><tr><th scope="row">{stages.path.to_string()}</th>{[cell("Planned", &stages.planned), cell("Remote", &stages.remote), cell("State", &stages.state)]}</tr></tbody> }.into_any()
}
