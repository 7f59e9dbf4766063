//! Sorting that is compiled once.
//!
//! The standard library compiles its sort anew for each element type and each closure, at about 5 KB of
//! WebAssembly a time. This sorts positions instead, through one function, and then moves the elements.

use std::cmp::Ordering;

/// Each of these keeps equal elements in their order.
pub trait StableSort<T> {
    fn stable_sort_by(&mut self, compare: impl Fn(&T, &T) -> Ordering);

    /// Each key is computed once.
    fn stable_sort_by_key<K: Ord>(&mut self, key: impl FnMut(&T) -> K);

    fn stable_sort(&mut self)
    where
        T: Ord,
    {
        self.stable_sort_by(T::cmp);
    }
}

impl<T> StableSort<T> for [T] {
    fn stable_sort_by(&mut self, compare: impl Fn(&T, &T) -> Ordering) {
        let sources = sources(self.len(), &|a, b| compare(&self[a], &self[b]));
        permute(sources, &mut |a, b| self.swap(a, b));
    }

    fn stable_sort_by_key<K: Ord>(&mut self, key: impl FnMut(&T) -> K) {
        if self.len() > 1 {
            let keys: Vec<K> = self.iter().map(key).collect();
            permute(sources(keys.len(), &|a, b| keys[a].cmp(&keys[b])), &mut |a, b| self.swap(a, b));
        }
    }
}

/// For each place, the position of the element that belongs there. Empty when all are in place.
#[inline(never)]
fn sources(length: usize, compare: &dyn Fn(usize, usize) -> Ordering) -> Vec<usize> {
    if (1..length).all(|at| compare(at - 1, at).is_le()) {
        return Vec::new();
    }
    let mut sources: Vec<usize> = (0..length).collect();
    sources.sort_by(|&a, &b| compare(a, b));
    sources
}

/// Walks each cycle of the permutation. A place that has its element becomes its own source.
#[inline(never)]
fn permute(mut sources: Vec<usize>, swap: &mut dyn FnMut(usize, usize)) {
    for start in 0..sources.len() {
        let mut place = start;
        loop {
            let source = std::mem::replace(&mut sources[place], place);
            if source == start || source == place {
                break;
            }
            swap(place, source);
            place = source;
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #[test]
        fn the_order_is_that_of_a_stable_sort(pairs in prop::collection::vec((0..6u8, any::<u8>()), 0..60)) {
            let (mut expected, mut by_key, mut by_comparison) = (pairs.clone(), pairs.clone(), pairs);
            expected.sort_by_key(|pair| pair.0);
            by_key.stable_sort_by_key(|pair| pair.0);
            by_comparison.stable_sort_by(|a, b| a.0.cmp(&b.0));
            prop_assert_eq!(&by_key, &expected);
            prop_assert_eq!(&by_comparison, &expected);
        }
    }
}
