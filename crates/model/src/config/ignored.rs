//! The entries of `ignore_changes`. Unlike in an expression, it matters here how a step is written.

use super::syntax::{Access, Block, Node, Term};
use crate::value::Path;

#[derive(Clone)]
pub struct Ignored {
    /// The empty path stands for `all`.
    pub path: Path,
    /// For each step of the path, whether it is an index, as `["a"]`, `[0]` and `.0` are, and not a name.
    pub is_index: Vec<bool>,
}

impl Ignored {
    fn of(node: &Node) -> Option<Self> {
        let path = node.path()?;
        let ops = if let Term::Traversal(_, ops) = &node.term { &ops[..] } else { &[] };
        let later = ops.iter().map(|op| !matches!(op.kind, Access::Attribute(_)));
        let is_index = std::iter::once(false).chain(later).take(path.steps().len()).collect();
        Some(Self { path, is_index })
    }
}

impl Block {
    pub fn ignored(&self) -> Vec<Ignored> {
        let Some(argument) = self.lifecycle("ignore_changes") else { return Vec::new() };
        let is_all = |node: &Node| {
            node.as_str() == Some("*") || matches!(&node.term, Term::Name(name) if name == "all")
        };
        if is_all(&argument.node) || argument.node.children().into_iter().any(is_all) {
            return vec![Ignored { path: Path::default(), is_index: Vec::new() }];
        }
        argument.listed().iter().filter_map(Ignored::of).collect()
    }

    /// The empty path stands for `all`.
    pub fn ignored_paths(&self) -> Vec<Path> {
        self.ignored().into_iter().map(|ignored| ignored.path).collect()
    }
}
