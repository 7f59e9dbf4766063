//! The plan was run with `-replace` for this resource.
//!
//! ```text
//! terraform plan -replace=aws_vpc.main
//! ```
//!
//! To keep the object, plan again without the flag.

use whyplan_base::{code, prose};
use whyplan_model::plan::Reason;

use crate::{Axis, Cause, Find, Finding, Fix, FixKind, Relations, Rule, Subject};

pub static CAUSE: Cause = Cause {
    fixes: &[FixKind::UndoesEdit],
    ..Cause::new("replace-requested", "replacement requested", Axis::Resource)
};

pub(super) const RULES: &[Rule] = &[Rule { rank: 40, find: Find::Resource(find) }];

fn find(subject: Subject, _: &Relations) -> Option<Finding> {
    (subject.instance.reason == Some(Reason::Requested)).then(|| {
        let flag = code("-replace");
        Finding::stated(
            &CAUSE,
            prose!("It is replaced because the plan was run with {flag} for it."),
            prose!("named in {flag}"),
            prose!("Replacement requested"),
        )
        .fix(Fix::new(FixKind::UndoesEdit, prose!("To keep the object, plan again without {flag}")))
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::*;

    #[test]
    fn the_plan_gives_the_flag_as_its_reason() {
        assert_eq!(
            Example::new([Instance {
                reason: Some(Reason::Requested),
                ..change("example_thing.this", Action::Replace, r#"{"size": 1}"#, r#"{"size": 1}"#)
            }])
            .finds(&CAUSE),
            Some(Certainty::Proven)
        );
    }

    #[test]
    fn a_triggered_replacement_was_not_requested() {
        assert_eq!(
            Example::new([Instance {
                reason: Some(Reason::Triggered),
                ..change("example_thing.this", Action::Replace, r#"{"size": 1}"#, r#"{"size": 1}"#)
            }])
            .finds(&CAUSE),
            None
        );
    }
}
