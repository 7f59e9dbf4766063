//! Terraform refuses an expression.
//!
//! ```text
//! g.instances[*].link[0]     the index applies to each string
//! (g.instances[*].link)[0]   works
//! ```

use std::sync::Arc;

use super::Warning;
use crate::eval::{Evaluator, Mishap};
use crate::explain::Scene;
use crate::vocabulary::{Cause, Certainty, Fix, code, prose};

/// The rules of 0.11 are others, but for a `count` that is unknown.
pub(super) fn find(scene: &Scene, is_legacy: bool) -> Vec<Warning> {
    // The scene's own evaluator has seen instances that are about to go, whose arguments may well fail.
    let mishaps = Evaluator::new(Arc::clone(&scene.plan), Arc::clone(&scene.redactor)).survey().mishaps;
    let is_unknown_count = |mishap: &Mishap| {
        mishap.fault.cure.as_ref().is_some_and(Vec::is_empty)
            && ["count", "for_each"].contains(&&*mishap.argument.name)
    };
    let warning = |mishap: Mishap| {
        let fix = match &mishap.fault.cure {
            _ if is_unknown_count(&mishap) => Some(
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
        let (address, path) = owner(scene, &mishap);
        Warning {
            address,
            path,
            cause: Cause::UnsupportedExpression,
            certainty: if mishap.fault.cure.is_some() { Certainty::Likely } else { Certainty::Possible },
            summary: mishap.fault.message,
            place: mishap.argument.place,
            steps: mishap.steps,
            fix,
            cure: mishap.fault.cure.unwrap_or_default(),
        }
    };
    mishaps.into_iter().filter(|mishap| !is_legacy || is_unknown_count(mishap)).map(warning).collect()
}

/// The block that holds the argument and the argument's name, or the local that it is.
fn owner(scene: &Scene, Mishap { module, argument, .. }: &Mishap) -> (String, Option<String>) {
    let blocks = scene.evaluator.module(module).into_iter().flat_map(|module| module.declared.blocks());
    let mut holders = blocks
        .filter(|(_, block)| block.body.all_arguments().iter().any(|other| other.place.is(&argument.place)));
    match holders.next() {
        Some((name, _)) => (format!("{module}{name}"), Some(argument.name.clone())),
        None => (format!("{module}local.{}", argument.name), None),
    }
}
