//! What is wrong in a configuration, whether or not anything is planned.

mod edit_hidden_by_hash;
mod ignore_miswritten;
mod ignore_skipped;
mod legacy_splat;
mod unsupported_expression;

use super::Scene;
use crate::config::Place;
use crate::config::syntax::Span;
use crate::eval::Steps;
use crate::vocabulary::{Cause, Certainty, Fix, Prose};

pub(crate) struct Warning {
    /// Of an instance or a block, or a name such as `local.a`. Not redacted.
    pub address: String,
    pub path: Option<String>,
    pub cause: Cause,
    pub certainty: Certainty,
    pub summary: Prose,
    pub place: Place,
    pub steps: Steps,
    pub fix: Option<Fix>,
    /// Edits of the text at `place` that give the fix its code.
    pub cure: Vec<(Span, String)>,
}

pub(crate) fn all(scene: &Scene) -> Vec<Warning> {
    const MOST: usize = 100;
    if scene.plan.sources.is_none() {
        return Vec::new();
    }
    let is_legacy =
        scene.plan.is_legacy() || (scene.plan.tool.is_none() && scene.evaluator.config.looks_legacy());
    // Terraform made a plan, so it took every expression.
    let is_planned = scene.plan.coverage.changes && !scene.plan.errored;
    let was_accepted = is_planned && !scene.plan.is_predicted;
    let mut all = if was_accepted { Vec::new() } else { unsupported_expression::find(scene, is_legacy) };
    all.extend((is_legacy && !was_accepted).then(|| legacy_splat::find(scene)).into_iter().flatten());
    all.extend(is_planned.then(|| edit_hidden_by_hash::find(scene)).into_iter().flatten());
    all.extend(ignore_skipped::find(scene));
    all.truncate(MOST);
    all
}
