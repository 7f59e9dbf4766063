//! What else changes in an instance. Each of its attributes asks, so it is worked out once.

use super::attribute::{has_known_change, unknown_setting};
use super::{Subject, shapes};
use crate::diff::Delta;
use crate::plan::config::Setting;
use crate::value::Path;

pub(super) struct Company {
    /// The first two that change to something which the config asks for.
    asked: Vec<Path>,
    /// How many differ at all.
    pub differing: usize,
    pub has_mark_change: bool,
}

impl Company {
    pub fn new(subject: Subject) -> Self {
        let deltas = || subject.deltas().iter().filter(|delta| !may_be_masked_unknown(subject, delta));
        let is_asked = |delta: &&Delta| {
            has_known_change(&delta.diff)
                || matches!(unknown_setting(subject, delta), Some(Setting::Dynamic(_)))
        };
        Self {
            asked: deltas().filter(is_asked).take(2).map(|delta| delta.path.clone()).collect(),
            differing: deltas().count(),
            has_mark_change: shapes::has_mark_change(subject),
        }
    }

    /// Whether the config asks for a change anywhere but at `path`.
    pub fn is_beside(&self, path: &Path) -> bool {
        self.asked.iter().any(|other| other != path)
    }
}

/// Whether a secret appears where there was nothing, in an input that masks unknowns as well.
pub(super) fn may_be_masked_unknown(subject: Subject, delta: &Delta) -> bool {
    !subject.scene.plan.coverage.unchanged && delta.diff.before.is_null() && delta.diff.after.is_opaque()
}
