//! An earlier replacement created the new object, and stopped before it destroyed this old one.
//!
//! ```text
//! # aws_instance.web (deposed object
//! # 1a2b3c4d) will be destroyed
//! ```
//!
//! Check that nothing still uses the old object, then apply.

use whyplan_base::prose;

use crate::{Axis, Cause, Find, Finding, Fix, FixKind, Relations, Rule, Subject};

pub static CAUSE: Cause =
    Cause { fixes: &[FixKind::Advice], ..Cause::new("deposed", "deposed", Axis::Resource) };

pub(super) const RULES: &[Rule] = &[Rule { rank: 10, find: Find::Resource(find) }];

fn find(subject: Subject, _: &Relations) -> Option<Finding> {
    subject.instance.deposed.as_ref()?;
    let summary = prose!(
        "An earlier replacement created the new object and stopped before it destroyed this old one. The \
         plan finishes that."
    );
    let finding = Finding::stated(
        &CAUSE,
        summary,
        prose!("left over from a replacement that stopped half way"),
        prose!("Left over from a failed replacement"),
    );
    Some(
        finding.fix(Fix::new(
            FixKind::Advice,
            prose!("Check that nothing still uses the old object, then apply"),
        )),
    )
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::*;

    #[test]
    fn the_object_has_a_deposed_key() {
        assert_eq!(
            Example::new([Instance {
                deposed: Some("00000001".into()),
                ..change("example_thing.this", Action::Delete, r#"{"size": 1}"#, "{}")
            }])
            .finds(&CAUSE),
            Some(Certainty::Proven)
        );
    }

    #[test]
    fn the_current_object_is_not_deposed() {
        assert_eq!(
            Example::new([change("example_thing.this", Action::Delete, r#"{"size": 1}"#, "{}")])
                .finds(&CAUSE),
            None
        );
    }
}
