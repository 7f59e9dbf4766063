//! The API keeps another value than the one that it was sent.
//!
//! ```text
//! config       memory = 1000
//! after apply  memory = 1024
//! ```
//!
//! In one plan this looks exactly like an edit, so it is only an alternative until the change returns.

use whyplan_base::{Cause, Certainty, code, prose};
use whyplan_model::plan::config::Setting;

use crate::attribute::Attribute;
use crate::{Finding, History, fixes, ignoring};

pub(super) fn find(attribute: &Attribute) -> Option<Finding> {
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
    fits.then(|| Finding::new(Cause::WriteIgnored, Certainty::Possible, summary()))
}

fn returned(attribute: &Attribute) -> Finding {
    let (name, forces) = (attribute.name(), attribute.and_forces());
    let summary = prose!(
        "The apply does not make {name} stay as planned: the API keeps a value of its own, or something else sets it back{forces}."
    );
    let adopt = fixes::pin(prose!("Write the value that the API keeps"), attribute);
    Finding::new(Cause::WriteIgnored, Certainty::Likely, summary)
        .brief(prose!("{name} does not stay as it is applied"))
        .topic(prose!("{} does not stay as it is applied", code(attribute.path.without_indices())))
        .fix(adopt)
        .fix(ignoring::fix(attribute))
}
