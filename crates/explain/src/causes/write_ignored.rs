//! The API keeps another value than the one that it was sent.
//!
//! ```text
//! config       memory = 1000
//! after apply  memory = 1024
//! ```
//!
//! Write the value that the API keeps. In one plan this looks exactly like an edit, so it is only a possible reading until
//! the previous plan shows that the change has returned.

use whyplan_base::{Act, Certainty, code, prose};
use whyplan_model::plan::config::Setting;

use crate::attribute::Attribute;
use crate::{Axis, Cause, Find, Finding, FixKind, History, Rule, fixes, ignoring};

pub static CAUSE: Cause = Cause {
    fixes: &[FixKind::KeepsIntent, FixKind::HidesDiff],
    restates_return: true,
    remote_habit: Some(Act::Ignores),
    ..Cause::new("write-ignored", "API keeps another value", Axis::Origin)
};

pub(super) const RULES: &[Rule] = &[Rule { rank: 150, find: Find::Attribute(find) }];

fn find(attribute: &Attribute) -> Option<Finding> {
    if attribute.history.is_return() && attribute.has_known_change() {
        return Some(returned(attribute));
    }
    let are_plain = [attribute.before(), attribute.after()]
        .iter()
        .all(|side| side.scalar_text().is_some() && !side.is_empty());
    let fits = are_plain
        && attribute.history == History::Unknown
        && attribute.setting != Setting::Unset
        && attribute.drift.is_none()
        && !attribute.subject.instance.is_output();
    let summary = || {
        prose!(
            "If nobody edited {}, the API keeps a value of its own and this returns after each apply.",
            attribute.name()
        )
    };
    fits.then(|| Finding::new(&CAUSE, Certainty::Possible, summary()))
}

fn returned(attribute: &Attribute) -> Finding {
    let (name, forces) = (attribute.name(), attribute.and_forces());
    let summary = prose!(
        "The apply does not make {name} stay as planned: the API keeps a value of its own, or something \
         else sets it back{forces}."
    );
    let adopt = fixes::pin(prose!("Write the value that the API keeps"), attribute);
    Finding::new(&CAUSE, Certainty::Likely, summary)
        .brief(prose!("{name} does not stay as it is applied"))
        .topic(prose!("{} does not stay as it is applied", code(attribute.path.without_indices())))
        .fix(adopt)
        .fix(ignoring::fix(attribute))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::*;

    #[test]
    fn the_previous_plan_made_the_same_change() {
        assert_eq!(
            Example::new([update(r#"{"memory": 1024}"#, r#"{"memory": 1000}"#)])
                .after([update(r#"{"memory": 1024}"#, r#"{"memory": 1000}"#)])
                .finds(&CAUSE),
            Some(Certainty::Likely)
        );
    }

    #[test]
    fn a_value_that_the_previous_plan_set_has_held() {
        assert_eq!(
            Example::new([update(r#"{"memory": 1024}"#, r#"{"memory": 1000}"#)])
                .after([update(r#"{"memory": 512}"#, r#"{"memory": 1024}"#)])
                .finds(&CAUSE),
            None
        );
    }
}
