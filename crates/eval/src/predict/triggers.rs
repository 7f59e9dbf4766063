//! `replace_triggered_by` fires when what it names is updated or replaced, and not when that is created or destroyed.

use whyplan_base::{code, prose};
use whyplan_model::plan::{Address, Instance};
use whyplan_model::value::{Lazy, Path};

use super::Case;
use super::forecast::Attempt;

/// Terraform checks the entries for a new object too, although none replaces it.
pub(super) fn is_triggered(case: &Case, attempt: &Attempt) -> bool {
    let (address, predictor) = (&case.instance.address, case.predictor);
    let Some(list) = case.block.lifecycle("replace_triggered_by") else { return false };
    let mut doubts = Vec::new();
    for entry in list.listed() {
        let Some(trigger) = case.evaluator.trigger(address, &entry) else { continue };
        let resource = Address::parse(format!("{}{}", address.module(), trigger.resource));
        let (target, mut progress) = (format!("{resource}{}", trigger.key), predictor.progress());
        let is_named = |other: &str| {
            other == target || (trigger.key.is_empty() && other.starts_with(&format!("{target}[")))
        };
        let others =
            progress.by_block.get(&resource.config()).into_iter().flat_map(|all| all.range(target.clone()..));
        let others: Vec<&String> =
            others.take_while(|other| other.starts_with(&target)).filter(|other| is_named(other)).collect();
        let forecasts = others.iter().filter_map(|other| progress.planned.get(*other));
        let fired = forecasts.map(|one| one.extremes().map(|other| fires(other, &trigger.attribute)));
        let fired: Vec<[bool; 2]> = fired.collect();
        let is_partial =
            case.evaluator.module(address.module()).is_some_and(|module| module.declared.is_partial);
        if fired.contains(&[true, true]) {
            return true;
        } else if fired.iter().any(|pair| pair.contains(&true)) || progress.is_open(&target) {
            doubts.push(code(predictor.redactor.address(&target)));
        } else if others.is_empty() && !is_partial {
            let why = prose!(
                "{} names a resource or an instance that does not exist.",
                code("replace_triggered_by")
            );
            progress.shortfalls.refuse(&list.place, why);
        }
    }
    doubts.first().is_some_and(|name| attempt.assumes_change(format!("a change of {name} would replace it")))
}

fn fires(other: &Instance, attribute: &Path) -> bool {
    let at = |side: &Option<Lazy>| side.as_ref().map(|side| side.load().at(attribute).or_null());
    other.is_edited()
        && (attribute.is_root() || other.planned.is_none() || at(&other.refreshed) != at(&other.planned))
}
