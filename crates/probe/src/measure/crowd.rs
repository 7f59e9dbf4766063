//! Walks many attributes through their values in the same plans, which makes large types affordable.
//!
//! A reply names each path that forces replacement, so one plan can judge them all. Only clear outcomes are kept:
//! any other attribute is left to be measured by itself.

use std::collections::HashMap;

use super::state::State;
use super::subject::Subject;
use super::trail::Trail;
use super::trial::{self, Effect, Walk};
use crate::catalog::Change;
use crate::value::Value;

/// A smaller crowd would save too little to pay for its failures.
const SMALLEST: usize = 2;

/// `base` is a configuration that plans. The walks are by the id of the field.
pub fn measure(subject: &mut Subject, base: &Value, crowd: &[Trail]) -> HashMap<usize, Walk> {
    if crowd.len() < SMALLEST {
        return HashMap::new();
    }
    let Some(walks) = walk(subject, base, crowd) else {
        let (left, right) = crowd.split_at(crowd.len() / 2);
        return [left, right].into_iter().flat_map(|half| measure(subject, base, half)).collect();
    };
    let is_clear = |walk: &Walk| {
        let is_uniform = trial::verdict(&walk.effects) != Some(Change::Conditional);
        walk.has_swapped && is_uniform && !walk.effects.contains(&Effect::Unclear)
    };
    crowd.iter().map(|trail| trail.field().id).zip(walks).filter(|(_, walk)| is_clear(walk)).collect()
}

/// `None` if a plan is refused, or names a path that no member accounts for.
fn walk(subject: &mut Subject, base: &Value, crowd: &[Trail]) -> Option<Vec<Walk>> {
    let values: Vec<Vec<Value>> = crowd.iter().map(|trail| subject.samples.values(trail.field())).collect();
    let config_at = |subject: &Subject, position: Option<usize>| {
        let mut config = base.clone();
        for (trail, values) in crowd.iter().zip(&values) {
            let value = match position {
                None if !trail.field().is_required() => &Value::Null,
                _ => position.and_then(|position| values.get(position)).unwrap_or(&values[0]),
            };
            subject.samples.place(&mut config, trail, value.clone());
        }
        config
    };
    let config = config_at(subject, Some(0));
    let created = subject.create(&config).ok()?;
    let mut state = subject.applied(config, created.value);

    let mut walks: Vec<Walk> = crowd.iter().map(|_| Walk::default()).collect();
    let others = (1..values.iter().map(Vec::len).max()?).map(Some).chain([None]);
    for (other, target) in others.flat_map(|other| [(other, other), (other, Some(0))]) {
        let config = config_at(subject, target);
        let effects = step(subject, &mut state, config, crowd)?;
        for ((walk, trail), effect) in walks.iter_mut().zip(crowd).zip(effects) {
            walk.has_swapped |= other.is_some() && effect.is_change();
            walk.is_kept |= target.is_none() && effect == Effect::Nothing && !trail.field().is_required();
            walk.effects.push(effect);
        }
    }
    Some(walks)
}

fn step(subject: &mut Subject, state: &mut State, config: Value, crowd: &[Trail]) -> Option<Vec<Effect>> {
    let planned = subject.plan(&state.value, &config).ok()?;
    let paths = trial::forcing(subject, state, &planned);
    if !paths.iter().all(|path| crowd.iter().any(|trail| trail.overlaps(path))) {
        return None;
    }
    let effect = |trail: &Trail| match trial::first_look(subject, state, &planned, trail) {
        Some(effect) => effect,
        None if paths.iter().any(|path| path.starts_with(trail)) => Effect::Replace,
        // A path above the attribute may be any member's doing.
        None if paths.iter().any(|path| trail.starts_with(path)) || !trial::is_known(&planned, trail) => {
            Effect::Unclear
        }
        None => Effect::InPlace,
    };
    let effects = crowd.iter().map(effect).collect();
    subject.note(|| format!("{} attributes from {} on: {effects:?}", crowd.len(), crowd[0]));
    *state = subject.applied(config, planned.value);
    Some(effects)
}
