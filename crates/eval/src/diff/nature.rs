//! Whether an array is a list or a set. JSON writes both alike.
//!
//! A list can be proved and a set cannot: a list that happens to be in cty's order looks the same.
//! Several objects in that order are read as a set, and a lone object as a nested block. Either guess
//! changes how a difference is laid out and named, never whether it is shown.

use std::collections::HashMap;

use whyplan_model::value::{Member, Path, Value};

use super::{alike, essence};
use crate::identity::order;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Nature {
    /// Objects that are told apart by position.
    List,
    /// One object on each side, which is nearly always a single nested block.
    Lone,
    /// Not objects, so list or set makes no difference to the diff.
    Plain,
    /// Something besides its order points to a set.
    Set,
    /// Nothing rules a set out.
    MaybeSet,
}

impl Nature {
    pub fn is_set(self) -> bool {
        matches!(self, Nature::Set | Nature::MaybeSet)
    }
}

type Known<'a> = dyn Fn(&Path) -> Option<Nature> + 'a;
type Canonical<'a> = dyn Fn(&Path, &Value) -> Option<Value> + 'a;

/// What the caller knows beyond the two values.
pub struct Hints<'a> {
    /// The nature of the array at a path.
    pub known: Box<Known<'a>>,
    /// The set at a path with its values as the provider's hash reads them, where that evens out spellings.
    pub canonical: Box<Canonical<'a>>,
    /// Whether the new value is a provider's plan for an update. The SDK then rewrites every element
    /// of a set that changes, and turns its `""` members into nulls, while it leaves lists alone.
    pub in_place: bool,
}

impl Hints<'_> {
    pub fn all(nature: Nature) -> Self {
        Self { known: Box::new(move |_| Some(nature)), canonical: Box::new(|_, _| None), in_place: false }
    }
}

pub fn of(before: &Value, after: &Value, path: &Path, hints: &Hints) -> Nature {
    let (old, new) = (before.elements(), after.elements());
    if !old.iter().chain(new).any(Value::is_mapping) {
        return Nature::Plain;
    }
    if let Some(known) = (hints.known)(path) {
        return known;
    }
    if order::rules_out_set(old) || order::rules_out_set(new) {
        return Nature::List;
    }
    let has_empty_string = |element: &Value| element.children().any(|member| member.as_str() == Some(""));
    match (old, new) {
        ([old], [new]) if hints.in_place && is_rewritten(old, new) => Nature::Set,
        ([_], [_]) => Nature::Lone,
        _ if hints.in_place && old.len() == new.len() && has_rewritten_sibling(old, new) => Nature::Set,
        _ if hints.in_place
            && old.len() == new.len()
            && old.iter().zip(new).any(|(a, b)| a == b && has_empty_string(a)) =>
        {
            Nature::List
        }
        _ => Nature::MaybeSet,
    }
}

/// Whether members went from one kind of nothing to another, beside a real change.
fn is_rewritten(old: &Value, new: &Value) -> bool {
    let flips =
        |(key, member): &Member| member.is_empty() && new.get(key).is_empty() && member != new.get(key);
    old.members().iter().any(flips) && !alike(old, new)
}

/// Whether an element stays, but for its empty members. A list that keeps its length has none such.
fn has_rewritten_sibling(old: &[Value], new: &[Value]) -> bool {
    let by_essence: HashMap<Value, &Value> = old.iter().map(|element| (essence(element), element)).collect();
    let (rewritten, edited): (Vec<&Value>, Vec<&Value>) =
        new.iter().partition(|element| by_essence.contains_key(&essence(element)));
    !edited.is_empty() && rewritten.iter().any(|element| by_essence.get(&essence(element)) != Some(element))
}
