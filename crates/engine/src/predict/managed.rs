//! The action of one managed instance, in Terraform's order of work.

use super::forcing::Forcing;
use super::sdk::Sdk;
use super::{Case, framework, ignore, marks, mirrors, proposed, statements};
use crate::plan::{Instance, Reason};
use crate::value::{ABSENT, Kind, Lazy, Path, Value};
use crate::vocabulary::{Action, OnChange, Prose, code, listed, prose};

pub(super) fn plan(case: &Case) -> Instance {
    let mut instance = Instance { collections: case.model.collections.clone(), ..case.instance.clone() };
    let (config, prior, shape) = (case.config(), &case.prior, &case.model.shape);
    case.predictor.progress().assumptions.rules(&case.model);
    if !prior.is_mapping() && statements::is_imported(case.evaluator, &instance.address) {
        return Instance { action: Action::Unknown, importing: true, ..instance };
    }
    let (mut planned, mut forcing) = (prior.clone(), Forcing::default());
    let ignored = case.block.ignored_paths();
    if prior.is_mapping() && !instance.tainted && !ignored.contains(&Path::default()) {
        planned = by_provider(case, prior, &ignore::apply(&config, prior, shape, &ignored), &mut instance);
        forcing = Forcing::of(shape, prior, &planned, case.model.is_of_framework);
    }
    let remarked = prior.is_mapping().then(|| marks::changed(case, &planned)).flatten();
    (instance.action, instance.reason) = match () {
        _ if !prior.is_mapping() => (Action::Create, None),
        _ if instance.tainted => (Action::Replace, None),
        _ if is_triggered(case) => (Action::Replace, Some(Reason::Triggered)),
        _ if !forcing.paths.is_empty() => (Action::Replace, Some(Reason::CannotUpdate)),
        _ if !forcing.doubts.is_empty() => (Action::Unknown, None),
        _ if planned != *prior || planned.has_unknown() || remarked.is_some() => (Action::Update, None),
        _ => (Action::NoOp, None),
    };
    let planned = match instance.action {
        // The second plan is that of a new object, and does without `ignore_changes`.
        Action::Create | Action::Replace => by_provider(case, &ABSENT, &config, &mut instance),
        _ => remarked.unwrap_or(planned),
    };
    instance.planned = instance.acts().then_some(Lazy::Ready(planned));
    instance.remarks.extend(remark(case, instance.action, &forcing));
    instance.replace_paths = forcing.paths;
    instance
}

/// `prior` is absent for a new object.
pub(super) fn by_provider(case: &Case, prior: &Value, config: &Value, instance: &mut Instance) -> Value {
    let (model, shape) = (&case.model, &case.model.shape);
    let proposed = if model.is_legacy { config.clone() } else { proposed::object(shape, prior, config) };
    let mut planned = if model.is_of_framework {
        framework::object(shape, prior, config, &proposed)
    } else {
        let mut sdk = Sdk::new(model);
        let planned = sdk.object(shape, prior, &proposed, &Path::default());
        instance.expressions.extend(sdk.expressions);
        planned
    };
    planned = mirrors::apply(case, prior, config, planned);
    let before = planned.clone();
    for (name, field) in shape.fields().filter(|(name, _)| config.get(name).is_null() && prior.is_mapping()) {
        let follows = |causes: &Vec<String>| {
            if causes.is_empty() {
                before != *prior
            } else {
                causes.iter().any(|cause| before.get(cause) != prior.get(cause))
            }
        };
        if field.behaviour.unknown_after.as_ref().is_some_and(follows) {
            planned = planned.with(name, Kind::Unknown.into());
        }
    }
    Value { partial: model.is_partial, ..planned }
}

fn is_triggered(case: &Case) -> bool {
    let (address, entries) =
        (&case.instance.address, case.block.lifecycle("replace_triggered_by").map(|list| list.listed()));
    entries.iter().flatten().filter_map(|entry| case.evaluator.trigger(address, entry)).any(|trigger| {
        let at = |side: &Option<Lazy>| side.as_ref().map(|side| side.load().at(&trigger.attribute).or_null());
        case.predictor.any_within(
            &format!("{}{}{}", address.module(), trigger.resource, trigger.key),
            |other| {
                other.is_edited()
                    && !other.importing
                    && (trigger.attribute.is_root() || at(&other.refreshed) != at(&other.planned))
            },
        )
    })
}

fn remark(case: &Case, action: Action, forcing: &Forcing) -> Option<Prose> {
    let names = |wanted: OnChange| {
        let paths = forcing.doubts.iter().filter(|(_, doubt)| *doubt == wanted);
        listed(paths.map(|(path, _)| code(case.predictor.redactor.path(path, &[]))))
    };
    let why = match (names(OnChange::Conditional), names(OnChange::Unknown)) {
        _ if action == Action::Replace && case.block.has_lifecycle("prevent_destroy") => {
            return Some(prose!(
                "It has {}, so Terraform would stop here with an error.",
                code("prevent_destroy")
            ));
        }
        _ if action != Action::Unknown => return None,
        (names, _) if !names.is_empty() => {
            format!("the provider decides by value whether {names} forces replacement")
        }
        (_, names) => format!(
            "no catalog says whether {names} forces replacement, or which spellings the provider takes as equal"
        ),
    };
    Some(prose!("It may be updated or replaced: {why}. What refers to it is predicted as for an update."))
}
