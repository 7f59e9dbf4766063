//! Joins the drift that plan text prints for a collection with the change that it prints for it.
//!
//! ```text
//! drift     groups = [ + "sg-1", # (2 unchanged elements hidden) ]
//! change    groups = [ - "sg-1", # (2 unchanged elements hidden) ]
//! together  stored [?, ?], refreshed ["sg-1", ?, ?], planned [?, ?]
//! ```
//!
//! The two hide different elements, so neither their positions nor their stand-ins match. The stored value is
//! therefore the change's old value with the printed drift undone. A block is known by the members that both
//! print, so two blocks that print none in common may be taken for one.

use std::collections::HashSet;

use super::overlay;
use crate::value::fit::fits;
use crate::value::{ABSENT, Value};

/// Looking for each drifted element among the changed ones is quadratic.
const MAX_COMPARISONS: usize = 250_000;

/// The stored, refreshed and planned value. `None` unless `stored` and `refreshed` are printed drift of a masked
/// value, or of a sequence that is shown in part.
pub(super) fn join(stored: &Value, refreshed: &Value, before: &Value, after: &Value) -> Option<[Value; 3]> {
    if stored == refreshed {
        return None;
    }
    if [stored, refreshed, before].iter().all(|side| side.is_hidden()) {
        return Some([stored.clone(), before.clone(), after.clone()]);
    }
    let is_printed = |side: &Value| side.any(&|part| part.partial || part.is_hidden());
    let are_sequences = [stored, refreshed].iter().all(|side| side.is_sequence() || side.is_null());
    if !are_sequences || !before.is_sequence() || !(is_printed(stored) || is_printed(refreshed)) {
        return None;
    }
    let (lost, brought) = (only_in(stored, refreshed), only_in(refreshed, stored));
    if (lost.len() + brought.len()) * (before.elements().len() + after.elements().len()) > MAX_COMPARISONS {
        return None;
    }

    let mut sides = Sides::new(before, after);
    let mut lost: Vec<Option<(usize, &Value)>> = lost.into_iter().map(Some).collect();
    let is_in_step = stored.elements().len() == refreshed.elements().len();
    for (at, read) in brought {
        // What is printed as edited in place has one position on both sides.
        let is_earlier = |entry: &&mut Option<(usize, &Value)>| {
            entry.is_some_and(|(other, old)| is_in_step && other == at && old.is_mapping())
        };
        let earlier = lost.iter_mut().find(is_earlier).and_then(Option::take).map(|(_, old)| old);
        let place = sides.find(read).or_else(|| sides.reveal(read))?;
        sides.undo(place, earlier, read);
    }
    Some(sides.finish(lost.into_iter().flatten().map(|(_, old)| old), before, after))
}

/// The shown elements of `side` that `other` lacks, with their positions.
fn only_in<'a>(side: &'a Value, other: &Value) -> Vec<(usize, &'a Value)> {
    let others: HashSet<&Value> = other.elements().iter().collect();
    let elements = side.elements().iter().enumerate();
    elements.filter(|(_, element)| !element.is_hidden() && !others.contains(element)).collect()
}

struct Sides {
    /// One for each of `before`. `None` where the drift added it.
    stored: Vec<Option<Value>>,
    before: Vec<Value>,
    after: Vec<Value>,
    /// The places in `before` that a drifted element was found at.
    taken: HashSet<usize>,
    is_partial: bool,
}

impl Sides {
    fn new(before: &Value, after: &Value) -> Self {
        Self {
            stored: before.elements().iter().cloned().map(Some).collect(),
            before: before.elements().to_vec(),
            after: after.elements().to_vec(),
            taken: HashSet::new(),
            is_partial: before.partial,
        }
    }

    fn find(&self, read: &Value) -> Option<usize> {
        let shared = |element: &Value| {
            element.members().iter().filter(|(name, member)| read.get(name) == member).count()
        };
        let candidates =
            self.before.iter().enumerate().rev().filter(|(at, element)| {
                !self.taken.contains(at) && !element.is_hidden() && fits(read, element)
            });
        candidates.max_by_key(|(_, element)| shared(element)).map(|(at, _)| at)
    }

    /// An element that the change does not print is among those that it keeps.
    fn reveal(&mut self, read: &Value) -> Option<usize> {
        let at = match self.before.iter().position(Value::is_hidden) {
            Some(at) => {
                let stand_in = std::mem::replace(&mut self.before[at], read.clone());
                self.after
                    .iter_mut()
                    .filter(|element| **element == stand_in)
                    .for_each(|element| *element = read.clone());
                at
            }
            None if self.is_partial => {
                self.before.push(read.clone());
                self.after.push(read.clone());
                self.stored.push(None);
                self.before.len() - 1
            }
            None => return None,
        };
        Some(at)
    }

    /// Gives the element at `place` the value that it had before the drift, or none.
    fn undo(&mut self, place: usize, earlier: Option<&Value>, read: &Value) {
        self.taken.insert(place);
        let is_in_step = self.before.len() == self.after.len() && self.after[place].is_mapping();
        self.stored[place] = earlier.map(|old| {
            let planned = if is_in_step { &self.after[place] } else { &ABSENT };
            let [stored, before, after] = overlay(old, read, &self.before[place], planned);
            if is_in_step {
                (self.before[place], self.after[place]) = (before, after);
            }
            stored
        });
    }

    /// `lost` are the elements that the drift took away. One that the plan brings back stands where it will.
    fn finish<'a>(self, lost: impl Iterator<Item = &'a Value>, before: &Value, after: &Value) -> [Value; 3] {
        let mut stored: Vec<Value> = self.stored.into_iter().flatten().collect();
        let kept: HashSet<&Value> = self.before.iter().collect();
        for old in lost {
            let is_return = |new: &Value| !kept.contains(new) && !new.has_unknown() && fits(old, new);
            match self.after.iter().position(is_return) {
                Some(at) => stored.insert(at.min(stored.len()), self.after[at].clone()),
                None => stored.push(old.clone()),
            }
        }
        let like =
            |model: &Value, elements: Vec<Value>| Value { kind: Value::sequence(elements).kind, ..*model };
        let planned = if after.is_sequence() { like(after, self.after) } else { after.clone() };
        [like(before, stored), like(before, self.before), planned]
    }
}
