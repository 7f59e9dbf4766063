//! An input is known while planning, but differs on each run.
//!
//! ```text
//! config   tags = { Planned = plantimestamp() }
//! plan     Planned = "2026-01-01T09:00:00Z" -> "2026-01-02T09:00:00Z"
//! ```

use whyplan_base::{Cause, Certainty, Fix, Site, code, prose};
use whyplan_model::plan::config::Setting;

use super::function_clue::holds_time;
use crate::attribute::Attribute;
use crate::{Finding, History, ignoring};

/// `2026-01-02T09:00`
const TO_THE_MINUTE: usize = 16;

pub(super) fn find(attribute: &Attribute) -> Option<Finding> {
    let [changed] = attribute.diff.leaves()[..] else { return None };
    let (old, new) = changed.before.scalar_text().zip(changed.after.scalar_text())?;
    let is_named_time = attribute.path.to_string().to_lowercase().contains("time");
    let is_epoch = is_named_time && [old, new].iter().all(|text| is_epoch(text)) && old < new;
    let is_called = attribute.trace().functions.iter().any(|(_, is_sure, _)| *is_sure);
    let is_time = |text| is_called || is_epoch || holds_time(text);
    if !matches!(attribute.setting, Setting::Dynamic(_) | Setting::Unrecorded)
        || attribute.is_put_back()
        || !is_time(old)
        || !is_time(new)
    {
        return None;
    }
    let now = attribute.subject.context.plan.timestamp.as_deref().and_then(|time| time.get(..TO_THE_MINUTE));
    let is_now = now.is_some_and(|now| new.contains(now));
    let (name, forces) = (attribute.name(), attribute.and_forces());
    let (certainty, evidence) = if is_called {
        (Certainty::Likely, prose!("The config computes it from {}.", code("plantimestamp()")))
    } else if is_now {
        (
            Certainty::Likely,
            prose!(
                "The new value holds the time of this very plan, as {} gives it.",
                code("plantimestamp()")
            ),
        )
    } else if is_epoch {
        (Certainty::Likely, prose!("Both values count the time since 1970, and the new one is later."))
    } else if attribute.history == History::MovedOn {
        (Certainty::Likely, prose!("The previous plan moved it on to a later time too."))
    } else {
        (Certainty::Possible, prose!("Both values hold a time, which the config may compute."))
    };
    let finding = Finding::new(
        Cause::UnstableInput,
        certainty,
        prose!("{name} holds a time that may move on with every run{forces}."),
    )
    .brief(prose!("{name} holds the time of the run"))
    .topic(prose!("{} holds the time of the run", code(attribute.path.without_indices())))
    .because(evidence)
    .recurs(certainty == Certainty::Likely)
    .fix(
        Fix::new(prose!("Use an input that changes only when you mean it to, such as a version"))
            .at(Site::Last),
    );
    Some(finding.fix(ignoring::fix(attribute)))
}

/// Seconds or a fraction of them since 1970, for a day from 2014 to 2033.
fn is_epoch(text: &str) -> bool {
    matches!(text.len(), 10 | 13 | 16 | 19)
        && text.bytes().all(|byte| byte.is_ascii_digit())
        && ("14".."20").contains(&text)
}
