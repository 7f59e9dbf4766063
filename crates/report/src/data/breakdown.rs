//! A difference, line by line, as the page and the renderers show it.

use serde::{Deserialize, Serialize};

use crate::Text;

/// A difference, line by line.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Breakdown {
    /// How the two sides were compared.
    pub caption: Text,
    /// The differences, with a little context.
    pub lines: Vec<DiffLine>,
    /// The set elements that Terraform shows as removed and added, though nothing in them changes.
    pub untouched: Vec<Text>,
}

/// One line of a [`Breakdown`].
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct DiffLine {
    /// What happens to it.
    pub mark: Mark,
    /// Its level of nesting.
    pub indent: usize,
    /// Its text.
    pub pieces: Vec<Piece>,
}

/// What happens to a line.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Mark {
    /// Nothing.
    Context,
    /// It is only in the old value.
    Removed,
    /// It is only in the new value.
    Added,
    /// It changes places.
    Moved,
    /// It is our remark, and no part of the value.
    Remark,
}

impl Mark {
    pub(crate) const ALL: [Mark; 5] = [Mark::Context, Mark::Removed, Mark::Added, Mark::Moved, Mark::Remark];

    /// The character that stands for it in a link. It never changes.
    pub(crate) fn sign(self) -> char {
        match self {
            Mark::Context => ' ',
            Mark::Removed => '-',
            Mark::Added => '+',
            Mark::Moved => '~',
            Mark::Remark => '#',
        }
    }

    /// The character that a diff puts before such a line.
    pub fn symbol(self) -> char {
        match self {
            Mark::Context | Mark::Remark => ' ',
            Mark::Removed => '-',
            Mark::Added => '+',
            Mark::Moved => '↕',
        }
    }
}

/// A stretch of text.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Piece {
    /// The text, with invisible characters written out.
    pub text: Text,
    /// Whether this is the part that differs.
    pub differs: bool,
}

impl Breakdown {
    /// With a remark in place of its lines.
    pub fn without_values(self) -> Self {
        let remark = Piece::plain("The contents are the same, and are not shown");
        Self { lines: vec![DiffLine { mark: Mark::Remark, indent: 0, pieces: vec![remark] }], ..self }
    }
}

impl Piece {
    /// One that does not differ.
    pub fn plain(text: impl Into<Text>) -> Self {
        Self { text: text.into(), differs: false }
    }
}
