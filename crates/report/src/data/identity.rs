//! How the elements of each set and list are identified.

use serde::{Deserialize, Serialize};

use crate::{CodeBasis, Container, Fate, Piece, Sentence, Side, Text};

/// One set or list, on one side or across two.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Identity {
    /// Inside a set, an index is the element's place on the later side.
    pub path: Text,
    /// What it is.
    pub container: Container,
    /// Such as "a set, compared by hash code".
    pub title: Text,
    /// The earlier side, and the later one if the array differs there.
    pub sides: (Side, Option<Side>),
    /// Those that change come first in a set. In a list they are in order.
    pub pairs: Vec<Pair>,
    /// How many more there are.
    pub omitted: usize,
    /// What gave the codes. Its function is `None` when nothing did.
    pub hashing: Hashing,
    /// The functions that can be chosen. Empty where codes do not apply.
    pub functions: Vec<Text>,
    /// All the members of an element.
    pub members: Vec<Text>,
    /// How we know what it is, what the codes rest on, and what follows from them.
    pub notes: Vec<Sentence>,
}

/// A hash function, and the members that it reads.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Hashing {
    /// One of [`Identity::functions`]. `None` leaves the choice to whyplan.
    pub function: Option<Text>,
    /// Some of [`Identity::members`]. `None` leaves the choice to the function.
    pub members: Option<Vec<Text>>,
}

/// An element, or an old and a new one that are taken to be the same thing.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Pair {
    /// On the earlier side.
    pub before: Option<Element>,
    /// On the later side.
    pub after: Option<Element>,
    /// What becomes of it.
    pub fate: Fate,
    /// The members that move its code or, where none moves, that differ.
    pub differing: Vec<Text>,
}

/// One element on one side.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Element {
    /// Its index in a list, or its place in Terraform's order of a set. `None` when the input hides that.
    pub position: Option<usize>,
    /// Its value on one line.
    pub text: Text,
    /// With a leading `~` when it holds an unknown.
    pub code: Option<Text>,
    /// `None` when it has no code.
    pub basis: Option<CodeBasis>,
    /// The bytes that are hashed, with those set apart that differ on the other side.
    pub bytes: Option<Vec<Piece>>,
    /// Whether another element on its side has the same code.
    pub collides: bool,
}

impl Identity {
    /// The members that its function does not read. Empty when it has no function.
    pub fn unhashed(&self) -> Vec<&Text> {
        let counted = self.hashing.members.as_deref().unwrap_or_default();
        let others = self.members.iter().filter(|member| !counted.is_empty() && !counted.contains(member));
        others.collect()
    }

    /// Whether its two sides differ.
    pub fn is_changed(&self) -> bool {
        self.sides.1.is_some()
    }

    /// Whether it lies inside an element of another set or list.
    pub fn is_nested(&self) -> bool {
        self.path
            .match_indices('[')
            .any(|(at, _)| self.path[at + 1..].starts_with(|c: char| c.is_ascii_digit()))
    }
}

impl Pair {
    /// The one or two that it has.
    pub fn elements(&self) -> impl Iterator<Item = &Element> {
        self.before.iter().chain(&self.after)
    }
}
