//! The resource is in the config and not in the state, so it is created.
//!
//! ```text
//! config  resource "aws_vpc" "new" { … }
//! state   (nothing)
//! ```
//!
//! If the object exists already, take it into the state with an `import` block.

use whyplan_base::{Action, Certainty, prose};

use crate::{Axis, Cause, Find, Finding, Follows, Relations, Rule, Subject, wording};

pub static CAUSE: Cause =
    Cause { follows: Follows::Repetition, ..Cause::new("added", "added", Axis::Resource) };

pub(super) const RULES: &[Rule] = &[Rule { rank: 100, find: Find::Resource(find) }];

fn find(subject: Subject, relations: &Relations) -> Option<Finding> {
    if subject.instance.action != Action::Create || subject.instance.is_deleted_outside() {
        return None;
    }
    let doubt = if !subject.context.plan.coverage.drift {
        Some(prose!(
            "This input does not record all drift, so it may also have been deleted outside Terraform."
        ))
    } else if super::renamed::is_partly_compared(subject, relations) {
        Some(prose!(
            "Too many that are destroyed look like it to compare them all, so it may be one of them, \
             renamed."
        ))
    } else if relations.has_counterpart(subject, [Action::Delete, Action::Replace, Action::Forget]) {
        Some(prose!(
            "Another resource of this type goes away in this plan, but their values do not match as in a \
             rename."
        ))
    } else {
        None
    };
    let certainty = if doubt.is_some() { Certainty::Likely } else { Certainty::Proven };
    let finding = Finding::new(
        &CAUSE,
        certainty,
        prose!("It is in the config and not in the state, so it is created."),
    )
    .brief(prose!("in the config, and not yet in the state"))
    .topic(prose!(
        "New{}",
        Some(wording::in_module(subject))
            .filter(|place| !place.is_empty())
            .unwrap_or(" in the config".into())
    ));
    Some(finding.because(doubt))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::*;

    #[test]
    fn a_create_is_new() {
        assert_eq!(
            Example::new([change("example_thing.this", Action::Create, "{}", r#"{"size": 1}"#)])
                .finds(&CAUSE),
            Some(Certainty::Proven)
        );
    }

    #[test]
    fn an_object_that_the_state_had_is_not_new() {
        assert_eq!(
            Example::new([
                change("example_thing.this", Action::Create, "{}", r#"{"size": 1}"#).stored(r#"{"size": 1}"#)
            ])
            .finds(&CAUSE),
            None
        );
    }
}
