//! Joins two accounts of one object, each of which may show only a part of it.
//!
//! ```text
//! a state      { size = 10, zone = "a" }
//! plan text    { size = 7 -> 10, … }
//! together     stored { size = 10, zone = "a" }, refreshed { size = 7, … }, planned { size = 10, … }
//! ```
//!
//! Drift is reported only where both accounts show a value and the two cannot be the same. Drift
//! inside the elements that text hides is missed.

mod printed;

use std::collections::{BTreeSet, HashMap};

use crate::value::fit::fits;
use crate::value::{ABSENT, Code, Member, Value};

/// The stored, refreshed and planned value. `stored` and `refreshed` are one account, and `before` and
/// `after` the other, whose terms the result keeps. Where one account has no refresh, its two are equal.
pub fn overlay(stored: &Value, refreshed: &Value, before: &Value, after: &Value) -> [Value; 3] {
    let printed = || printed::join(stored, refreshed, before, after);
    if let Some(sides) = by_code(stored, refreshed, before, after).or_else(printed) {
        return sides;
    }
    if !stored.is_mapping() || !before.is_mapping() || before.marked {
        return [in_terms_of(stored, before, after), before.clone(), after.clone()];
    }
    let keys: BTreeSet<_> = [stored, refreshed, before, after]
        .iter()
        .flat_map(|side| side.members())
        .map(|(key, _)| key)
        .collect();
    let mut sides: [Vec<Member>; 3] = Default::default();
    for key in keys {
        let [old, read, was, will] = [stored, refreshed, before, after].map(|side| side.get(key));
        let values = match [old, read, was, will].map(|value| *value == ABSENT) {
            [_, _, true, true] if before.partial || read.is_blank() => {
                [old.clone(), read.clone(), read.clone()]
            }
            [true, true, _, _] if stored.partial => [was.clone(), was.clone(), will.clone()],
            _ => overlay(old, read, was, will),
        };
        sides
            .iter_mut()
            .zip(values)
            .filter(|(_, value)| *value != ABSENT)
            .for_each(|(side, value)| side.push((key.clone(), value)));
    }
    let [stored_members, refreshed_members, planned_members] = sides;
    let whole = |members, like: &Value| Value {
        partial: like.partial && stored.partial,
        code: like.code,
        ..Value::mapping(members)
    };
    let planned = if after.is_mapping() { whole(planned_members, after) } else { after.clone() };
    [whole(stored_members, before), whole(refreshed_members, before), planned]
}

/// Where both accounts have a set's codes, those say exactly which element is which.
fn by_code(stored: &Value, refreshed: &Value, before: &Value, after: &Value) -> Option<[Value; 3]> {
    let coded = |side: &Value| {
        side.elements()
            .iter()
            .filter_map(|element| Some((element.code?, element.clone())))
            .collect::<HashMap<Code, Value>>()
    };
    let [old, read, was, will] = [stored, refreshed, before, after].map(coded);
    if read.is_empty() || stored.partial || (was.is_empty() && will.is_empty()) {
        return None;
    }
    let mut joined = HashMap::new();
    for (code, element) in &was {
        let known = read.get(code).or(old.get(code));
        joined.extend(known.map(|known| {
            (
                *code,
                overlay(old.get(code).unwrap_or(known), known, element, will.get(code).unwrap_or(&ABSENT)),
            )
        }));
    }
    let completed = |element: &Value, side: usize| {
        let known = element.code.and_then(|code| joined.get(&code)).map(|sides| &sides[side]);
        Value { code: element.code, ..known.unwrap_or(element).clone() }
    };
    // What the plan does not print either all stays, or all goes.
    let unprinted = || {
        refreshed
            .elements()
            .iter()
            .filter(|element| element.code.is_some_and(|code| !was.contains_key(&code)))
    };
    let hidden =
        [before, after].map(|side| side.elements().iter().filter(|element| element.is_hidden()).count());
    let is_placed =
        before.partial || (hidden[0] == unprinted().count() && (hidden[1] == hidden[0] || hidden[1] == 0));
    let side = |value: &Value, at: usize| {
        let shown = value
            .elements()
            .iter()
            .filter(|element| !is_placed || !element.is_hidden())
            .map(|element| completed(element, at));
        let stays = is_placed && (before.partial || hidden[at - 1] > 0);
        let elements = shown.chain(unprinted().filter(|_| stays).cloned()).collect();
        if value.is_sequence() { Value::sequence(elements) } else { value.clone() }
    };
    let (before, after) = (side(before, 1), side(after, 2));
    let is_known = is_placed || hidden[0] == 0;
    let stored =
        if is_known { stored.map_children(|_, element| completed(element, 0)) } else { before.clone() };
    let has_drifted = coded(&before) != coded(&stored);
    Some([if has_drifted { stored } else { before.clone() }, before, after])
}

/// Comparing elements is quadratic. Of longer arrays only the whole is compared.
const MAX_ELEMENTS: usize = 200;

/// `stored`, with no more in it than `before` could show, so that a diff of the two finds only drift.
fn in_terms_of(stored: &Value, before: &Value, after: &Value) -> Value {
    let lengths = [stored, before, after].map(|side| side.elements().len());
    if fits(stored, before) && (!before.partial || !before.is_sequence()) {
        return before.clone();
    }
    if !before.is_sequence() || !stored.is_sequence() || lengths.iter().any(|length| *length > MAX_ELEMENTS) {
        return if before.partial && before.is_sequence() { before.clone() } else { stored.clone() };
    }
    if !before.partial && !before.any(&|part| part.partial || part.is_hidden()) {
        return stored.clone();
    }
    let is_in = |element: &Value, side: &Value| {
        side.elements().iter().any(|other| !other.is_hidden() && fits(element, other))
    };
    let may_be_hidden = stored.partial || stored.elements().iter().any(Value::is_hidden);
    let kept = before
        .elements()
        .iter()
        .filter(|element| element.is_hidden() || may_be_hidden || is_in(element, stored));
    // An element that the plan adds, and that the state had, was taken away outside.
    let lost = after.elements().iter().filter(|element| {
        !element.is_hidden() && !element.has_unknown() && is_in(element, stored) && !is_in(element, before)
    });
    Value { partial: before.partial, ..Value::sequence(kept.chain(lost).cloned().collect()) }
}
