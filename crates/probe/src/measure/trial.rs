//! One trial: plan a change to one field, and judge whether that change forces replacement.

use super::state::State;
use super::subject::{Planned, Refusal, Subject};
use super::trail::Trail;
use crate::catalog::Change;
use crate::value::Value;

#[derive(Clone, Debug, PartialEq)]
pub enum Effect {
    /// The plan keeps the prior value.
    Nothing,
    /// The plan says nothing sure about this field.
    Unclear,
    InPlace,
    Replace,
    /// The provider carries the change over to the field of this path, which forces replacement.
    ReplaceThrough(String),
}

impl Effect {
    pub fn is_change(&self) -> bool {
        !matches!(self, Self::Nothing | Self::Unclear)
    }
}

/// The effect of setting the field to `value`, and the state that this leads to.
pub fn run(
    subject: &mut Subject,
    from: &State,
    trail: &Trail,
    value: &Value,
) -> Result<(Effect, State), Refusal> {
    let config = subject.with(&from.config, trail, value.clone());
    let planned = subject.plan(&from.value, &config)?;
    let effect = judge(subject, from, &planned, trail);
    subject.note(|| {
        let shown = |value: Option<&Value>| value.and_then(Value::to_json).unwrap_or_default();
        format!("{trail}: {} to {}: {effect:?}", shown(trail.only(&from.value)), shown(Some(value)))
    });
    let next = match trail.only(&planned.value) {
        Some(outcome) if effect.is_change() && outcome.is_known() => subject.applied(config, planned.value),
        _ => subject.patched(from, trail, value),
    };
    Ok((effect, next))
}

fn judge(subject: &mut Subject, from: &State, planned: &Planned, trail: &Trail) -> Effect {
    let is_sdk = subject.is_sdk();
    let differs = |trail: &Trail| {
        let (before, after) = (trail.read(&from.value), trail.read(&planned.value));
        let is_same = |(a, b): (&&Value, &&Value)| if is_sdk { a.is_like(b) } else { a == b };
        before.len() != after.len() || !before.iter().zip(&after).all(is_same)
    };
    let is_known = |trail: &Trail| trail.read(&planned.value).iter().all(|value| **value != Value::Unknown);
    if trail.only(&from.value).is_none() || trail.read(&planned.value).is_empty() {
        return Effect::Unclear;
    }
    if !differs(trail) {
        return Effect::Nothing;
    }

    let paths = planned.replace_paths.iter().map(|names| (names, Trail::named(subject.schema, names)));
    let (related, mut others): (Vec<_>, Vec<_>) = paths
        .filter(|(_, path)| !path.fields().is_empty())
        .partition(|(_, path)| path.starts_with(trail) || trail.starts_with(path));
    // The SDK names an enclosing list only for a change in its length, which is not this trial's doing.
    if related.iter().any(|(_, path)| !is_sdk || path.starts_with(trail) || path.field().is_set()) {
        return Effect::Replace;
    }
    if !related.is_empty() || !is_known(trail) {
        return Effect::Unclear;
    }

    // The framework turns a computed attribute unknown when its made-up prior value is null.
    others.retain(|(names, path)| names[..] != ["id"] && differs(path) && (is_sdk || is_known(path)));
    if !others.is_empty() {
        let Ok(unchanged) = subject.plan(&from.value, &from.config) else { return Effect::Unclear };
        others.retain(|(names, _)| !unchanged.replace_paths.contains(names));
    }
    others.iter().map(|(_, path)| path.to_string()).min().map_or(Effect::InPlace, Effect::ReplaceThrough)
}

/// Sums up the trials of one field. `None` if none of them planned a change.
pub fn verdict(effects: &[Effect]) -> Option<Change> {
    let replaces = effects.iter().any(|effect| matches!(effect, Effect::Replace | Effect::ReplaceThrough(_)));
    match (replaces, effects.contains(&Effect::InPlace)) {
        (true, true) => Some(Change::Conditional),
        (true, false) => Some(Change::Replace),
        (false, true) => Some(Change::InPlace),
        (false, false) => None,
    }
}

/// The field through which replacement came, if it never came directly.
pub fn through(effects: &[Effect]) -> Option<String> {
    let other =
        |effect: &Effect| if let Effect::ReplaceThrough(path) = effect { Some(path.clone()) } else { None };
    effects.iter().find_map(other).filter(|_| !effects.contains(&Effect::Replace))
}

#[cfg(test)]
mod tests {
    use super::Effect::*;
    use super::*;

    #[test]
    fn only_trials_that_planned_a_change_count() {
        assert_eq!(verdict(&[Nothing, Unclear]), None);
        assert_eq!(verdict(&[Nothing, Replace]), Some(Change::Replace));
        assert_eq!(verdict(&[InPlace, Unclear]), Some(Change::InPlace));
        assert_eq!(verdict(&[InPlace, ReplaceThrough("b".into())]), Some(Change::Conditional));
    }

    #[test]
    fn a_direct_replacement_outranks_an_indirect_one() {
        assert_eq!(through(&[ReplaceThrough("b".into())]).as_deref(), Some("b"));
        assert_eq!(through(&[ReplaceThrough("b".into()), Replace]), None);
    }
}
