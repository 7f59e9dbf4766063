//! An action is planned, and no value in the input shows why.
//!
//! ```text
//! ~ resource "aws_db_instance" "main" {
//!     # (40 unchanged attributes hidden)
//!   }
//! ```
//!
//! A write-only argument can differ unseen, and so can a mark inside a sensitive value. A saved plan shows the most.

use whyplan_base::{Action, Certainty, prose};
use whyplan_model::plan::Reason;

use crate::{Axis, Cause, Find, Finding, Rule, Subject, Weight};

pub static CAUSE: Cause = Cause {
    weight: Weight::Unexplained,
    ..Cause::new("invisible-change", "no visible change", Axis::Resource)
};

pub(super) const RULES: &[Rule] = &[Rule { rank: 10, find: Find::LastResort(find) }];

fn find(subject: Subject) -> Finding {
    let has_values = subject.refreshed().is_mapping() && subject.planned().is_mapping();
    let summary = match subject.instance.action {
        Action::Unknown if subject.instance.importing => prose!(
            "Whether it changes after its import depends on the real object, which whyplan cannot read."
        ),
        Action::Unknown => prose!("The plan has an action for it that whyplan does not know."),
        _ if !has_values && subject.instance.reason == Some(Reason::CannotUpdate) => prose!(
            "An attribute changes that the provider cannot update in place. The input holds no values, so \
             it cannot show which."
        ),
        _ if !has_values => prose!("The input does not hold its values, so it cannot show why this changes."),
        _ if !subject.context.plan.coverage.unchanged => {
            prose!("No difference is in the part of it that the text shows.")
        }
        Action::Replace => prose!("It is replaced, but no value in the plan shows why."),
        _ => prose!("It is updated, but no value in the plan differs."),
    };
    let evidence = prose!(
        "What a plan does not show can still differ: a write-only argument, or a mark inside a sensitive \
         value."
    );
    Finding::new(&CAUSE, Certainty::Possible, summary)
        .brief(if has_values {
            prose!("no value in the plan shows why")
        } else if subject.instance.reason == Some(Reason::CannotUpdate) {
            prose!("some attribute cannot be updated in place")
        } else {
            prose!("the input holds no values that would show why")
        })
        .topic(if has_values { prose!("No visible change") } else { prose!("Cause not in the input") })
        .because(has_values.then_some(evidence))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::*;

    #[test]
    fn an_update_has_no_difference() {
        assert_eq!(
            Example::new([update(r#"{"size": 1}"#, r#"{"size": 1}"#)]).finds(&CAUSE),
            Some(Certainty::Possible)
        );
    }

    #[test]
    fn null_against_empty_is_a_visible_difference() {
        assert_eq!(Example::new([update(r#"{"tags": null}"#, r#"{"tags": {}}"#)]).finds(&CAUSE), None);
    }
}
