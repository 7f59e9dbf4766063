//! How the elements of each set and list are identified.

mod arrays;
mod codes;
mod container;
mod notes;
mod pairs;
mod public;

use arrays::Array;
use serde::{Deserialize, Serialize};
use whyplan_base::StableSort;

use super::{Action, CodeBasis, Container, Detail, Fate, Piece, Prose, Side, Tab, Unit};

/// What a person can look through, of one instance's arrays and of one array's elements.
const MAX_ARRAYS: usize = 60;
const MAX_PAIRS: usize = 100;

/// One set or list, on one side or across two.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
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
pub struct Hashing {
    /// One of [`Identity::functions`]. `None` leaves the choice to whyplan.
    pub function: Option<String>,
    /// Some of [`Identity::members`]. `None` leaves the choice to the function.
    pub members: Option<Vec<String>>,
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
    pub differing: Vec<String>,
}

/// One element on one side.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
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
    /// Only what an explanation needs.
    Public,
    Page,
    All,
}

impl Unit {
    pub(crate) fn identities(&self, id: usize, extent: Extent) -> Vec<Identity> {
        let limit = if extent == Extent::Page { MAX_ARRAYS } else { usize::MAX };
        self.arrays(id)
            .iter()
            .take(limit)
            .map(|array| Identity::new(array, &Hashing::default(), extent))
            .collect()
    }

    /// Those that explain `detail`. Of a state, also how each of its sets is hashed.
    pub(super) fn public_identities(&self, id: usize, detail: &Detail) -> Vec<Identity> {
        let has_nothing_to_explain = detail.attributes.is_empty() && detail.drift.is_empty();
        if has_nothing_to_explain && !self.is_state() && detail.row.action != Action::Create {
            return Vec::new();
        }
        let explains = |array: &&Array| {
            let path = array.path.to_string();
            (self.is_state() && array.sides.1.is_none())
                || [Tab::Changes, Tab::Drift]
                    .into_iter()
                    .any(|tab| detail.is_explained_by(&path, array.sides, tab))
        };
        let arrays = self.arrays(id);
        let needed = arrays.iter().filter(explains).take(MAX_ARRAYS);
        needed.map(|array| Identity::new(array, &Hashing::default(), Extent::Public)).collect()
    }

    pub(super) fn rehash(&self, id: usize, at: usize, hashing: &Hashing) -> Option<Identity> {
        Some(Identity::new(self.arrays(id).get(at)?, hashing, Extent::Page))
    }

    fn arrays(&self, id: usize) -> Vec<Array<'_>> {
        arrays::of(self.explanation.context.subject(id), self.is_state())
    }
}

impl Identity {
    fn new(array: &Array, wanted: &Hashing, extent: Extent) -> Self {
        let (container, evidence) = container::of(array);
        let hasher = codes::Hasher::new(array, container, wanted);
        let mut pairs = pairs::of(array, container, &hasher);
        let mut notes: Vec<Prose> =
            [evidence].into_iter().chain(notes::of(array, container, &hasher, &pairs)).collect();
        let has_codes = pairs.iter().flat_map(Pair::elements).any(|element| element.basis.is_some());
        if extent == Extent::Public {
            notes.extend(public::cut(array, container, &hasher.hashing(), &mut pairs));
        }
        if container == Container::Set {
            pairs.stable_sort_by_key(|pair| {
                (pair.fate, pair.elements().next().map(|element| element.position))
            });
        }
        if extent != Extent::All {
            pairs::cut(&mut pairs, MAX_PAIRS);
        }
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
            omitted: array.slots.len() - pairs.len(),
            pairs,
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
