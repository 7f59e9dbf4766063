//! The resource leaves the state, and the object stays. A `removed` block does that with `destroy = false`, and under
//! OpenTofu also when it says nothing.
//!
//! ```text
//! removed {
//!   from = aws_vpc.old
//!   lifecycle { destroy = false }
//! }
//! ```

use whyplan_base::{Action, prose};

use crate::{Axis, Cause, Find, Finding, Relations, Rule, Subject};

pub static CAUSE: Cause = Cause::new("forgotten", "forgotten", Axis::Resource);

pub(super) const RULES: &[Rule] = &[Rule { rank: 20, find: Find::Resource(find) }];

fn find(subject: Subject, _: &Relations) -> Option<Finding> {
    (subject.instance.action == Action::Forget).then(|| {
        let summary =
            prose!("It is dropped from the state, as the config asks. The object itself stays, unmanaged.");
        Finding::stated(
            &CAUSE,
            summary,
            prose!("leaves the state, and is not destroyed"),
            prose!("No longer managed"),
        )
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::*;

    #[test]
    fn the_object_only_leaves_the_state() {
        assert_eq!(
            Example::new([change("example_thing.this", Action::Forget, r#"{"size": 1}"#, "{}")])
                .finds(&CAUSE),
            Some(Certainty::Proven)
        );
    }

    #[test]
    fn a_destroy_is_not_forgetting() {
        assert_eq!(
            Example::new([change("example_thing.this", Action::Delete, r#"{"size": 1}"#, "{}")])
                .finds(&CAUSE),
            None
        );
    }
}
