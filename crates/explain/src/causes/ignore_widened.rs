//! Brackets on an object in `ignore_changes` ignore all of the object, and not the one member.
//!
//! ```text
//! [input["stamp"]]  ignores all of input
//! [input.stamp]     ignores the member
//! ```

use whyplan_model::config::ignored::Ignored;

use crate::ignoring::mistakes::{Miswritten, check_entries, first_obstacle};
use crate::{Axis, Cause, Find, FixKind, PlanContext, Rule, Subject, Warning, ignoring};

pub static CAUSE: Cause = Cause {
    fixes: &[FixKind::KeepsIntent],
    ..Cause::new("ignore-widened", "ignore_changes ignores more", Axis::Warning)
};

pub(super) const RULES: &[Rule] = &[Rule { rank: 40, find: Find::Config(find) }];

fn find(context: &PlanContext) -> Vec<Warning> {
    check_entries(context, widened)
}

fn widened(subject: Subject, entry: &Ignored) -> Option<Warning> {
    let mistake = Miswritten::find(subject, entry)?;
    let is_followed = mistake.is_known && ignoring::reach(subject, entry).is_some();
    if !is_followed || first_obstacle(subject, &mistake.path).is_some() {
        return None;
    }
    let effect = format!("ignores all of {}. That is an object, whose members take dots", mistake.mapping());
    mistake.warning(&CAUSE, &effect)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::*;

    fn with_ignored(path: &str) -> Option<Certainty> {
        let arguments =
            format!("input = {{ stamp = \"b\", count = 1 }}\nlifecycle {{ ignore_changes = [{path}] }}");
        Example::new([update(
            r#"{"input": {"stamp": "a", "count": 1}, "size": 1}"#,
            r#"{"input": {"stamp": "a", "count": 1}, "size": 2}"#,
        )])
        .arguments(&arguments)
        .finds(&CAUSE)
    }

    #[test]
    fn brackets_on_an_object_ignore_all_of_it() {
        assert_eq!(with_ignored(r#"input["stamp"]"#), Some(Certainty::Likely));
    }

    #[test]
    fn a_dot_ignores_one_member() {
        assert_eq!(with_ignored("input.stamp"), None);
    }
}
