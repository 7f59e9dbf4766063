//! In the configuration, and not in the state.

use whyplan_base::{Action, Cause, Certainty, prose};

use super::in_module;
use crate::{Finding, Relations, Subject};

pub(super) fn find(subject: Subject, relations: &Relations) -> Option<Finding> {
    if subject.instance.action != Action::Create || subject.instance.is_deleted_outside() {
        return None;
    }
    let doubt = if !subject.context.plan.coverage.drift {
        Some(prose!(
            "This input does not record all drift, so it may also have been deleted outside Terraform."
        ))
    } else if relations.patterns.partly_compared.contains(&subject.id) {
        Some(prose!(
            "Too many that are destroyed look like it to compare them all, so it may be one of them, renamed."
        ))
    } else if relations.patterns.has_counterpart(subject, [Action::Delete, Action::Replace, Action::Forget]) {
        Some(prose!(
            "Another resource of this type goes away in this plan, but their values do not match as in a rename."
        ))
    } else {
        None
    };
    let certainty = if doubt.is_some() { Certainty::Likely } else { Certainty::Proven };
    let finding = Finding::new(
        Cause::Added,
        certainty,
        prose!("It is in the config and not in the state, so it is created."),
    )
    .brief(prose!("in the config, and not yet in the state"))
    .topic(prose!(
        "New{}",
        Some(in_module(subject)).filter(|place| !place.is_empty()).unwrap_or(" in the config".into())
    ));
    Some(finding.because(doubt))
}
