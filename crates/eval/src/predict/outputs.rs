//! The changes of the root module's outputs.

use whyplan_base::{Action, Gap};
use whyplan_model::plan::{Address, Instance};
use whyplan_model::schema::Shape;
use whyplan_model::value::{Lazy, Path, Value};

use super::typed::is_undecided;
use super::{Predictor, fits};
use crate::evaluate::Evaluator;

pub(super) fn plan(predictor: &Predictor, evaluator: &Evaluator) -> Vec<Instance> {
    let declared = &evaluator.config.root.declared;
    let plan = |name: &String| {
        let address = Address::output(name);
        let output = evaluator.instance(&address)?.value;
        let (prior, value) = (predictor.priors.get(address.as_str()), output.get("value")?);
        if let Some(gap) = value.first_gap()
            && !value.has_unknown()
        {
            let gap = if is_undecided(value) { Gap::Undecided } else { gap };
            predictor.progress().shortfalls.unevaluated(&address, vec![(Path::default(), gap)]);
            return prior.cloned();
        }
        let new = value.to_value();
        let action = match prior.and_then(|prior| prior.refreshed.as_ref()).map(Lazy::load) {
            None if !new.is_null() => Action::Create,
            Some(old) if new.is_null() != old.is_null() || !fits(&Shape::Other, &new, &old) => Action::Update,
            _ => return prior.cloned(),
        };
        let planned = Some(Lazy::Ready(Value { marked: new.marked || output.marks != 0, ..new }));
        Some(Instance { action, planned, ..prior.cloned().unwrap_or_else(|| Instance::new(address)) })
    };
    let is_gone = |prior: &&Instance| prior.is_output() && evaluator.block(&prior.address).is_none();
    let gone = predictor.priors.values().filter(is_gone).map(|prior| Instance {
        action: if declared.is_partial { Action::NoOp } else { Action::Delete },
        ..prior.clone()
    });
    declared.outputs.keys().filter_map(plan).chain(gone).collect()
}
