//! Which instances held a distinctive value that they are about to lose.
//!
//! A join by value is a heuristic. It goes wrong when two things hold the same id or name by chance,
//! which is why it also asks the state whether one depends on the other.

use std::collections::HashMap;

use whyplan_model::value::{Kind, Path, Value};

use super::can_be_source;
use crate::{PlanContext, Subject};

/// Shorter strings, and all numbers, are equal by chance too often.
const MIN_DISTINCTIVE_LENGTH: usize = 4;
/// A value that more instances hold, like an account id, points at none of them.
const MAX_HOLDERS: usize = 512;

pub(super) struct Holders<'a>(HashMap<&'a Value, Vec<Holder<'a>>>);

pub(super) struct Holder<'a> {
    pub id: usize,
    pub attribute: Path,
    /// The value that it held, which may be a part of the attribute.
    pub old: &'a Value,
    /// What it holds instead: an unknown, or a new value.
    pub next: &'a Value,
}

impl<'a> Holders<'a> {
    pub fn new(context: &'a PlanContext) -> Self {
        let mut holders = HashMap::<_, Vec<_>>::new();
        for subject in context
            .subjects(|instance| can_be_source(instance) && (instance.acts() || instance.stored.is_some()))
        {
            for (attribute, old, next) in transitions(subject) {
                for leaf in old.leaves().into_iter().filter(|leaf| is_distinctive(leaf)) {
                    holders.entry(leaf).or_default().push(Holder {
                        id: subject.id,
                        attribute: attribute.clone(),
                        old: leaf,
                        next,
                    });
                }
            }
        }
        Self(holders)
    }

    pub fn of(&self, value: &Value) -> &[Holder<'a>] {
        self.0.get(value).filter(|holders| holders.len() <= MAX_HOLDERS).map_or(&[], Vec::as_slice)
    }
}

/// What others saw of an instance at the last apply, and what they see now.
fn transitions(subject: Subject<'_>) -> Vec<(Path, &Value, &Value)> {
    if subject.instance.is_deleted_outside() {
        let members = subject
            .stored()
            .members()
            .iter()
            .map(|(key, old)| (Path::default().key(key), old, subject.planned().get(key)));
        return members.filter(|(_, old, new)| old != new).collect();
    }
    let kept_drift = subject.drift().iter().filter(|drift| subject.deltas_at(&drift.path).next().is_none());
    let all = subject.deltas().iter().chain(kept_drift);
    let whole = all.filter(|delta| delta.diff.after.is_unknown() || !delta.diff.before.is_collection());
    whole.map(|delta| (delta.path.clone(), &delta.diff.before, &delta.diff.after)).collect()
}

pub(super) fn is_distinctive(value: &Value) -> bool {
    matches!(value.kind, Kind::Secret(_))
        || value.as_str().is_some_and(|text| text.len() >= MIN_DISTINCTIVE_LENGTH)
}

/// Whether `part` is, or is spelled out inside, something in `whole`.
pub(super) fn contains(whole: &Value, part: &Value) -> bool {
    let text = part.as_str().filter(|_| is_distinctive(part));
    whole.any(&|value| {
        value == part || text.zip(value.as_str()).is_some_and(|(text, outer)| outer.contains(text))
    })
}

/// How much of their module paths two addresses share.
pub(super) fn nearness(context: &PlanContext, a: usize, b: usize) -> usize {
    let [a, b] = [a, b].map(|id| context.instance(id).address.module().bytes());
    a.zip(b).take_while(|(a, b)| a == b).count()
}
