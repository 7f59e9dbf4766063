//! The provider plans a default for an attribute that the state does not have yet, as it does after an upgrade.
//!
//! ```text
//! config  (no force_destroy)
//! plan    force_destroy = null -> false
//! ```
//!
//! One apply stores the default.

use whyplan_base::{Certainty, code, prose};
use whyplan_model::plan::config::Setting;
use whyplan_model::value::Kind;

use crate::attribute::Attribute;
use crate::{Axis, Cause, Find, Finding, Fix, FixKind, Rule, Weight, wording};

pub static CAUSE: Cause = Cause {
    fixes: &[FixKind::Advice],
    weight: Weight::Minor,
    ..Cause::new("provider-upgrade", "new provider default", Axis::Origin)
};

pub(super) const RULES: &[Rule] = &[Rule { rank: 100, find: Find::Attribute(find) }];

fn find(attribute: &Attribute) -> Option<Finding> {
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
                "The state has no {name}, and the plan sets it to {value}{forces}. That looks like a new \
                 default of the provider, unless you have just added it."
            ),
            prose!("{name} gets {value}, likely as the provider's default"),
        )
    };
    let finding = Finding::new(&CAUSE, Certainty::Likely, summary)
        .brief(brief)
        .topic(prose!("The provider has a new default for {}", code(attribute.path.without_indices())))
        .because(prose!(
            "An apply stores every default, so this one is newer than the state, or the object was imported."
        ));
    Some(finding.fix(Fix::new(
        FixKind::Advice,
        prose!("Check the provider's changelog for {name}; one apply stores the default"),
    )))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::*;

    #[test]
    fn a_default_appears_that_the_config_does_not_set() {
        assert_eq!(
            Example::new([update(r#"{"mode": null}"#, r#"{"mode": "auto"}"#)]).arguments("").finds(&CAUSE),
            Some(Certainty::Likely)
        );
    }

    #[test]
    fn a_new_argument_is_no_default() {
        assert_eq!(
            Example::new([update(r#"{"mode": null}"#, r#"{"mode": "auto"}"#)])
                .arguments(r#"mode = "auto""#)
                .finds(&CAUSE),
            None
        );
    }
}
