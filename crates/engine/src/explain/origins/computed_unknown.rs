//! The provider marks its own attribute unknown.
//!
//! ```text
//! value   = "a" -> "b"
//! version = 1   -> (known after apply)
//! ```

use crate::explain::attribute::Attribute;
use crate::explain::{Finding, Role, fixes};
use crate::plan::config::Setting;
use crate::vocabulary::{Action, Cause, Certainty, Fix, code, prose};

pub(super) fn find(attribute: &Attribute) -> Option<Finding> {
    let unknowns = attribute.unknowns().filter(|_| !attribute.has_known_change())?;
    if attribute.subject.instance.is_output()
        || attribute.is_never_computed()
        || attribute.has_tentative_code()
    {
        return None;
    }
    if super::provider_block::unknown_function(attribute).is_some() {
        return None;
    }
    let (certainty, evidence) = match unknowns.setting {
        Setting::Unset if attribute.subject.block.is_none() => {
            (Certainty::Proven, prose!("The schema lets only the provider set it."))
        }
        Setting::Unset => (
            Certainty::Proven,
            prose!("The config does not set it, so only the provider can make it unknown."),
        ),
        Setting::Constant => {
            (Certainty::Likely, prose!("The config gives it a constant, so the unknown is the provider's."))
        }
        Setting::NoBlock => (
            Certainty::Likely,
            prose!("The config has no such block, unless a dynamic one, which plans leave out."),
        ),
        Setting::Dynamic(_) if unknowns.trace.is_all_known() => (
            Certainty::Likely,
            prose!("All that the config gives it is known, so the unknown is the provider's."),
        ),
        Setting::Dynamic(_) => (
            Certainty::Possible,
            prose!("The config sets it, but providers can plan a configured value as unknown."),
        ),
        Setting::Unrecorded if !attribute.context.links.may_have_source(attribute.subject) => (
            Certainty::Likely,
            prose!("Nothing else in this plan has an unknown value that it could come from."),
        ),
        Setting::Unrecorded => (
            Certainty::Possible,
            prose!("The input holds no configuration that would tell where it comes from."),
        ),
    };
    let (name, forces) = (attribute.name(), attribute.and_forces());
    let is_alone = !attribute.has_company() && !attribute.subject.company().has_mark_change;
    let is_stuck =
        is_alone && certainty != Certainty::Possible && attribute.subject.instance.action == Action::Update;
    let summary = if is_alone {
        prose!("The provider marks {name} as unknown though nothing else changes{forces}.")
    } else {
        prose!("The provider works out {name} again, because something else in the resource changes{forces}.")
    };
    let report = is_stuck.then(|| {
        Fix::new(prose!("Report it to the provider's maintainers"))
            .note(prose!("{} rarely helps, because the config is not what differs.", code("ignore_changes")))
    });
    let set = (attribute.role == Role::Forces).then(|| {
        fixes::pin(
            prose!("If it is an argument, set it to the value that it has"),
            attribute.path,
            attribute.before(),
        )
    });
    let finding = Finding::new(Cause::ComputedUnknown, certainty, summary)
        .brief(prose!("the provider marks {name} as unknown"))
        .topic(prose!("The provider marks {} as unknown", code(attribute.path.without_indices())))
        .because(evidence)
        .recurs(is_stuck && !attribute.subject.instance.importing);
    Some(finding.fix(set).fix(report))
}

/// Text prints a sensitive attribute alike whether its new value is known or not.
pub(super) fn masked(attribute: &Attribute) -> Option<Finding> {
    (attribute.may_be_masked_unknown() && attribute.subject.company().differing > 0 && attribute.role != Role::Forces).then(|| {
        let name = attribute.name();
        let summary = prose!("{name} is sensitive, so the text does not show whether it gets a value or the provider only marks it as unknown.");
        Finding::new(Cause::ComputedUnknown, Certainty::Possible, summary).brief(prose!("{name} gets a value that the text masks"))
    })
}
