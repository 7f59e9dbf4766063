//! Something that is wrong in a configuration, whether or not anything is planned.

use whyplan_base::{Certainty, Prose};
use whyplan_eval::evaluate::Steps;
use whyplan_model::config::Place;
use whyplan_model::config::syntax::Span;

use crate::rules::RULES;
use crate::{Cause, Fix, PlanContext};

const MAX_WARNINGS: usize = 100;

pub struct Warning {
    /// Of an instance or a block, or a name such as `local.a`. Not redacted.
    pub address: String,
    pub path: Option<String>,
    pub cause: &'static Cause,
    pub certainty: Certainty,
    pub summary: Prose,
    pub place: Place,
    pub steps: Steps,
    pub fix: Option<Fix>,
    /// Edits of the text at `place` that give the fix its code.
    pub correction: Vec<(Span, String)>,
}

pub fn warnings(context: &PlanContext) -> Vec<Warning> {
    if context.plan.sources.is_none() {
        return Vec::new();
    }
    let all: Vec<Warning> = RULES.config.iter().flat_map(|rule| rule(context)).take(MAX_WARNINGS).collect();
    debug_assert!(all.iter().all(|warning| warning.fix.iter().all(|fix| warning.cause.declares(fix))));
    all
}
