//! A `moved` block gives the object a new address. Only the state changes.
//!
//! ```text
//! moved {
//!   from = aws_vpc.old
//!   to   = aws_vpc.main
//! }
//! ```

use whyplan_base::{code, prose};

use crate::{Axis, Cause, Find, Finding, Rule, Subject};

pub static CAUSE: Cause = Cause::new("moved", "moved", Axis::Resource);

pub(super) const RULES: &[Rule] =
    &[Rule { rank: 20, find: Find::Addition(|subject, _| Vec::from_iter(find(subject))) }];

fn find(subject: Subject) -> Option<Finding> {
    let from = code(subject.context.redactor.address(subject.instance.previous_address.as_ref()?.as_str()));
    let summary =
        prose!("The state follows it from its old address, {from}. The move does not touch the object.");
    Some(Finding::stated(&CAUSE, summary, prose!("moved from {from}"), prose!("Moved to a new address")))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::*;

    #[test]
    fn the_plan_records_the_old_address() {
        assert_eq!(
            Example::new([Instance {
                previous_address: Some(Address::parse("example_thing.old".into())),
                ..change("example_thing.this", Action::NoOp, r#"{"size": 1}"#, "{}")
            }])
            .finds(&CAUSE),
            Some(Certainty::Proven)
        );
    }

    #[test]
    fn an_import_is_no_move() {
        assert_eq!(
            Example::new([Instance {
                importing: true,
                ..change("example_thing.this", Action::NoOp, r#"{"size": 1}"#, "{}")
            }])
            .finds(&CAUSE),
            None
        );
    }
}
