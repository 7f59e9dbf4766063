//! The one value type that every input is read into.
//!
//! Two values are equal when their contents are: the sensitive mark, a hash code and the spelling of a
//! number do not count. Cloning is cheap, because contents are shared.

mod code;
pub mod embedded;
pub mod fit;
pub mod json;
mod lazy;
mod number;
mod path;
pub mod show;
pub mod yaml;

use std::collections::HashMap;
use std::hash::{Hash, Hasher};
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

pub use code::Code;
pub use lazy::{Lazy, Snippet};
pub use number::Number;
pub use path::{Path, PathIndex, Step};
use whyplan_base::StableSort;

/// Readers refuse deeper nesting, which bounds every recursion over a value.
pub const MAX_DEPTH: usize = 128;

#[derive(Clone, Debug)]
pub struct Value {
    pub kind: Kind,
    /// Terraform's sensitive mark. It covers everything below.
    pub marked: bool,
    /// The input showed only part of it: a collection may have more members, and a string another layout.
    pub partial: bool,
    /// For an element of a set, the hash code that the input records. It may cover a secret.
    pub code: Option<Code>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Kind {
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
    /// The input did not show it. Two are equal only when the input says so.
    Hidden(usize),
    /// Stands in for a withheld value. Equal numbers mean equal values, and nothing else.
    Secret(usize),
}

pub type Member = (Arc<str>, Value);

pub static ABSENT: Value = Value { kind: Kind::Absent, marked: false, partial: false, code: None };

impl Value {
    pub fn string(text: &str) -> Self {
        Kind::String(text.into()).into()
    }

    /// A value that the input does not show, and that equals nothing but its own clones.
    pub fn hidden() -> Self {
        static NEXT: AtomicUsize = AtomicUsize::new(0);
        Kind::Hidden(NEXT.fetch_add(1, Ordering::Relaxed)).into()
    }

    /// The same, for one that is not shown because it is sensitive.
    pub fn masked() -> Self {
        Self { marked: true, ..Self::hidden() }
    }

    pub fn sequence(elements: Vec<Value>) -> Self {
        Kind::Sequence(elements.into()).into()
    }

    /// Of repeated keys, the last one stays.
    pub fn mapping(mut members: Vec<Member>) -> Self {
        if !members.is_sorted_by(|a, b| a.0 < b.0) {
            members.reverse();
            members.stable_sort_by(|a, b| a.0.cmp(&b.0));
            members.dedup_by(|a, b| a.0 == b.0);
        }
        Kind::Mapping(members.into()).into()
    }

    /// Whether the two are clones of one string or collection.
    pub fn shares_contents(&self, other: &Value) -> bool {
        match (&self.kind, &other.kind) {
            (Kind::String(a), Kind::String(b)) => Arc::ptr_eq(a, b),
            (Kind::Sequence(a), Kind::Sequence(b)) => Arc::ptr_eq(a, b),
            (Kind::Mapping(a), Kind::Mapping(b)) => Arc::ptr_eq(a, b),
            _ => false,
        }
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

    /// The text of a string, number or bool, which is all that the provider SDK compares of them.
    pub fn flat_text(&self) -> Option<&str> {
        if let Kind::Bool(flag) = self.kind {
            Some(if flag { "true" } else { "false" })
        } else {
            self.scalar_text()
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
            (Kind::Unknown | Kind::Hidden(_) | Kind::Secret(_), _) => value,
            _ => value.child(step),
        })
    }

    pub fn child(&self, step: &Step) -> &Value {
        match step {
            Step::Key(key) => self.get(key),
            Step::Index(index) => self.elements().get(*index).unwrap_or(&ABSENT),
        }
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

    pub fn is_hidden(&self) -> bool {
        matches!(self.kind, Kind::Hidden(_))
    }

    /// Whether there is a value here that we cannot look at.
    pub fn is_opaque(&self) -> bool {
        matches!(self.kind, Kind::Hidden(_) | Kind::Secret(_))
    }

    /// A collection like this one, with each child passed through `change`. Anything else stays.
    pub fn map_children(&self, mut change: impl FnMut(Step, &Value) -> Value) -> Value {
        let kind = match &self.kind {
            Kind::Sequence(elements) => Kind::Sequence(
                elements.iter().enumerate().map(|(at, e)| change(Step::Index(at), e)).collect(),
            ),
            Kind::Mapping(members) => {
                let member = |(key, member): &Member| (key.clone(), change(Step::Key(key.clone()), member));
                Kind::Mapping(members.iter().map(member).collect())
            }
            other => other.clone(),
        };
        Value { kind, ..*self }
    }

    /// A mapping like this one, with `member` under `key`.
    pub fn with(&self, key: &str, member: Value) -> Value {
        let others = self.members().iter().filter(|(name, _)| **name != *key).cloned();
        let members = others.chain((member != ABSENT).then(|| (key.into(), member)));
        Value { kind: Value::mapping(members.collect()).kind, ..*self }
    }

    /// Null in place of what is absent.
    pub fn or_null(&self) -> Value {
        if self.is_null() { Kind::Null.into() } else { self.clone() }
    }

    /// With the sensitive mark at each of `paths`, or on the plain value that one leads into.
    pub fn marked_at(&self, paths: &[&[Step]]) -> Value {
        if paths.is_empty() || self.is_null() {
            return self.clone();
        }
        if !self.is_collection() || paths.iter().any(|steps| steps.is_empty()) {
            return Value { marked: true, ..self.clone() };
        }
        let mut by_step = HashMap::<&Step, Vec<&[Step]>>::new();
        paths.iter().for_each(|steps| by_step.entry(&steps[0]).or_default().push(&steps[1..]));
        // A path into a set names an element by its value, and marks the whole set.
        let fits = |step: &&Step| matches!(step, Step::Index(_)) == self.is_sequence();
        let marked = self.marked || !by_step.keys().all(fits);
        let inner =
            self.map_children(|step, child| child.marked_at(by_step.get(&step).map_or(&[], Vec::as_slice)));
        Value { marked, ..inner }
    }

    /// Whether any part was withheld. A hash code of such a value is enough to guess a short secret by.
    pub fn has_secret(&self) -> bool {
        let has_hole = |text: &str| text.contains(show::HOLE_OPEN);
        self.any(&|part| {
            matches!(part.kind, Kind::Secret(_))
                || part.as_str().is_some_and(has_hole)
                || part.members().iter().any(|(key, _)| has_hole(key))
        })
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
        Self { kind, marked: false, partial: false, code: None }
    }
}

impl PartialEq for Value {
    fn eq(&self, other: &Self) -> bool {
        self.shares_contents(other) || self.kind == other.kind
    }
}

impl Eq for Value {}

impl Hash for Value {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.kind.hash(state);
    }
}
