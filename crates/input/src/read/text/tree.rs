//! What the body of a change prints, before it is read as two values.

use whyplan_model::value::Value;

use super::token::{Bracket, Marker, Name};

/// An attribute, a block or an element.
pub(super) struct Node {
    pub marker: Marker,
    /// `None` for an element.
    pub name: Option<Name>,
    /// For a block, its label, which is mostly empty.
    pub label: Option<String>,
    /// One, or an old and a new one.
    pub items: Vec<Item>,
    pub forces: bool,
    pub remark: Option<Remark>,
}

pub(super) enum Item {
    Value(Value),
    Masked,
    WriteOnly,
    Heredoc([Value; 2]),
    Nest(Nest),
    /// So many elements that do not change.
    Hidden(usize),
}

pub(super) struct Nest {
    pub bracket: Bracket,
    pub children: Vec<Node>,
    pub is_partial: bool,
    /// A block whose contents are sensitive.
    pub is_masked: bool,
    /// JSON that changes only in its spelling.
    pub is_respelled: bool,
}

/// A warning that the sensitive mark changes.
#[derive(Clone, Copy)]
pub(super) struct Remark {
    pub gains_mark: bool,
    pub keeps_value: bool,
}

impl Nest {
    pub fn new(bracket: Bracket) -> Self {
        Self { bracket, children: Vec::new(), is_partial: false, is_masked: false, is_respelled: false }
    }
}

impl Node {
    pub fn new(marker: Marker) -> Self {
        Self { marker, name: None, label: None, items: Vec::new(), forces: false, remark: None }
    }
}
