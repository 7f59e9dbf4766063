//! What else changes in an instance. Each of its attributes asks, so it is worked out once.

use whyplan_eval::diff::Delta;
use whyplan_model::plan::config::Setting;
use whyplan_model::schema::Setter;
use whyplan_model::value::Path;

use super::attribute::{has_known_change, unknown_setting};
use crate::Subject;
use crate::clues::sensitive_marks::changed_marks;

pub(super) struct SiblingChanges {
    /// The first two that change to something which the config asks for.
    asked: Vec<Path>,
    /// How many differ at all.
    pub differing: usize,
    /// How many turn unknown where the input does not say whether the config sets them.
    pub unattributed: usize,
    /// Whether any changes to a value that is already known.
    pub has_known_change: bool,
    pub has_mark_change: bool,
}

impl SiblingChanges {
    pub fn new(subject: Subject) -> Self {
        let deltas = || subject.deltas().iter().filter(|delta| !may_be_masked_unknown(subject, delta));
        let is_asked = |delta: &&Delta| {
            has_known_change(&delta.diff)
                || matches!(unknown_setting(subject, delta), Some(Setting::Dynamic(_)))
                || is_never_computed(subject, delta)
        };
        let is_unattributed = |delta: &&Delta| unknown_setting(subject, delta) == Some(Setting::Unrecorded);
        Self {
            asked: deltas().filter(is_asked).take(2).map(|delta| delta.path.clone()).collect(),
            differing: deltas().count(),
            has_known_change: deltas().any(|delta| has_known_change(&delta.diff)),
            unattributed: deltas().filter(is_unattributed).count(),
            has_mark_change: !changed_marks(subject).is_empty(),
        }
    }

    /// Whether the config asks for a change anywhere but at `path`.
    pub fn is_beside(&self, path: &Path) -> bool {
        self.asked.iter().any(|other| other != path)
    }
}

/// Whether it is unknown and a schema says that the provider never computes it.
pub(super) fn is_never_computed(subject: Subject, delta: &Delta) -> bool {
    delta.diff.after.is_unknown()
        && matches!(subject.setter(&delta.path), Some(Setter::Required | Setter::Optional))
}

/// Whether a secret appears where there was nothing, in an input that masks unknowns as well.
pub(super) fn may_be_masked_unknown(subject: Subject, delta: &Delta) -> bool {
    !subject.context.plan.coverage.unchanged && delta.diff.before.is_null() && delta.diff.after.is_opaque()
}
