//! The provider plans a default for an attribute that the state does not have yet.
//!
//! ```text
//! config   (no force_destroy)
//! plan     force_destroy = null -> false
//! ```

use whyplan_base::{Cause, Certainty, Fix, code, prose};
use whyplan_model::plan::config::Setting;
use whyplan_model::value::Kind;

use crate::attribute::Attribute;
use crate::{Finding, wording};

pub(super) fn find(attribute: &Attribute) -> Option<Finding> {
    let after = attribute.after();
    // With no config, a `false` or a 0 out of nothing is far more often a default than an edit.
    let is_unset =
        attribute.setting == Setting::Unset || (attribute.setting == Setting::Unrecorded && after.is_empty());
    let is_default = is_unset
        && !attribute.history.is_return()
        && !after.is_null()
        && !after.is_collection()
        && !after.is_unknown();
    if !is_default
        || attribute.before().kind != Kind::Null
        || attribute.subject.instance.importing
        || attribute.drift.is_some()
    {
        return None;
    }
    let (name, value, forces) =
        (attribute.name(), wording::quote(after).unwrap_or("a value".into()), attribute.and_forces());
    let (summary, brief) = if attribute.setting == Setting::Unset {
        (
            prose!("The state has no {name}, and the provider plans its default, {value}{forces}."),
            prose!("{name} gets the provider's default, {value}"),
        )
    } else {
        (
            prose!(
                "The state has no {name}, and the plan sets it to {value}{forces}. That looks like a new default of the provider, unless you have just added it."
            ),
            prose!("{name} gets {value}, likely as the provider's default"),
        )
    };
    let finding = Finding::new(Cause::ProviderUpgrade, Certainty::Likely, summary)
        .brief(brief)
        .topic(prose!("The provider has a new default for {}", code(attribute.path.without_indices())))
        .because(prose!(
            "An apply stores every default, so this one is newer than the state, or the object was imported."
        ));
    Some(
        finding
            .fix(Fix::new(prose!("Check the provider's changelog for {name}; one apply stores the default"))),
    )
}
