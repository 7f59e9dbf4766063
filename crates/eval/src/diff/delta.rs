//! A diff cut into the pieces that findings are about.
//!
//! A piece is as deep as a path can reliably go: into maps, objects and lists of blocks, but not into
//! a set, a list of plain values, or a list whose order changed.

use whyplan_model::value::{Path, Step};

use super::{Diff, Inner, Nature};

#[derive(Clone, Debug)]
pub struct Delta {
    /// Where it is in the new value, or in the old one if it was removed.
    pub path: Path,
    /// Where it was. An insertion earlier in a list makes the two differ.
    pub old_path: Path,
    pub diff: Diff,
}

pub fn deltas(diff: Diff) -> Vec<Delta> {
    let mut found = Vec::new();
    cut(Delta { path: Path::default(), old_path: Path::default(), diff }, &mut found);
    found.shrink_to_fit();
    found
}

fn cut(delta: Delta, found: &mut Vec<Delta>) {
    let Delta { path, old_path, diff } = delta;
    let mut descend = |old: Step, new: Step, diff| {
        cut(Delta { path: path.join(new), old_path: old_path.join(old), diff }, found)
    };
    match diff.inner {
        Inner::Same => {}
        Inner::Members(members) => {
            members.into_iter().for_each(|(key, diff)| descend(Step::Key(key.clone()), Step::Key(key), diff));
        }
        Inner::Elements(Nature::List | Nature::Lone, items) if items.iter().all(|item| !item.moved) => {
            for item in items {
                let old = item.before.or(item.after).unwrap_or_default();
                descend(Step::Index(old), Step::Index(item.after.unwrap_or(old)), item.diff);
            }
        }
        _ => found.push(Delta { path, old_path, diff }),
    }
}
