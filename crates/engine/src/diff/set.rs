//! Lines up two sets. The result does not depend on the order of either.

use super::Slot;
use super::pairing::Pairing;
use crate::identity::order;
use crate::value::Value;

/// Pairs first, then what was removed, then what was added.
pub(super) fn align(old: &[Value], new: &[Value]) -> Vec<Slot> {
    let Pairing { pairs, removed, added, .. } = Pairing::new(old, sorted(old), new, sorted(new));
    let pairs = pairs.into_iter().map(|(old, new)| (Some(old), Some(new)));
    let removed = removed.into_iter().map(|at| (Some(at), None));
    pairs.chain(removed).chain(added.into_iter().map(|at| (None, Some(at)))).collect()
}

fn sorted(elements: &[Value]) -> Vec<usize> {
    let mut positions: Vec<usize> = (0..elements.len()).collect();
    positions.sort_by_cached_key(|&at| order::sort_key(&elements[at]));
    positions
}
