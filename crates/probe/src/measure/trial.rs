//! One trial: plan a change to one field, and judge whether that change forces replacement.

use super::field_path::FieldPath;
use super::state::State;
use super::subject::{Planned, Refusal, Subject};
use crate::catalog::{Change, Move};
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

/// The trials of one plain attribute.
#[derive(Default)]
pub struct Walk {
    pub effects: Vec<Effect>,
    /// Those of them that were made with the neighbours as they are, each with its sort of change.
    pub moves: Vec<(Move, Effect)>,
    /// The trial with the booleans beside it inverted.
    pub flipped: Option<(Move, Effect)>,
    /// Whether one value gave way to another, and not only to or from unset.
    pub has_swapped: bool,
    /// Whether unsetting it planned nothing.
    pub is_kept: bool,
    pub refusal: Option<Refusal>,
}

/// The effect of setting the field to `value`, and the state that this leads to.
pub fn run(
    subject: &mut Subject,
    from: &State,
    field_path: &FieldPath,
    value: &Value,
) -> Result<(Effect, State), Refusal> {
    let config = subject.with(&from.config, field_path, value.clone());
    let planned = subject.plan(&from.value, &config)?;
    let effect = judge(subject, from, &planned, field_path);
    subject.note(|| {
        let shown = |value: Option<&Value>| value.and_then(Value::to_json).unwrap_or_default();
        format!("{field_path}: {} to {}: {effect:?}", shown(field_path.only(&from.value)), shown(Some(value)))
    });
    let next = match field_path.only(&planned.value) {
        Some(outcome) if effect.is_change() && outcome.is_known() => subject.applied(config, planned.value),
        _ => subject.patched(from, field_path, value),
    };
    Ok((effect, next))
}

fn judge(subject: &mut Subject, from: &State, planned: &Planned, field_path: &FieldPath) -> Effect {
    if let Some(effect) = first_look(subject, from, planned, field_path) {
        return effect;
    }
    let (related, mut others): (Vec<_>, Vec<_>) =
        forcing(subject, from, planned).into_iter().partition(|path| path.overlaps(field_path));
    // The SDK names an enclosing list only for a change in its length, which is not this trial's doing.
    if related.iter().any(|path| !subject.is_sdk() || path.starts_with(field_path) || path.field().is_set()) {
        return Effect::Replace;
    }
    if !related.is_empty() || !is_known(planned, field_path) {
        return Effect::Unclear;
    }
    if !others.is_empty() {
        let Ok(unchanged) = subject.plan(&from.value, &from.config) else { return Effect::Unclear };
        let noise = forcing(subject, from, &unchanged);
        others.retain(|path| !noise.iter().any(|noisy| noisy.overlaps(path)));
    }
    others.iter().map(FieldPath::to_string).min().map_or(Effect::InPlace, Effect::ReplaceThrough)
}

/// The effect, if it is plain without the replace paths: the field is missing on one side, or did not change.
pub fn first_look(
    subject: &Subject,
    from: &State,
    planned: &Planned,
    field_path: &FieldPath,
) -> Option<Effect> {
    if field_path.only(&from.value).is_none() || field_path.read(&planned.value).is_empty() {
        return Some(Effect::Unclear);
    }
    (!differs(subject, from, planned, field_path)).then_some(Effect::Nothing)
}

/// The replace paths that count. Terraform drops those at which nothing changes, such as the SDK's `id`.
pub fn forcing<'s>(subject: &Subject<'s, '_>, from: &State, planned: &Planned) -> Vec<FieldPath<'s>> {
    let counts = |path: &FieldPath| {
        // The framework turns a computed attribute unknown when its made-up prior value is null.
        let is_artefact = !subject.is_sdk() && !is_known(planned, path);
        let is_own_id = subject.is_sdk() && path.to_string() == "id";
        !(path.fields().is_empty() || is_own_id || is_artefact) && differs(subject, from, planned, path)
    };
    planned.replace_paths.iter().map(|names| FieldPath::named(subject.schema, names)).filter(counts).collect()
}

pub fn is_known(planned: &Planned, field_path: &FieldPath) -> bool {
    !field_path.read(&planned.value).contains(&&Value::Unknown)
}

fn differs(subject: &Subject, from: &State, planned: &Planned, field_path: &FieldPath) -> bool {
    let (before, after) = (field_path.read(&from.value), field_path.read(&planned.value));
    let is_same = |(a, b): (&&Value, &&Value)| if subject.is_sdk() { a.is_like(b) } else { a == b };
    before.len() != after.len() || !before.iter().zip(&after).all(is_same)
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
