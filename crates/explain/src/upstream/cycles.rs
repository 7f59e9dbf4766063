//! Terraform refuses a configuration with a cycle, so a cycle among sources holds a wrong guess.

use super::Basis;
use crate::Change;
use crate::chains::{sources, upstream_first};

/// Each change and source on a cycle that are joined by value or by a guess. Nothing tells which of them is
/// the wrong one.
pub(crate) fn guesses_on_cycles(changes: &[Option<Change>]) -> Vec<(usize, usize)> {
    let edges: Vec<Vec<usize>> = (changes.iter())
        .map(|change| change.iter().flat_map(sources).map(|source| source.id).collect())
        .collect();
    let components = components(&edges);
    let mut found = Vec::new();
    for (id, change) in changes.iter().enumerate() {
        let guessed = change
            .iter()
            .flat_map(sources)
            .filter(|source| matches!(source.basis, Basis::Value | Basis::Guess));
        found.extend(
            guessed.filter(|source| components[source.id] == components[id]).map(|source| (id, source.id)),
        );
    }
    found
}

/// For each node, a name for all that it can both reach and be reached from, by Kosaraju's algorithm.
fn components(edges: &[Vec<usize>]) -> Vec<Option<usize>> {
    let mut reversed = vec![Vec::new(); edges.len()];
    for (from, targets) in edges.iter().enumerate() {
        targets.iter().for_each(|&to| reversed[to].push(from));
    }
    let mut components = vec![None; edges.len()];
    for start in upstream_first(edges).into_iter().rev() {
        let mut pending = vec![start];
        while let Some(node) = pending.pop() {
            if components[node].is_none() {
                components[node] = Some(start);
                pending.extend(&reversed[node]);
            }
        }
    }
    components
}
