//! What is wrong in a configuration, whether or not anything is planned.

mod edit_hidden_by_hash;
mod ignore_miswritten;
mod ignore_skipped;
mod legacy_splat;
mod unsupported_expression;

use whyplan_base::{Cause, Certainty, Fix, Prose};
use whyplan_eval::evaluate::Steps;
use whyplan_model::config::Place;
use whyplan_model::config::syntax::Span;

use super::PlanContext;

pub struct Warning {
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
    pub correction: Vec<(Span, String)>,
}

pub fn all(context: &PlanContext) -> Vec<Warning> {
    const MAX_COUNT: usize = 100;
    if context.plan.sources.is_none() {
        return Vec::new();
    }
    let is_legacy =
        context.plan.is_legacy() || (context.plan.tool.is_none() && context.evaluator.config.looks_legacy());
    // Terraform made a plan, so it took every expression.
    let is_planned = context.plan.coverage.changes && !context.plan.errored;
    let was_accepted = is_planned && !context.plan.is_predicted;
    let mut all = if was_accepted { Vec::new() } else { unsupported_expression::find(context, is_legacy) };
    all.extend((is_legacy && !was_accepted).then(|| legacy_splat::find(context)).into_iter().flatten());
    all.extend(is_planned.then(|| edit_hidden_by_hash::find(context)).into_iter().flatten());
    all.extend(ignore_skipped::find(context));
    all.truncate(MAX_COUNT);
    all
}
