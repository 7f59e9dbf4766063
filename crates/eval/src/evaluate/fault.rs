//! Why an evaluation stops.

use whyplan_base::{Gap, Prose};
use whyplan_model::config::syntax::Span;

use super::val::Val;

pub(super) type Outcome<T = Val> = Result<T, Stop>;

pub(super) enum Stop {
    /// Terraform would refuse the expression.
    Fault(Box<Fault>),
    /// The result is this unknown or unevaluated value.
    Pending(Val),
}

/// It never quotes a value, which may be a secret.
#[derive(Clone)]
pub struct Fault {
    pub message: Prose,
    /// Edits of the source that make it work, for the mistakes that we know.
    pub correction: Option<Vec<(Span, String)>>,
}

impl From<Prose> for Stop {
    fn from(message: Prose) -> Self {
        Self::Fault(Box::new(Fault { message, correction: None }))
    }
}

impl From<Gap> for Stop {
    fn from(gap: Gap) -> Self {
        Self::Pending(Val::gap(gap))
    }
}

impl Stop {
    pub fn corrected(message: Prose, edits: Vec<(Span, String)>) -> Self {
        Self::Fault(Box::new(Fault { message, correction: Some(edits) }))
    }
}

/// Stops if there is such a result.
pub(super) fn unless(pending: Option<Val>) -> Outcome<()> {
    pending.map_or(Ok(()), |pending| Err(Stop::Pending(pending)))
}
