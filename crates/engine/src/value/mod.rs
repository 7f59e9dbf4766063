//! The one value type that every input is read into.
//!
//! Two values are equal when their contents are: the sensitive mark and the spelling of a number do
//! not count. Cloning is cheap, because contents are shared.

pub(crate) mod embedded;
pub(crate) mod json;
mod lazy;
mod number;
mod path;
pub(crate) mod show;
mod yaml;

use std::hash::{Hash, Hasher};
use std::sync::Arc;

pub(crate) use lazy::{Lazy, Snippet};
pub(crate) use number::Number;
pub(crate) use path::{Path, Step};

/// Nesting below this is read as [`Kind::Hidden`], which bounds every recursion over a value.
const MAX_DEPTH: usize = 64;

#[derive(Clone, Debug)]
pub(crate) struct Value {
    pub kind: Kind,
    /// Terraform's sensitive mark. It covers everything below.
    pub marked: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Kind {
    /// No such key or position.
    Absent,
    Null,
    Bool(bool),
    Number(Number),
    String(Arc<str>),
    /// A list, set or tuple.
    Sequence(Arc<[Value]>),
    /// A map or object, sorted by key.
    Mapping(Arc<[Member]>),
    /// Terraform's "known after apply".
    Unknown,
    /// The input did not show it.
    Hidden,
    /// Stands in for a withheld value. Equal numbers mean equal values, and nothing else.
    Secret(usize),
}

pub(crate) type Member = (Arc<str>, Value);

pub(crate) static ABSENT: Value = Value { kind: Kind::Absent, marked: false };

impl Value {
    pub fn string(text: &str) -> Self {
        Kind::String(text.into()).into()
    }

    pub fn sequence(elements: Vec<Value>) -> Self {
        Kind::Sequence(elements.into()).into()
    }

    /// Of repeated keys, the last one stays.
    pub fn mapping(mut members: Vec<Member>) -> Self {
        if !members.is_sorted_by(|a, b| a.0 < b.0) {
            members.reverse();
            members.sort_by(|a, b| a.0.cmp(&b.0));
            members.dedup_by(|a, b| a.0 == b.0);
        }
        Kind::Mapping(members.into()).into()
    }

    pub fn as_str(&self) -> Option<&str> {
        match &self.kind {
            Kind::String(text) => Some(text),
            _ => None,
        }
    }

    /// The text of a string or number.
    pub fn scalar_text(&self) -> Option<&str> {
        match &self.kind {
            Kind::Number(number) => Some(number.text()),
            _ => self.as_str(),
        }
    }

    /// Empty unless this is a sequence.
    pub fn elements(&self) -> &[Value] {
        match &self.kind {
            Kind::Sequence(elements) => elements,
            _ => &[],
        }
    }

    /// Empty unless this is a mapping.
    pub fn members(&self) -> &[Member] {
        match &self.kind {
            Kind::Mapping(members) => members,
            _ => &[],
        }
    }

    pub fn children(&self) -> impl Iterator<Item = &Value> {
        self.elements().iter().chain(self.members().iter().map(|(_, value)| value))
    }

    pub fn get(&self, key: &str) -> &Value {
        let members = self.members();
        members.binary_search_by(|(name, _)| (**name).cmp(key)).map_or(&ABSENT, |at| &members[at].1)
    }

    /// The value at `path`, or the stand-in that covers it.
    pub fn at(&self, path: &Path) -> &Value {
        path.steps().iter().fold(self, |value, step| match (&value.kind, step) {
            (Kind::Unknown | Kind::Hidden | Kind::Secret(_), _) => value,
            (_, Step::Key(key)) => value.get(key),
            (_, Step::Index(index)) => value.elements().get(*index).unwrap_or(&ABSENT),
        })
    }

    pub fn is_mapping(&self) -> bool {
        matches!(self.kind, Kind::Mapping(_))
    }

    pub fn is_sequence(&self) -> bool {
        matches!(self.kind, Kind::Sequence(_))
    }

    pub fn is_collection(&self) -> bool {
        self.is_mapping() || self.is_sequence()
    }

    pub fn is_null(&self) -> bool {
        matches!(self.kind, Kind::Null | Kind::Absent)
    }

    pub fn is_unknown(&self) -> bool {
        self.kind == Kind::Unknown
    }

    pub fn has_unknown(&self) -> bool {
        self.any(&Value::is_unknown)
    }

    /// Null, or what the provider SDK reads null as: `""`, 0, false or an empty collection.
    pub fn is_empty(&self) -> bool {
        match &self.kind {
            Kind::Absent | Kind::Null | Kind::Bool(false) => true,
            Kind::Number(number) => number.is_zero(),
            Kind::String(text) => text.is_empty(),
            Kind::Sequence(_) | Kind::Mapping(_) => self.children().next().is_none(),
            _ => false,
        }
    }

    /// Empty, or a collection that holds nothing but blank values.
    pub fn is_blank(&self) -> bool {
        self.is_empty() || (self.is_collection() && self.children().all(Value::is_blank))
    }

    /// Whether this value, or anything in it, passes `test`.
    pub fn any(&self, test: &impl Fn(&Value) -> bool) -> bool {
        test(self) || self.children().any(|child| child.any(test))
    }

    /// Everything in this value that is not itself a collection.
    pub fn leaves(&self) -> Vec<&Value> {
        let (mut leaves, mut pending) = (Vec::new(), vec![self]);
        while let Some(value) = pending.pop() {
            if value.is_collection() {
                pending.extend(value.children());
            } else {
                leaves.push(value);
            }
        }
        leaves.reverse();
        leaves
    }
}

impl From<Kind> for Value {
    fn from(kind: Kind) -> Self {
        Self { kind, marked: false }
    }
}

impl PartialEq for Value {
    fn eq(&self, other: &Self) -> bool {
        self.kind == other.kind
    }
}

impl Eq for Value {}

impl Hash for Value {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.kind.hash(state);
    }
}
