//! The action of one managed instance, in Terraform's order of work.

use whyplan_base::{Action, OnChange, code, listed, prose};
use whyplan_model::plan::{Instance, Reason};
use whyplan_model::schema::Shape;
use whyplan_model::value::{ABSENT, Kind, Lazy, Path, Value};

use super::forcing::Forcing;
use super::forecast::{self, Attempt, Forecast};
use super::sdk::Sdk;
use super::{Case, dynamic, framework, ignore, imports, marks, mirrors, proposed, triggers};
use crate::evaluate::Val;

/// Also gives what references to it see.
pub(super) fn plan(case: &Case) -> (Forecast, Val) {
    case.predictor.progress().assumptions.rules(&case.model);
    let forecast = unreadable(case).unwrap_or_else(|| Forecast::of(|attempt| attempted(case, attempt)));
    let seen = forecast.seen(case.evaluator, &case.model.shape).unwrap_or_else(|| {
        let ignored = case.block.ignored_paths();
        forecast::arguments_only(case.written, |name| {
            !ignored.iter().any(|path| path.is_root() || path.attribute() == name)
        })
    });
    (forecast, seen)
}

/// For an object whose present values only a provider can give.
fn unreadable(case: &Case) -> Option<Forecast> {
    let (instance, address) = (&case.instance, &case.instance.address);
    if let Some(old) =
        instance.previous_address.as_ref().filter(|old| old.resource_type() != address.resource_type())
    {
        let why = prose!(
            "It moves here from the type {}. The provider converts the object or refuses to, and only then \
             can a change be told.",
            code(old.resource_type())
        );
        return Some(Forecast::blind(instance.clone(), Some(why)));
    }
    if case.prior.is_mapping() {
        return None;
    }
    match imports::is_imported(&case.predictor.imports, case.evaluator, address) {
        Some(false) => None,
        Some(true) => Some(Forecast::blind(Instance { importing: true, ..instance.clone() }, None)),
        None => {
            let why = prose!(
                "It may be imported or created: the targets of an {} block cannot be told.",
                code("import")
            );
            Some(Forecast::blind(instance.clone(), Some(why)))
        }
    }
}

fn attempted(case: &Case, attempt: &Attempt) -> Instance {
    let mut instance = Instance { collections: case.model.collections.clone(), ..case.instance.clone() };
    let (config, prior, shape) = (case.config(Some(attempt)), &case.prior, &case.model.shape);
    let (mut planned, mut forcing) = (prior.clone(), Forcing::default());
    let ignored = case.block.ignored();
    if prior.is_mapping() && !instance.tainted && !ignored.iter().any(|entry| entry.path.is_root()) {
        let kept = ignore::apply(case, attempt, &with_retyped_unknown(case, attempt, &config), &ignored);
        planned = by_provider(case, prior, &kept, &mut instance);
        forcing = Forcing::of(shape, prior, &planned, case.model.is_of_framework);
    }
    let remarked = prior.is_mapping().then(|| marks::changed(case, &planned)).flatten();
    let is_triggered = triggers::is_triggered(case, attempt);
    (instance.action, instance.reason) = match () {
        _ if !prior.is_mapping() => (Action::Create, None),
        _ if instance.tainted => (Action::Replace, None),
        _ if is_triggered => (Action::Replace, Some(Reason::Triggered)),
        _ if !forcing.paths.is_empty()
            || doubt(case, &forcing).is_some_and(|why| attempt.assumes_change(why)) =>
        {
            (Action::Replace, Some(Reason::CannotUpdate))
        }
        _ if planned != *prior || planned.has_unknown() || remarked.is_some() => (Action::Update, None),
        _ => (Action::NoOp, None),
    };
    let planned = match instance.action {
        // The second plan is that of a new object, and does without `ignore_changes`.
        Action::Create | Action::Replace => by_provider(case, &ABSENT, &config, &mut instance),
        _ => remarked.unwrap_or(planned),
    };
    instance.planned = instance.acts().then_some(Lazy::Ready(planned));
    instance.replace_paths = forcing.paths;
    instance
}

/// The same value under another type is a change. We do not follow types closely enough to be sure of one.
fn with_retyped_unknown(case: &Case, attempt: &Attempt, config: &Value) -> Value {
    let mut config = config.clone();
    for (name, _) in case.model.shape.fields().filter(|(_, field)| matches!(field.shape, Shape::Other)) {
        let written = case.written.get(name).filter(|_| case.prior.get(name).is_collection());
        if written
            .is_some_and(|written| dynamic::is_retyped(written, &dynamic::stored_type(&case.instance, name)))
            && attempt.assumes_change(format!("{} seems to have another type than in the state", code(name)))
        {
            config = config.with(name, Kind::Unknown.into());
        }
    }
    config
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

/// Why we cannot tell whether the differences force replacement.
fn doubt(case: &Case, forcing: &Forcing) -> Option<String> {
    let names = |wanted: OnChange| {
        let paths = forcing.doubts.iter().filter(|(_, doubt)| *doubt == wanted);
        listed(paths.map(|(path, _)| code(case.predictor.redactor.path(path, &[]))))
    };
    match (names(OnChange::Conditional), names(OnChange::Unknown)) {
        _ if forcing.doubts.is_empty() => None,
        (names, _) if !names.is_empty() => {
            Some(format!("the provider decides by value whether {names} forces replacement"))
        }
        (_, names) => Some(format!(
            "no catalog says whether {names} forces replacement, or which spellings the provider takes as \
             equal"
        )),
    }
}
