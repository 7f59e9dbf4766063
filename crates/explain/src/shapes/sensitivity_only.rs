//! Only the sensitive mark changes.
//!
//! ```text
//! state    description = "abc"
//! config   description = var.token   # the same text, now sensitive
//! ```

use whyplan_base::{Action, Cause, Certainty, code, prose};
use whyplan_model::value::{Path, Step, Value};

use crate::{Finding, Subject};

pub(crate) fn find(subject: Subject) -> Vec<Finding> {
    let finding = |(path, is_marked): (Path, bool)| {
        let (name, now) = (code(&path), if is_marked { "now" } else { "no longer" });
        let finding = Finding::new(
            Cause::SensitivityOnly,
            Certainty::Proven,
            prose!("{name} keeps its value, but is {now} marked as sensitive."),
        )
        .brief(prose!("{name} is {now} marked as sensitive"))
        .topic(prose!("Only a sensitive mark changes"))
        .because(prose!("Terraform stores the mark in the state, and plans an update to do so."));
        Finding { path: Some(path), ..finding }
    };
    changed_marks(subject).into_iter().map(finding).collect()
}

pub(crate) fn has_mark_change(subject: Subject) -> bool {
    !changed_marks(subject).is_empty()
}

fn changed_marks(subject: Subject) -> Vec<(Path, bool)> {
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
