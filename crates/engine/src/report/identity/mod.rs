//! How the elements of each set and list are identified.

mod arrays;
mod codes;
mod container;
mod notes;
mod pairs;

use serde::{Deserialize, Serialize};

use super::{CodeBasis, Container, Fate, Piece, Prose, Side, Unit};
use arrays::Array;

/// What a person can look through, of one instance's arrays and of one array's elements.
const MOST_ARRAYS: usize = 60;
const MOST_PAIRS: usize = 100;

/// One set or list, on one side or across two.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Identity {
    /// Inside a set, an index is the element's place on the later side.
    pub path: String,
    /// What it is.
    pub container: Container,
    /// Such as "a set, compared by hash code".
    pub title: String,
    /// The earlier side, and the later one if the array differs there.
    pub sides: (Side, Option<Side>),
    /// Those that change come first in a set. In a list they are in order.
    pub pairs: Vec<Pair>,
    /// How many more there are.
    pub omitted: usize,
    /// What gave the codes. Its function is `None` when nothing did.
    pub hashing: Hashing,
    /// The functions that can be chosen. Empty where codes do not apply.
    pub functions: Vec<String>,
    /// All the members of an element.
    pub members: Vec<String>,
    /// How we know what it is, what the codes rest on, and what follows from them.
    pub notes: Vec<Prose>,
}

/// A hash function, and the members that it reads.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Hashing {
    /// One of [`Identity::functions`]. `None` leaves the choice to whyplan.
    pub function: Option<String>,
    /// Some of [`Identity::members`]. `None` leaves the choice to the function.
    pub members: Option<Vec<String>>,
}

/// An element, or an old and a new one that are taken to be the same thing.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Pair {
    /// On the earlier side.
    pub before: Option<Element>,
    /// On the later side.
    pub after: Option<Element>,
    /// What becomes of it.
    pub fate: Fate,
    /// The members that move its code or, where none moves, that differ.
    pub differing: Vec<String>,
}

/// One element on one side.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Element {
    /// Its index in a list, or its place in Terraform's order of a set. `None` when the input hides that.
    pub position: Option<usize>,
    /// Its value on one line.
    pub text: String,
    /// With a leading `~` when it holds an unknown.
    pub code: Option<String>,
    /// `None` when it has no code.
    pub basis: Option<CodeBasis>,
    /// The bytes that are hashed, with those set apart that differ on the other side.
    pub bytes: Option<Vec<Piece>>,
    /// Whether another element on its side has the same code.
    pub collides: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Extent {
    Page,
    All,
}

impl Unit {
    pub(crate) fn identities(&self, id: usize, extent: Extent) -> Vec<Identity> {
        let most = if extent == Extent::Page { MOST_ARRAYS } else { usize::MAX };
        self.arrays(id)
            .iter()
            .take(most)
            .map(|array| Identity::new(array, &Hashing::default(), extent))
            .collect()
    }

    pub(super) fn rehash(&self, id: usize, at: usize, hashing: &Hashing) -> Option<Identity> {
        Some(Identity::new(self.arrays(id).get(at)?, hashing, Extent::Page))
    }

    fn arrays(&self, id: usize) -> Vec<Array<'_>> {
        arrays::of(self.explanation.scene.subject(id), self.is_state())
    }
}

impl Identity {
    fn new(array: &Array, wanted: &Hashing, extent: Extent) -> Self {
        let (container, evidence) = container::of(array);
        let hasher = codes::Hasher::new(array, container, wanted);
        let mut pairs = pairs::of(array, container, &hasher);
        let notes = [evidence].into_iter().chain(notes::of(array, container, &hasher, &pairs)).collect();
        let omitted = if extent == Extent::Page { pairs::cut(&mut pairs, MOST_PAIRS) } else { 0 };
        let has_codes = pairs.iter().flat_map(Pair::elements).any(|element| element.basis.is_some());
        let title = match container {
            Container::List => "a list, compared by position",
            Container::Set if array.sides.0 == Side::Configured => "a set, here as it is configured",
            Container::Set if has_codes => "a set, compared by hash code",
            Container::Set if hasher.is_framework => "a set, compared by value",
            Container::Set => "a set",
            _ => "a set or a list",
        };
        Self {
            path: array.path.to_string(),
            container,
            title: title.into(),
            sides: array.sides,
            pairs,
            omitted,
            hashing: hasher.hashing(),
            functions: hasher.functions(),
            members: hasher.members(),
            notes,
        }
    }

    /// The members that its function does not read. Empty when it has no function.
    pub fn unhashed(&self) -> Vec<&str> {
        let counted = self.hashing.members.as_deref().unwrap_or_default();
        let others = self.members.iter().filter(|member| !counted.is_empty() && !counted.contains(member));
        others.map(String::as_str).collect()
    }

    /// Whether its two sides differ.
    pub fn is_changed(&self) -> bool {
        self.sides.1.is_some()
    }
}

impl Pair {
    /// The one or two that it has.
    pub fn elements(&self) -> impl Iterator<Item = &Element> {
        self.before.iter().chain(&self.after)
    }
}
