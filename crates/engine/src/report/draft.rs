//! Plans whose secrets are gathered, and which are not yet explained.

use std::sync::Arc;

use whyplan_eval::redact::Redactor;
use whyplan_explain::PlanContext;

use super::{Report, Unit};
use crate::gather::{self, Gathered};

pub(crate) struct Draft {
    units: Vec<(gather::Unit, PlanContext)>,
    has_state: bool,
}

impl Draft {
    pub fn new(gathered: Gathered) -> Self {
        let redactor = Arc::new(Redactor::new(&gathered.all, gathered.schemas));
        let staged = |unit: gather::Unit| {
            let context = PlanContext::new(Arc::clone(&unit.plan), Arc::clone(&redactor));
            (unit, context)
        };
        Self { units: gathered.units.into_iter().map(staged).collect(), has_state: gathered.has_state }
    }

    pub fn finish(self) -> Report {
        let mut units = Vec::<Unit>::new();
        for (unit, context) in self.units {
            let first = units.last().map_or(0, |last| last.first + last.explanation.context.ids().end);
            units.push(Unit::new(unit, context, first));
        }
        Report { units, has_state: self.has_state }
    }
}
