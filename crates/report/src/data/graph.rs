//! The cascade as a picture: roots on the left, and what they drag along to the right.

use serde::{Deserialize, Serialize};

use crate::{Row, Text};

/// The changes that follow from others, and their roots.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Graph {
    /// Each after the one that it follows from.
    pub nodes: Vec<Node>,
    /// From a cause to its effect.
    pub edges: Vec<Edge>,
    /// How many changes have no part in any cascade.
    pub apart: usize,
    /// How many that do are in no node, for lack of room.
    pub omitted: usize,
}

/// One instance, or several that are folded together.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Node {
    /// The most destructive of them.
    pub row: Row,
    /// Such as `aws_subnet.private`, or "12 others".
    pub name: Text,
    /// Whether they are of several blocks.
    pub is_mixed: bool,
    /// Its unit and its module, if it has any.
    pub place: Text,
    /// The rows of them all.
    pub rows: Vec<usize>,
    /// From the left.
    pub column: usize,
    /// From the top.
    pub line: usize,
}

/// One node's effect on another.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Edge {
    /// A place in [`Graph::nodes`].
    pub from: usize,
    /// Another.
    pub to: usize,
    /// The attribute that takes the value. Empty for a further cause, beside the one that the verdict names.
    pub label: Text,
    /// Whether the input shows it.
    pub is_proven: bool,
}
