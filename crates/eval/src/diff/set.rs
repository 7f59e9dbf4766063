//! Lines up two sets. The result does not depend on the order of either.

use whyplan_base::StableSort;
use whyplan_model::value::Value;

use super::Alignment;
use super::pairing::Pairing;
use crate::identity::order;

/// Pairs first, then what was removed, then what was added.
pub(super) fn align(old: &[Value], new: &[Value]) -> Alignment {
    let pairing = Pairing::new(old, sorted(old), new, sorted(new));
    let pairs = pairing.pairs.iter().map(|&(old, new)| (Some(old), Some(new)));
    let removed = pairing.removed.iter().map(|&at| (Some(at), None));
    let added = pairing.added.iter().map(|&at| (None, Some(at)));
    Alignment { slots: pairs.chain(removed).chain(added).collect(), is_cut_short: pairing.is_cut_short() }
}

fn sorted(elements: &[Value]) -> Vec<usize> {
    let mut positions: Vec<usize> = (0..elements.len()).collect();
    positions.stable_sort_by_key(|&at| order::sort_key(&elements[at]));
    positions
}
