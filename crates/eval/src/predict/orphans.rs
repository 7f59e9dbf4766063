//! The objects of the state that no instance of the configuration has claimed.

use whyplan_base::Action;
use whyplan_model::plan::{Address, Instance, Mode, Reason, segments};

use super::Progress;
use super::removals::{self, Removal};
use crate::evaluate::Evaluator;

/// Where the configuration's instances could not be told, what the state has stays. `None` for a data source.
pub(super) fn plan(
    evaluator: &Evaluator,
    progress: &Progress,
    removals: &[Removal],
    mut instance: Instance,
) -> Option<Instance> {
    let address = &instance.address;
    let is_open = progress.is_open(address.as_str()) || may_be_unread(evaluator, address);
    if instance.refreshed.is_none() || (is_open && instance.deposed.is_none()) {
        return Some(Instance { action: Action::NoOp, reason: None, ..instance });
    }
    if address.mode() != Mode::Managed {
        return None;
    }
    let reason = instance.deposed.is_none().then(|| reason(evaluator, &instance));
    let action = removals::action(removals, address).unwrap_or_else(|why| {
        instance.remarks.push(why);
        Action::Unknown
    });
    Some(Instance { action, reason, ..instance })
}

/// Whether its block may be in a file that does not parse.
pub(super) fn may_be_unread(evaluator: &Evaluator, address: &Address) -> bool {
    let mut module = &*evaluator.config.root;
    for call in segments(address.module()).into_iter().skip(1).step_by(2) {
        let Some(child) = module.children.get(call.name) else { return module.declared.is_partial };
        module = child;
    }
    module.declared.is_partial && !module.declared.resources.contains_key(address.local())
}

fn reason(evaluator: &Evaluator, instance: &Instance) -> Reason {
    let address = &instance.address;
    let repetition = evaluator
        .block(address)
        .map(|block| block.repetition().or(block.lifecycle("enabled")).map(|argument| &*argument.name));
    match (repetition, address.key().chars().nth(1)) {
        (None, _) if instance.previous_address.is_some() => Reason::NoMoveTarget,
        (None, _) if evaluator.module(address.module()).is_some() => Reason::NoResourceConfig,
        _ if !evaluator.has_module(address.module()) => Reason::NoModule,
        (Some(Some("count")), Some('0'..='9')) => Reason::CountIndex,
        (Some(Some("for_each")), Some('"')) => Reason::EachKey,
        (Some(Some("enabled")), None) => Reason::Disabled,
        _ => Reason::WrongRepetition,
    }
}
