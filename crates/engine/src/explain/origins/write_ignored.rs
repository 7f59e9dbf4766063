//! The API keeps another value than the one that it was sent.
//!
//! ```text
//! config       memory = 1000
//! after apply  memory = 1024
//! ```
//!
//! In one plan this looks exactly like an edit, so it is only ever an alternative.

use crate::explain::Finding;
use crate::explain::attribute::Attribute;
use crate::vocabulary::{Cause, Certainty, prose};

pub(super) fn find(attribute: &Attribute) -> Option<Finding> {
    let are_plain = [attribute.before(), attribute.after()]
        .iter()
        .all(|side| side.scalar_text().is_some() && !side.is_empty());
    let fits = are_plain
        && attribute.setting.is_written()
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
