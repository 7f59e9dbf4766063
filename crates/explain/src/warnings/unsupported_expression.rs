//! Terraform refuses an expression.
//!
//! ```text
//! g.instances[*].link[0]     the index applies to each string
//! (g.instances[*].link)[0]   works
//! ```

use std::sync::Arc;

use whyplan_base::{Cause, Certainty, Fix, code, prose};
use whyplan_eval::evaluate::{Evaluator, FailedArgument};

use super::Warning;
use crate::PlanContext;

/// The rules of 0.11 are others, but for a `count` that is unknown.
pub(super) fn find(context: &PlanContext, is_legacy: bool) -> Vec<Warning> {
    // The scene's own evaluator has seen instances that are about to go, whose arguments may well fail.
    let failures = Evaluator::new(Arc::clone(&context.plan), Arc::clone(&context.redactor)).survey().failures;
    let is_unknown_count = |failure: &FailedArgument| {
        failure.fault.correction.as_ref().is_some_and(Vec::is_empty)
            && ["count", "for_each"].contains(&&*failure.argument.name)
    };
    let warning = |failure: FailedArgument| {
        let fix = match &failure.fault.correction {
            _ if is_unknown_count(&failure) => Some(
                Fix::new(prose!(
                    "Take the number or the keys from values that the config gives, such as variables"
                ))
                .note(prose!(
                    "The values of a map may be unknown. Or apply what it depends on first, with {}.",
                    code("-target")
                )),
            ),
            Some(edits) if !edits.is_empty() => Some(Fix::new(prose!("Write it like this"))),
            _ => None,
        };
        let (address, path) = owner(context, &failure);
        Warning {
            address,
            path,
            cause: Cause::UnsupportedExpression,
            certainty: if failure.fault.correction.is_some() {
                Certainty::Likely
            } else {
                Certainty::Possible
            },
            summary: failure.fault.message,
            place: failure.argument.place,
            steps: failure.steps,
            fix,
            correction: failure.fault.correction.unwrap_or_default(),
        }
    };
    failures.into_iter().filter(|failure| !is_legacy || is_unknown_count(failure)).map(warning).collect()
}

/// The block that holds the argument and the argument's name, or the local that it is.
fn owner(
    context: &PlanContext,
    FailedArgument { module, argument, .. }: &FailedArgument,
) -> (String, Option<String>) {
    let blocks = context.evaluator.module(module).into_iter().flat_map(|module| module.declared.blocks());
    let mut holders = blocks
        .filter(|(_, block)| block.body.all_arguments().iter().any(|other| other.place.is(&argument.place)));
    match holders.next() {
        Some((name, _)) => (format!("{module}{name}"), Some(argument.name.clone())),
        None => (format!("{module}local.{}", argument.name), None),
    }
}
