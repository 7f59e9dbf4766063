//! An `import` block takes an existing object into the state.
//!
//! ```text
//! import {
//!   id = "vpc-1"
//!   to = aws_vpc.main
//! }
//! ```

use whyplan_base::{code, prose};

use crate::{Axis, Cause, Find, Finding, Rule, Subject};

pub static CAUSE: Cause = Cause::new("imported", "imported", Axis::Resource);

pub(super) const RULES: &[Rule] =
    &[Rule { rank: 10, find: Find::Addition(|subject, _| Vec::from_iter(find(subject))) }];

fn find(subject: Subject) -> Option<Finding> {
    subject.instance.importing.then(|| {
        let summary = prose!("An {} block takes this existing object into the state.", code("import"));
        Finding::stated(
            &CAUSE,
            summary,
            prose!("an existing object is taken into the state"),
            prose!("Imported"),
        )
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::*;

    #[test]
    fn the_plan_records_the_import() {
        assert_eq!(
            Example::new([Instance {
                importing: true,
                ..change("example_thing.this", Action::NoOp, r#"{"size": 1}"#, "{}")
            }])
            .finds(&CAUSE),
            Some(Certainty::Proven)
        );
    }

    #[test]
    fn a_create_is_no_import() {
        assert_eq!(
            Example::new([change("example_thing.this", Action::Create, "{}", r#"{"size": 1}"#)])
                .finds(&CAUSE),
            None
        );
    }
}
