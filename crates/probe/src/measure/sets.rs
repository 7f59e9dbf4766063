//! Measures a member of an SDK set's element: whether it is hashed, and whether it is itself what forces replacement.

use super::field_path::FieldPath;
use super::state::State;
use super::subject::Subject;
use super::trial::{self, Effect};
use crate::catalog::{Change, Finding};
use crate::schema::Field;
use crate::value::Value;

/// `pair` is two values of the member that differ. Nothing is measured outside an SDK set.
pub fn measure_member(
    subject: &mut Subject,
    state: &State,
    field_path: &FieldPath,
    pair: [&Value; 2],
    finding: &mut Finding,
) {
    let Some(set) = field_path.enclosing_set().filter(|_| subject.is_sdk()) else { return };
    if field_path.parent().field().is_set() {
        finding.is_hashed = is_hashed(subject, state, field_path, pair);
    }
    if matches!(finding.change, Some(Change::Replace | Change::Conditional)) && finding.through.is_none() {
        finding.only_moves_code = is_harmless_alone(subject, state, &set, field_path, pair);
    }
}

/// Two elements that differ in the member alone collapse into one if it lies outside the hash.
fn is_hashed(
    subject: &mut Subject,
    state: &State,
    field_path: &FieldPath,
    pair: [&Value; 2],
) -> Option<bool> {
    let set = field_path.parent();
    let nested = set.field().nested()?;
    let element = |value: &Value| {
        let config = subject.with(&state.config, field_path, value.clone());
        nested.elements(set.only(&config)?).first().copied().cloned()
    };
    let both = nested.wrap(vec![element(pair[0])?, element(pair[1])?]);
    let planned = subject.create(&subject.with(&state.config, &set, both)).ok()?;
    match nested.elements(set.only(&planned.value)?).len() {
        1 => Some(false),
        2 => Some(true),
        _ => None,
    }
}

/// Changes the member in an element that has nothing else set, which planning lets through.
///
/// A replacement proves nothing here, since a neighbour with a default or a computed value may still force it.
fn is_harmless_alone(
    subject: &mut Subject,
    state: &State,
    set: &FieldPath,
    field_path: &FieldPath,
    pair: [&Value; 2],
) -> bool {
    let mut alone = subject.patched(state, set, &set.field().absent());
    for resource in [&mut alone.config, &mut alone.value] {
        field_path.write(resource, pair[0].clone(), &|block| block.object(Field::absent));
    }
    let Ok((Effect::InPlace, changed)) = trial::run(subject, &alone, field_path, pair[1]) else {
        return false;
    };
    matches!(trial::run(subject, &changed, field_path, pair[0]), Ok((Effect::InPlace, _)))
}
