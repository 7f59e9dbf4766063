//! The elements of an array, side by side.

use std::collections::{HashMap, HashSet};

use whyplan_base::{Container, Fate, Side, StableSort};
use whyplan_eval::diff::alike;
use whyplan_eval::identity::hash::Part;
use whyplan_eval::identity::order;
use whyplan_eval::redact::Redactor;
use whyplan_model::value::{Value, show};
use whyplan_report::{Element, Pair, Piece, Redact};

use super::arrays::Array;
use super::codes::{Coded, Hasher};

pub(super) const MAX_TEXT_LENGTH: usize = 300;
/// Of one member's bytes.
const MAX_PART_LENGTH: usize = 2000;

/// One side's elements, each with its position and its code.
struct Column<'a> {
    redactor: &'a Redactor,
    values: &'a [Value],
    positions: Vec<Option<usize>>,
    codes: Vec<Coded>,
    collides: Vec<bool>,
}

/// One for each of the array's slots.
pub(super) fn of(array: &Array, container: Container, hasher: &Hasher) -> Vec<Pair> {
    let [old, new] = [0, 1].map(|side| Column::new(array, side, container, hasher));
    let pair = |&(before, after, is_moved): &(Option<usize>, Option<usize>, bool)| {
        let (mut fate, mut differing) =
            (if before.is_some() { Fate::Removed } else { Fate::Added }, Vec::new());
        let parts = [(&old, before), (&new, after)].map(|(column, at)| column.codes[at?].parts.as_deref());
        if let Some((before, after)) = before.zip(after) {
            let (a, b) = (&old.values[before], &new.values[after]);
            let is_recoded = old.codes[before].code != new.codes[after].code;
            let is_same = if hasher.is_framework { a == b } else { alike(a, b) };
            differing = match parts {
                [Some(a), Some(b)] if is_recoded => differing_parts(a, b),
                _ => differing_members(a, b, hasher.is_framework),
            };
            fate = match () {
                _ if is_moved && container != Container::Set => Fate::Moved,
                _ if is_recoded || !is_same => Fate::Changed,
                _ => Fate::Kept,
            };
        }
        Pair {
            before: before.map(|at| old.element(at, parts[1])),
            after: after.map(|at| new.element(at, parts[0])),
            fate: if array.sides.1.is_none() { array.fate } else { fate },
            differing: old.redactor.all_shown(differing),
        }
    };
    array.slots.iter().map(pair).collect()
}

/// Whether it changes or collides.
pub(super) fn is_notable(pair: &Pair) -> bool {
    pair.fate != Fate::Kept || pair.elements().any(|element| element.collides)
}

/// Keeps at most `limit`, those that change or collide before others.
pub(super) fn cut(pairs: &mut Vec<Pair>, limit: usize) {
    let mut spare = limit.saturating_sub(pairs.iter().filter(|pair| is_notable(pair)).count());
    pairs.retain(|pair| is_notable(pair) || spare.checked_sub(1).inspect(|rest| spare = *rest).is_some());
    pairs.truncate(limit);
}

impl<'a> Column<'a> {
    fn new(array: &'a Array, side: usize, container: Container, hasher: &Hasher) -> Self {
        let values = array.values[side].elements();
        let is_whole = !array.values[side].partial
            && !values.iter().any(|value| value.any(&|part| part.is_opaque() || part.partial));
        let positions = match container {
            _ if array.is_verbatim() || array.side(side) == Side::Configured => {
                (0..values.len()).map(Some).collect()
            }
            Container::Set if is_whole => order::places(values).into_iter().map(Some).collect(),
            Container::Set => vec![None; values.len()],
            _ => (0..values.len()).map(Some).collect(),
        };
        let codes: Vec<Coded> = values.iter().map(|value| hasher.code(value)).collect();
        let mut counts = HashMap::new();
        // Tentative codes never collapse: the SDK numbers the repeats.
        let firm = |coded: &Coded| coded.code.filter(|code| !code.is_tentative);
        codes.iter().filter_map(firm).for_each(|code| *counts.entry(code).or_insert(0) += 1);
        let collides = codes.iter().map(|coded| firm(coded).is_some_and(|code| counts[&code] > 1)).collect();
        Self { redactor: &array.subject.context.redactor, values, positions, codes, collides }
    }

    /// `other` are the bytes of the element that it is paired with.
    fn element(&self, at: usize, other: Option<&[Part]>) -> Element {
        let Coded { code, basis, parts } = &self.codes[at];
        let shared = other.map(values);
        let piece = |part: &Part| Piece {
            text: self.redactor.shown(show::cut(
                &show::visible(show::head(&part.text, MAX_PART_LENGTH + 1)),
                MAX_PART_LENGTH,
            )),
            differs: shared
                .as_ref()
                .zip(part.member.as_deref())
                .is_some_and(|(shared, member)| !shared.contains(&(member, &*part.text))),
        };
        Element {
            position: self.positions[at],
            text: self.redactor.shown(show::gist(&self.values[at], MAX_TEXT_LENGTH)),
            code: code.map(|code| self.redactor.shown(code)),
            basis: *basis,
            bytes: parts.as_ref().map(|parts| parts.iter().map(piece).collect()),
            collides: self.collides[at],
        }
    }
}

fn values(parts: &[Part]) -> HashSet<(&str, &str)> {
    parts.iter().filter_map(|part| Some((part.member.as_deref()?, &*part.text))).collect()
}

fn differing_parts(a: &[Part], b: &[Part]) -> Vec<String> {
    let (a, b) = (values(a), values(b));
    names(a.symmetric_difference(&b).map(|(member, _)| *member))
}

fn differing_members(a: &Value, b: &Value, is_strict: bool) -> Vec<String> {
    let all = a.members().iter().chain(b.members()).map(|(name, _)| &**name);
    names(
        all.filter(
            |name| if is_strict { a.get(name) != b.get(name) } else { !alike(a.get(name), b.get(name)) },
        ),
    )
}

fn names<'a>(members: impl Iterator<Item = &'a str>) -> Vec<String> {
    let mut names: Vec<String> = members.filter(|name| !name.is_empty()).map(show::key).collect();
    names.stable_sort();
    names.dedup();
    names
}
