//! Decides which removed element became which added one.
//!
//! Terraform records no such link, so this is a heuristic. It goes wrong when one element is dropped
//! and an unrelated one with mostly the same members is added: they show as one edited element.

use std::collections::HashMap;

use whyplan_base::StableSort;
use whyplan_model::value::{Member, Value};

use super::{alike, essence, key_member};

/// A member that more elements share tells nothing apart, and comparing them all would be quadratic.
const MAX_SHARERS: usize = 64;

/// Pairs positions of `old` and `new`, in rounds from the surest to the least sure.
pub(super) struct Pairing<'a> {
    old: &'a [Value],
    new: &'a [Value],
    pub pairs: Vec<(usize, usize)>,
    /// What is still unpaired. Ties go to the earlier entry.
    pub removed: Vec<usize>,
    pub added: Vec<usize>,
    /// Whether a member was passed over because too many share it.
    has_common_member: bool,
}

impl<'a> Pairing<'a> {
    pub fn new(old: &'a [Value], removed: Vec<usize>, new: &'a [Value], added: Vec<usize>) -> Self {
        let mut pairing = Self { old, new, pairs: Vec::new(), removed, added, has_common_member: false };
        pairing.pair_by(Value::clone);
        pairing.pair_by(essence);
        pairing.pair_by_code();
        pairing.pair_by_key();
        pairing.pair_similar();
        pairing
    }

    fn pair_by(&mut self, key: fn(&Value) -> Value) {
        let mut waiting = HashMap::<Value, Vec<usize>>::new();
        for &at in self.added.iter().rev() {
            waiting.entry(key(&self.new[at])).or_default().push(at);
        }
        let found =
            self.removed.iter().filter_map(|&at| Some((at, waiting.get_mut(&key(&self.old[at]))?.pop()?)));
        self.accept(found.collect());
    }

    /// To the provider, two with one hash code are one element, whatever else differs.
    fn pair_by_code(&mut self) {
        let code = |element: &Value| element.code.filter(|code| !code.is_tentative);
        let added: HashMap<_, usize> =
            self.added.iter().filter_map(|&at| Some((code(&self.new[at])?, at))).collect();
        let found = self.removed.iter().filter_map(|&at| Some((at, *added.get(&code(&self.old[at])?)?)));
        self.accept(found.collect());
    }

    /// Two that share a key-like member are one element, if no other that is left has it too.
    fn pair_by_key(&mut self) {
        let mut holders = HashMap::<&Member, [Vec<usize>; 2]>::new();
        for (side, (elements, unpaired)) in
            [(self.old, &self.removed), (self.new, &self.added)].iter().enumerate()
        {
            for &at in *unpaired {
                if let Some(key) = key_member(&elements[at]) {
                    holders.entry(key).or_default()[side].push(at);
                }
            }
        }
        let partner = |&at: &usize| match holders.get(key_member(&self.old[at])?)? {
            [old, new] if old.len() == 1 && new.len() == 1 => Some((at, new[0])),
            _ => None,
        };
        self.accept(self.removed.iter().filter_map(partner).collect());
    }

    fn pair_similar(&mut self) {
        let mut sharers = HashMap::<&Member, Vec<usize>>::new();
        for (rank, &at) in self.added.iter().enumerate() {
            telling(&self.new[at]).for_each(|member| sharers.entry(member).or_default().push(rank));
        }
        let mut scored = Vec::new();
        for (old_rank, &at) in self.removed.iter().enumerate() {
            // A member counts for more the fewer elements have it, so a name outweighs a protocol.
            let mut weights = HashMap::<usize, usize>::new();
            let shared = telling(&self.old[at]).filter_map(|member| sharers.get(member));
            let (rare, common): (Vec<_>, Vec<_>) = shared.partition(|ranks| ranks.len() <= MAX_SHARERS);
            self.has_common_member |= !common.is_empty();
            for ranks in rare {
                ranks.iter().for_each(|&rank| {
                    *weights.entry(rank).or_default() += MAX_SHARERS + MAX_SHARERS / ranks.len()
                });
            }
            let close = weights
                .into_iter()
                .filter(|&(rank, _)| resembles(&self.old[at], &self.new[self.added[rank]]));
            scored.extend(close.map(|(new_rank, weight)| (std::cmp::Reverse(weight), old_rank, new_rank)));
        }
        scored.stable_sort();
        self.accept(scored.into_iter().map(|(_, old, new)| (self.removed[old], self.added[new])).collect());
        if let ([old], [new]) = (&self.removed[..], &self.added[..])
            && self.old[*old].is_mapping()
            && !self.new[*new].is_blank()
            && conflicts(&self.old[*old], &self.new[*new]) <= 1
        {
            self.accept(vec![(*old, *new)]);
        }
    }

    /// Whether some of what is still unpaired was never compared.
    pub fn is_cut_short(&self) -> bool {
        self.has_common_member && !self.removed.is_empty() && !self.added.is_empty()
    }

    /// Takes the candidates in order, skipping those with a side that is already taken.
    pub fn accept(&mut self, candidates: Vec<(usize, usize)>) {
        let (mut old_taken, mut new_taken) = (vec![false; self.old.len()], vec![false; self.new.len()]);
        for (old, new) in candidates {
            if !old_taken[old] && !new_taken[new] {
                (old_taken[old], new_taken[new]) = (true, true);
                self.pairs.push((old, new));
            }
        }
        self.removed.retain(|&at| !old_taken[at]);
        self.added.retain(|&at| !new_taken[at]);
    }
}

fn telling(element: &Value) -> impl Iterator<Item = &Member> {
    element.members().iter().filter(|(_, member)| !member.is_blank() && !member.is_unknown())
}

/// How many members the new element sets to something else. Those that it leaves out do not count.
fn conflicts(old: &Value, new: &Value) -> usize {
    if new.is_mapping() {
        telling(new).filter(|(key, member)| !alike(old.get(key), member)).count()
    } else {
        usize::MAX
    }
}

fn resembles(old: &Value, new: &Value) -> bool {
    let conflicts = conflicts(old, new);
    let has_same_key = key_member(new).is_some_and(|(name, key)| old.get(name) == key);
    has_same_key || conflicts <= 1 || conflicts * 2 < telling(new).count()
}
