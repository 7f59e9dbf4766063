//! The objects of the state that no instance of the configuration has claimed, and the root's outputs.

use std::collections::HashMap;

use super::fits;
use super::statements::{self, covers};
use crate::eval::Evaluator;
use crate::plan::{Address, Instance, Mode, Reason, segments};
use crate::schema::Shape;
use crate::value::{Lazy, Value};
use crate::vocabulary::{Action, Gap};

/// `open` are the resources and calls whose instances could not be told. What the state has there stays.
pub(super) fn plan(
    evaluator: &Evaluator,
    left: impl Iterator<Item = Instance>,
    open: &[(String, Gap)],
) -> Vec<Instance> {
    let forgotten = statements::forgotten(&evaluator.config);
    let one = |instance: Instance| {
        let address = &instance.address;
        let is_open = open.iter().any(|(outer, _)| covers(outer, address.as_str()))
            || may_be_unread(evaluator, address);
        let action = match () {
            _ if instance.refreshed.is_none() || (is_open && instance.deposed.is_none()) => Action::NoOp,
            _ if address.mode() != Mode::Managed => return None,
            _ if evaluator.block(address).is_none()
                && forgotten.iter().any(|outer| covers(outer, &address.config())) =>
            {
                Action::Forget
            }
            _ => Action::Delete,
        };
        let reason =
            (action != Action::NoOp && instance.deposed.is_none()).then(|| reason(evaluator, &instance));
        Some(Instance { action, reason, ..instance })
    };
    left.filter_map(one).collect()
}

/// Whether its block may be in a file that does not parse.
fn may_be_unread(evaluator: &Evaluator, address: &Address) -> bool {
    let mut module = &*evaluator.config.root;
    for call in segments(address.module()).into_iter().skip(1).step_by(2) {
        let Some(child) = module.children.get(call.name) else { return module.declared.is_partial };
        module = child;
    }
    module.declared.is_partial && !module.declared.resources.contains_key(address.local())
}

fn reason(evaluator: &Evaluator, instance: &Instance) -> Reason {
    let address = &instance.address;
    let repetition = evaluator.block(address).map(|block| block.repetition().map(|argument| &*argument.name));
    match (repetition, address.key().chars().nth(1)) {
        (None, _) if instance.previous_address.is_some() => Reason::NoMoveTarget,
        (None, _) if evaluator.module(address.module()).is_some() => Reason::NoResourceConfig,
        _ if !evaluator.has_module(address.module()) => Reason::NoModule,
        (Some(Some("count")), Some('0'..='9')) => Reason::CountIndex,
        (Some(Some("for_each")), Some('"')) => Reason::EachKey,
        _ => Reason::WrongRepetition,
    }
}

pub(super) fn outputs(evaluator: &Evaluator, priors: &HashMap<String, Instance>) -> Vec<Instance> {
    let declared = &evaluator.config.root.declared;
    let plan = |name: &String| {
        let address = Address::output(name);
        let value = evaluator.instance(&address)?.value;
        let prior = priors.get(address.as_str());
        let old = prior.and_then(|prior| prior.refreshed.as_ref()).map(Lazy::load);
        let new = value.get("value").filter(|new| new.first_gap().is_none()).map(|new| new.to_value());
        let (action, new) = match (old, new) {
            (None, Some(new)) if !new.is_null() => (Action::Create, new),
            (Some(old), Some(new)) if new.is_null() != old.is_null() || !fits(&Shape::Other, &new, &old) => {
                (Action::Update, new)
            }
            _ => return prior.cloned(),
        };
        let planned = Some(Lazy::Ready(Value { marked: new.marked || value.marks != 0, ..new }));
        Some(Instance { action, planned, ..prior.cloned().unwrap_or_else(|| Instance::new(address)) })
    };
    let is_gone = |prior: &&Instance| prior.is_output() && evaluator.block(&prior.address).is_none();
    let gone = priors.values().filter(is_gone).map(|prior| Instance {
        action: if declared.is_partial { Action::NoOp } else { Action::Delete },
        ..prior.clone()
    });
    declared.outputs.keys().filter_map(plan).chain(gone).collect()
}
