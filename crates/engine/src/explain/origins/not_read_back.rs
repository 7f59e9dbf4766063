//! The configuration has a value that the state never holds.
//!
//! ```text
//! imported   recovery_window_in_days = null
//! config     recovery_window_in_days = 7
//! ```

use crate::explain::attribute::Attribute;
use crate::explain::{Finding, Role, fixes};
use crate::plan::config::Setting;
use crate::schema::Setter;
use crate::value::Kind;
use crate::vocabulary::{Cause, Certainty, Prose, code, prose};

pub(super) fn find(attribute: &Attribute) -> Option<Finding> {
    let (instance, before) = (attribute.subject.instance, attribute.before());
    // A missing key or element is an addition. Only a whole argument can go unread.
    let is_missing =
        before.is_empty() && !matches!(before.kind, Kind::Absent | Kind::Bool(_) | Kind::Number(_));
    let is_wanted =
        instance.importing || (attribute.setting != Setting::Unset && !attribute.after().is_empty());
    if !is_missing
        || !is_wanted
        || attribute.after().has_unknown()
        || attribute.after().is_null()
        || instance.is_output()
        || attribute.may_be_masked_unknown() && attribute.role != Role::Forces
    {
        return None;
    }
    let (name, forces) = (attribute.name(), attribute.and_forces());
    let (certainty, summary, evidence) = if instance.importing {
        (
            Certainty::Likely,
            prose!("The import found no value for {name}, so the plan writes one{forces}."),
            prose!(
                "Many arguments are only sent to the API and never returned, so an import leaves them empty."
            ),
        )
    } else if let Some(evidence) = proof(attribute) {
        (
            Certainty::Likely,
            prose!("The config sets {name}, but the provider does not read it back into the state{forces}."),
            evidence,
        )
    } else {
        (
            Certainty::Possible,
            prose!("The config sets {name}, but the provider may never read it back into the state."),
            prose!(
                "The state holds nothing there. If the argument is not new, this returns after each apply."
            ),
        )
    };
    let finding = Finding::new(Cause::NotReadBack, certainty, summary)
        .brief(prose!("{name} is missing from what the provider reads"))
        .topic(prose!("{} is not read back", code(attribute.path.without_indices())))
        .because(evidence);
    Some(finding.fix(fixes::ignore_changes(attribute)))
}

/// What speaks against the argument being new.
fn proof(attribute: &Attribute) -> Option<Prose> {
    let is_unexpected = attribute.role == Role::Forces
        && attribute.setting == Setting::Unrecorded
        && (!attribute.after().is_collection() || attribute.after().any(&|part| part.marked));
    if attribute.history.is_return() {
        Some(prose!("It was applied, and the state still holds nothing there."))
    } else if attribute.subject.setter(attribute.path) == Some(Setter::Required) {
        Some(prose!("The schema requires it, so the object cannot have been created without it."))
    } else {
        is_unexpected.then(|| prose!("An argument that can only be set at creation is missing from the state, as after an import. If you have just added it, this is that edit instead."))
    }
}
