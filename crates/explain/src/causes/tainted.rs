//! The object is marked as tainted, so it is replaced. Its creation failed part way, or someone ran `terraform taint`.
//!
//! ```text
//! # aws_instance.web is tainted,
//! # so must be replaced
//! ```
//!
//! If the object is sound, `terraform untaint` removes the mark.

use whyplan_base::{Action, code, prose};

use crate::dialect::Dialect;
use crate::{Axis, Cause, Find, Finding, Fix, FixKind, Relations, Rule, Subject};

pub static CAUSE: Cause =
    Cause { fixes: &[FixKind::KeepsIntent], ..Cause::new("tainted", "tainted", Axis::Resource) };

pub(super) const RULES: &[Rule] = &[Rule { rank: 30, find: Find::Resource(find) }];

fn find(subject: Subject, _: &Relations) -> Option<Finding> {
    (subject.instance.tainted && subject.instance.action == Action::Replace).then(|| {
        let dialect = Dialect::of(subject.context);
        let summary = prose!(
            "It is marked as tainted, so it is replaced. Its creation failed part way, or someone ran {}.",
            code(format!("{} taint", dialect.program()))
        );
        let untaint = dialect.command("untaint", &[&subject.stored_address()]);
        Finding::stated(&CAUSE, summary, prose!("marked as tainted in the state"), prose!("Tainted")).fix(
            Fix::new(FixKind::KeepsIntent, prose!("If the object is sound, remove the mark")).code(untaint),
        )
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::*;

    #[test]
    fn a_tainted_object_is_replaced() {
        assert_eq!(
            Example::new([Instance {
                tainted: true,
                ..change("example_thing.this", Action::Replace, r#"{"size": 1}"#, r#"{"size": 1}"#)
            }])
            .finds(&CAUSE),
            Some(Certainty::Proven)
        );
    }

    #[test]
    fn the_mark_is_not_why_an_object_is_destroyed() {
        assert_eq!(
            Example::new([Instance {
                tainted: true,
                ..change("example_thing.this", Action::Delete, r#"{"size": 1}"#, "{}")
            }])
            .finds(&CAUSE),
            None
        );
    }
}
