//! The identity of sets and lists, in the report for programs.

use std::collections::HashMap;

use serde::Serialize;
use whyplan_base::StableSort;

use super::Key;
use crate::{Action, CodeBasis, Container, Fate, Identity, Pair, Side, Text};

#[derive(Serialize)]
pub(super) struct Set<'a> {
    #[serde(flatten)]
    key: Key<'a>,
    path: Text,
    container: Container,
    function: Option<Text>,
    hashed_members: Option<Vec<Text>>,
    notes: Vec<String>,
    elements: Vec<Element>,
}

#[derive(Serialize)]
struct Element {
    side: Side,
    position: Option<usize>,
    value: Text,
    code: Option<Text>,
    basis: Option<CodeBasis>,
    bytes: Option<String>,
    collides: bool,
    /// The same on the two sides of a pair.
    pair: usize,
    fate: Fate,
    differing: Vec<Text>,
}

/// One for each path. An array's change, its drift and its config each add their own side.
pub(super) fn of<'a>(key: &Key<'a>, action: Action, mut identities: Vec<Identity>) -> Vec<Set<'a>> {
    let is_planned = matches!(action, Action::Update | Action::Replace | Action::Unknown);
    identities.stable_sort_by_key(|identity| {
        identity.sides.0 == Side::Configured || identity.sides.1 == Some(Side::Refreshed)
    });
    let (mut sets, mut places) = (Vec::<Set>::new(), HashMap::new());
    for Identity { path, container, sides, pairs, hashing, notes, .. } in identities {
        let is_first = !places.contains_key(&path);
        let at = *places.entry(path.clone()).or_insert(sets.len());
        if is_first {
            let (function, hashed_members, notes) =
                (hashing.function, hashing.members, notes.iter().map(ToString::to_string).collect());
            sets.push(Set {
                key: key.clone(),
                path,
                container,
                function,
                hashed_members,
                notes,
                elements: Vec::new(),
            });
        }
        let elements = &mut sets[at].elements;
        let later = sides.1.filter(|side| is_first || *side != Side::Refreshed);
        let first = elements.last().map_or(0, |last| last.pair + 1);
        for (number, pair) in (first..).zip(&pairs) {
            let stays = (sides == (Side::Refreshed, None) && is_planned && pair.fate == Fate::Kept)
                .then_some(Side::Planned);
            let all = [(Some(sides.0), &pair.before), (stays, &pair.before), (later, &pair.after)];
            elements
                .extend(all.into_iter().filter_map(|(side, element)| {
                    Some(Element::new(side?, element.as_ref()?, number, pair))
                }));
        }
    }
    sets
}

impl Element {
    fn new(side: Side, element: &crate::Element, number: usize, pair: &Pair) -> Self {
        let crate::Element { position, text: value, code, basis, bytes, collides, .. } = element.clone();
        let bytes = bytes.map(|pieces| crate::render::joined(&pieces));
        Self {
            side,
            position,
            value,
            code,
            basis,
            bytes,
            collides,
            pair: number,
            fate: pair.fate,
            differing: pair.differing.clone(),
        }
    }
}
