//! How the elements of each set and list are identified.

mod arrays;
mod codes;
mod container;
mod notes;
mod pairs;
mod public;

use arrays::Array;
use whyplan_base::{Action, Container, Prose, Side, StableSort};
use whyplan_report::{Detail, Hashing, Identity, Pair, Redact, Tab};

use super::Unit;
use crate::build::Extent;

/// What a person can look through, of one instance's arrays and of one array's elements.
const MAX_ARRAYS: usize = 60;
const MAX_PAIRS: usize = 100;

impl Unit {
    pub(crate) fn identities(&self, id: usize, extent: Extent) -> Vec<Identity> {
        let limit = if extent == Extent::Private { MAX_ARRAYS } else { usize::MAX };
        self.arrays(id).iter().take(limit).map(|array| identity(array, &Hashing::default(), extent)).collect()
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
        needed.map(|array| identity(array, &Hashing::default(), Extent::Public)).collect()
    }

    pub(super) fn rehash(&self, id: usize, at: usize, hashing: &Hashing) -> Option<Identity> {
        Some(identity(self.arrays(id).get(at)?, hashing, Extent::Private))
    }

    fn arrays(&self, id: usize) -> Vec<Array<'_>> {
        arrays::of(self.explanation.context.subject(id), self.is_state())
    }
}

fn identity(array: &Array, wanted: &Hashing, extent: Extent) -> Identity {
    let redactor = &array.subject.context.redactor;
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
        pairs.stable_sort_by_key(|pair| (pair.fate, pair.elements().next().map(|element| element.position)));
    }
    if extent != Extent::Program {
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
    Identity {
        path: redactor.shown(&array.path),
        container,
        title: title.into(),
        sides: array.sides,
        omitted: array.slots.len() - pairs.len(),
        pairs,
        hashing: hasher.hashing(),
        functions: hasher.functions(),
        members: hasher.members(),
        notes: redactor.sentences(&notes),
    }
}
