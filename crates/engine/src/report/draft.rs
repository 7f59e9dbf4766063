//! Plans whose secrets are gathered, and which are not yet explained.

use std::sync::Arc;

use super::{Report, Row, Unit};
use crate::explain::{Scene, head_start};
use crate::gather::{self, Gathered};
use crate::redact::Redactor;

pub(crate) struct Draft {
    units: Vec<(gather::Unit, Scene)>,
    has_state: bool,
}

impl Draft {
    pub fn new(gathered: Gathered) -> Self {
        let redactor = Arc::new(Redactor::new(&gathered.all, gathered.schemas));
        let staged = |unit: gather::Unit| {
            let scene = Scene::new(Arc::clone(&unit.plan), Arc::clone(&redactor));
            (unit, scene)
        };
        Self { units: gathered.units.into_iter().map(staged).collect(), has_state: gathered.has_state }
    }

    pub fn first_rows(&self) -> Vec<Row> {
        let [(gather::Unit { previous: None, name: None, .. }, scene)] = &self.units[..] else {
            return Vec::new();
        };
        head_start::reasons(scene).into_iter().map(|(id, reason)| Row::new(scene, id, reason)).collect()
    }

    pub fn finish(self) -> Report {
        let mut units = Vec::<Unit>::new();
        for (unit, scene) in self.units {
            let first = units.last().map_or(0, |last| last.first + last.explanation.scene.ids().end);
            units.push(Unit::new(unit, scene, first));
        }
        Report { units, has_state: self.has_state }
    }
}
