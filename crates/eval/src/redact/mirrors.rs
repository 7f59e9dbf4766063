//! Attributes that repeat a masked one.
//!
//! ```text
//! ~ tags     = { ~ "Auth" = (sensitive value) }
//! ~ tags_all = { ~ "Auth" = "old" -> "new" }
//! ```
//!
//! Text does not show a masked value, so its copies cannot be found by searching for it. They are found
//! by their place. A copy under an unrelated name, as in an id that embeds the secret, is missed. The same goes for
//! a marked value that is a common word, which is not searched for.

use std::collections::HashSet;

use whyplan_model::conventions::CONVENTIONS;
use whyplan_model::value::{ABSENT, Step, Value};

use super::common::CommonWords;

/// Each of `sides` with a mark on what mirrors a value that the input masks or hides.
pub(super) fn marked(sides: &[Value; 3], common: &CommonWords) -> Vec<Value> {
    let is_unsought = |value: &Value| value.is_hidden() || value.any(&|part| common.has_value(part));
    if !sides.iter().any(|side| side.any(&|value| value.partial || (value.marked && is_unsought(value)))) {
        return Vec::new();
    }
    let maps = sides.iter().flat_map(Value::children).flat_map(Value::members);
    let masked_keys: HashSet<&str> = maps.filter(|(_, entry)| entry.marked).map(|(key, _)| &**key).collect();
    let attribute = |step: Step, value: &Value| {
        let Step::Key(name) = step else { return value.clone() };
        let by_key = value.map_children(|step, entry| match step {
            Step::Key(key) if masked_keys.contains(&*key) => Value { marked: true, ..entry.clone() },
            _ => entry.clone(),
        });
        let Some(original) = CONVENTIONS.original_of(&name) else { return by_key };
        let originals = sides.iter().filter(|side| side.is_mapping());
        // An `output` is all of its `input`, so one that the text hides may be masked anywhere.
        let is_unseen = original == "input"
            && originals.clone().all(|side| side.partial && *side.get(original) == ABSENT);
        originals.fold(Value { marked: is_unseen || by_key.marked, ..by_key }, |copy, side| {
            like(&copy, side.get(original))
        })
    };
    sides.iter().map(|side| side.map_children(attribute)).collect()
}

/// `copy` with a mark wherever `original` has one, or does not show what is there.
fn like(copy: &Value, original: &Value) -> Value {
    let has_secret = |value: &Value| value.marked || value.partial && value.is_collection();
    if !original.any(&has_secret) || copy.is_unknown() || copy.is_null() {
        return copy.clone();
    }
    if original.marked || !original.is_mapping() || !copy.is_mapping() {
        return Value { marked: true, ..copy.clone() };
    }
    copy.map_children(|step, member| match step {
        Step::Key(key) if *original.get(&key) != ABSENT || !original.partial => {
            like(member, original.get(&key))
        }
        _ => Value { marked: true, ..member.clone() },
    })
}
