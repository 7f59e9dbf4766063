//! The values that stay as they are, and gain or lose the sensitive mark.

use whyplan_base::Action;
use whyplan_model::value::{Path, Step, Value};

use crate::Subject;

/// Each with whether it is marked now.
pub(crate) fn changed_marks(subject: Subject) -> Vec<(Path, bool)> {
    let mut found = Vec::new();
    if subject.instance.action == Action::Update {
        walk(subject.refreshed(), subject.planned(), &Path::default(), &mut found);
    }
    found
}

fn walk(before: &Value, after: &Value, path: &Path, found: &mut Vec<(Path, bool)>) {
    if before.marked != after.marked {
        found.extend((before == after && !after.is_null()).then(|| (path.clone(), after.marked)));
    } else if [before, after].iter().any(|side| side.any(&|value| value.marked)) {
        for (key, member) in after.members() {
            walk(before.get(key), member, &path.key(key), found);
        }
        for (at, (old, new)) in before.elements().iter().zip(after.elements()).enumerate() {
            walk(old, new, &path.join(Step::Index(at)), found);
        }
    }
}
