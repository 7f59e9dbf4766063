//! Why a plan is not whole.
//!
//! Readers, the prediction and `gather` put their reasons in the plan. This adds those that follow from the rest
//! of the model, so that a flag which nobody has worded still counts.

use whyplan_base::{Action, InputKind, Prose, code, count, listed, prose};
use whyplan_model::config::Role;
use whyplan_model::plan::Plan;

use crate::build::Unit;

pub(super) fn of_unit(unit: &Unit) -> Vec<Prose> {
    let (context, plan) = (&unit.explanation.context, &unit.explanation.context.plan);
    let mut all = plan.shortfalls.clone();
    all.extend(broken_files(unit));
    if plan.is_predicted {
        all.extend(missing_modules(unit));
    } else if !unit.kind.is_plan() {
        return all;
    }
    if !plan.deferred.is_empty() {
        let names = plan.deferred.iter().map(|address| code(context.redactor.address(address.as_str())));
        all.push(prose!("Deferred to a later plan: {}.", listed(names)));
    }
    if plan.shortfalls.is_empty() {
        all.extend(flagged(plan, unit.kind));
    }
    if all.is_empty() {
        all.extend(undecided(unit));
    }
    let unread: usize = plan.unread.iter().filter(|run| run.is_inside).map(|run| run.numbers.len()).sum();
    if unread > 0 {
        let verb = if unread == 1 { "was" } else { "were" };
        all.push(prose!("{} inside a change {verb} not understood.", count(unread, "line")));
    }
    all
}

fn flagged(plan: &Plan, kind: InputKind) -> Option<Prose> {
    // Terraform calls every refresh-only plan incomplete in JSON, though it has left nothing out.
    let is_only_refresh = plan.is_refresh_only && kind == InputKind::PlanJson;
    if plan.errored {
        Some(prose!("Planning stopped with an error, so more may change than is shown."))
    } else if plan.incomplete && !is_only_refresh && plan.deferred.is_empty() {
        Some(prose!("This plan leaves resources out, as with {}, so more may change.", code("-target")))
    } else if !plan.coverage.changes {
        Some(prose!("This is only a part of a plan, so more may change than is shown."))
    } else {
        None
    }
}

fn undecided(unit: &Unit) -> Option<Prose> {
    let context = &unit.explanation.context;
    let open = context.ids().filter(|&id| context.instance(id).action == Action::Unknown);
    let names = listed(open.map(|id| code(context.address(id))));
    (!names.is_empty()).then(|| prose!("The action is not known for {names}."))
}

/// The files inside a saved plan do not count: Terraform has read them, and the plan does not rest on our reading.
fn broken_files(unit: &Unit) -> Option<Prose> {
    let config = &unit.explanation.context.evaluator.config;
    let broken = config
        .files
        .iter()
        .filter(|file| file.body.is_err() && (!config.is_recorded || file.role == Role::Values));
    let names: Vec<String> = broken.map(|file| code(config.name_of(&file.source))).collect();
    let (verb, pronoun) = if names.len() == 1 { ("does", "it") } else { ("do", "them") };
    (!names.is_empty()).then(|| prose!("{} {verb} not parse, so nothing in {pronoun} counts.", listed(names)))
}

/// It limits a prediction. For a real plan it limits only the explanation, and is a notice.
pub(in crate::build) fn missing_modules(unit: &Unit) -> Option<Prose> {
    let missing = &unit.explanation.context.evaluator.config.missing;
    let names = missing.iter().map(|(key, _)| code(format!("module.{}", key.replace('.', ".module."))));
    (!missing.is_empty()).then(|| {
        prose!(
            "The files of {} are not loaded. Add them, or the {} folder that {} fills.",
            listed(names),
            code(".terraform/modules"),
            code("terraform init")
        )
    })
}
