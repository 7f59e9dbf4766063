//! An input is known while planning, but differs on each run.
//!
//! ```text
//! config   tags = { Planned = plantimestamp() }
//! plan     Planned = "2026-01-01T09:00:00Z" -> "2026-01-02T09:00:00Z"
//! ```

use super::impure_function::function_behind;
use crate::explain::attribute::Attribute;
use crate::explain::{Finding, fixes};
use crate::plan::config::Setting;
use crate::vocabulary::{Cause, Certainty, Fix, code, prose};

/// `2026-01-02T09:00`
const TO_THE_MINUTE: usize = 16;

pub(super) fn find(attribute: &Attribute) -> Option<Finding> {
    let (old, new) = attribute.before().as_str().zip(attribute.after().as_str())?;
    let is_time = |text| function_behind(text) == Some("timestamp()");
    if !matches!(attribute.setting, Setting::Dynamic(_))
        || attribute.is_put_back()
        || !is_time(old)
        || !is_time(new)
    {
        return None;
    }
    let now = attribute.subject.scene.plan.timestamp.as_deref().and_then(|time| time.get(..TO_THE_MINUTE));
    let is_now = now.is_some_and(|now| new.contains(now));
    let (name, forces) = (attribute.name(), attribute.and_forces());
    let (certainty, evidence) = if is_now {
        (
            Certainty::Likely,
            prose!(
                "The new value holds the time of this very plan, as {} gives it.",
                code("plantimestamp()")
            ),
        )
    } else {
        (Certainty::Possible, prose!("Both values hold a time, and the config computes it."))
    };
    let finding = Finding::new(
        Cause::UnstableInput,
        certainty,
        prose!("{name} holds a time that may move on with every run{forces}."),
    )
    .brief(prose!("{name} holds the time of the run"))
    .topic(prose!("{} holds the time of the run", code(attribute.path.without_indices())))
    .because(evidence)
    .recurs(is_now)
    .fix(Fix::new(prose!("Use an input that changes only when you mean it to, such as a version")));
    Some(finding.fix(fixes::ignore_changes(attribute)))
}
