//! Lines up two lists, so that one insertion shows as one and not as a change at every later index.

use std::collections::HashMap;

use similar::{Algorithm, DiffOp, DiffTag, capture_diff_slices};
use whyplan_base::StableSort;
use whyplan_model::value::Value;

use super::pairing::Pairing;
use super::{Alignment, Item};

/// The slots in the new order, with each removed element where it used to be.
pub(super) fn align(old: &[Value], new: &[Value]) -> Alignment {
    let mut numbers = HashMap::new();
    let [old_numbers, new_numbers] = [old, new].map(|side| {
        let number = |element| {
            let next = numbers.len();
            *numbers.entry(element).or_insert(next)
        };
        side.iter().map(number).collect::<Vec<usize>>()
    });
    let (kept, gaps): (Vec<DiffOp>, Vec<DiffOp>) =
        edits(&old_numbers, &new_numbers).into_iter().partition(|edit| edit.tag() == DiffTag::Equal);

    let removed = gaps.iter().flat_map(DiffOp::old_range).collect();
    let mut pairing = Pairing::new(old, removed, new, gaps.iter().flat_map(DiffOp::new_range).collect());
    // What still faces each other in one gap, in equal numbers, was edited in place.
    let left = |unpaired: &[usize], range: std::ops::Range<usize>| {
        unpaired
            [unpaired.partition_point(|&at| at < range.start)..unpaired.partition_point(|&at| at < range.end)]
            .to_vec()
    };
    let facing = gaps
        .iter()
        .map(|gap| (left(&pairing.removed, gap.old_range()), left(&pairing.added, gap.new_range())));
    let facing =
        facing.filter(|(old, new)| old.len() == new.len()).flat_map(|(old, new)| old.into_iter().zip(new));
    pairing.accept(facing.collect());
    let is_cut_short = pairing.is_cut_short();

    let mut source = vec![None; new.len()];
    let kept = kept.iter().flat_map(|edit| edit.old_range().zip(edit.new_range()));
    kept.chain(pairing.pairs).for_each(|(old, new)| source[new] = Some(old));
    let mut removed = pairing.removed.into_iter().peekable();
    let (mut slots, mut reached) = (Vec::new(), 0);
    for (new, old) in source.into_iter().enumerate() {
        reached = old.unwrap_or(reached);
        while let Some(gone) = removed.next_if(|&gone| gone <= reached) {
            slots.push((Some(gone), None));
            reached += usize::from(old.is_none());
        }
        slots.push((old, Some(new)));
        reached += usize::from(old.is_some());
    }
    slots.extend(removed.map(|gone| (Some(gone), None)));
    Alignment { slots, is_cut_short }
}

/// Marks as few pairs as it takes to explain the new order.
pub(super) fn mark_moves(items: &mut [Item]) {
    let mut pairs: Vec<&mut Item> = items.iter_mut().filter(|item| item.is_pair()).collect();
    let arrival: Vec<usize> = pairs.iter().filter_map(|item| item.before).collect();
    if arrival.is_sorted() {
        return;
    }
    let mut departure = arrival.clone();
    departure.stable_sort();
    let moves = edits(&departure, &arrival).into_iter().filter(|edit| edit.tag() != DiffTag::Equal);
    moves.flat_map(|edit| edit.new_range()).for_each(|at| pairs[at].moved = true);
}

fn edits(old: &[usize], new: &[usize]) -> Vec<DiffOp> {
    capture_diff_slices(Algorithm::Myers, old, new)
}

#[cfg(test)]
mod tests {
    use whyplan_model::value::json::literal;

    use super::*;
    use crate::diff::Slot;

    fn slots(old: &str, new: &str) -> Vec<Slot> {
        align(literal(old).elements(), literal(new).elements()).slots
    }

    #[test]
    fn one_insertion_shows_as_one() {
        assert_eq!(slots("[2, 3]", "[1, 2, 3]"), [(None, Some(0)), (Some(0), Some(1)), (Some(1), Some(2))]);
    }

    #[test]
    fn a_removal_stays_in_its_place() {
        assert_eq!(slots("[1, 2, 3]", "[1, 3]"), [(Some(0), Some(0)), (Some(1), None), (Some(2), Some(1))]);
    }

    #[test]
    fn an_edited_block_is_found_behind_an_insertion() {
        let new = r#"[{"name": "new", "size": 5}, {"name": "a", "size": 2}]"#;
        assert_eq!(slots(r#"[{"name": "a", "size": 1}]"#, new), [(None, Some(0)), (Some(0), Some(1))]);
    }
}
