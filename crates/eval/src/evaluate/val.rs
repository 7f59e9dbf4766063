//! A value while it is being evaluated. Unlike a plan's, it knows a set from a list, and where it came from.

use std::sync::Arc;

use whyplan_base::{Gap, StableSort};
use whyplan_model::value::{Kind, MAX_DEPTH, Number, Path, Step, Value};

use super::number::Num;
use super::provenance::{self, Provenance, Provenances};

/// Values share their parts, so a few lines can describe one that no walk would finish.
const MAX_SIZE: usize = 2_000_000;
const BYTES_IN_A_NODE: usize = 8;

/// Terraform's mark, which `nonsensitive` takes off.
pub const SENSITIVE: u8 = 1;
/// Ours, for what the redactor withholds or is made from it. Nothing takes it off.
pub const SECRET: u8 = 2;

#[derive(Clone)]
pub struct Val {
    pub data: Data,
    /// They cover all that is inside.
    pub marks: u8,
    pub provenances: Provenances,
    inside: Inside,
}

#[derive(Clone)]
pub enum Data {
    Null,
    Bool(bool),
    Number(Num),
    String(Arc<str>),
    Sequence(Order, Arc<[Val]>),
    /// Sorted by key.
    Mapping(Keys, Arc<[Entry]>),
    /// Terraform's "known after apply".
    Unknown,
    /// We could not work it out. It may be anything, an unknown or an error included.
    Unevaluated(Gap),
}

pub type Entry = (Arc<str>, Val);

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Order {
    Tuple,
    List,
    Set,
    /// A list or a set, from a plan with no schema.
    Unsure,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Keys {
    Object,
    Map,
    Unsure,
    /// It has more keys than we know, for this reason.
    Open(Gap),
}

/// What is known of all the parts, without a walk.
#[derive(Clone, Copy, Default)]
struct Inside {
    size: usize,
    depth: usize,
    marks: u8,
    has_unknown: bool,
    gap: Option<Gap>,
}

impl From<Data> for Val {
    fn from(data: Data) -> Self {
        let mut val = Self { data, marks: 0, provenances: Provenances::default(), inside: Inside::default() };
        let mut inside = Inside { size: 1, ..Inside::default() };
        match &val.data {
            Data::String(text) => inside.size += text.len() / BYTES_IN_A_NODE,
            Data::Unknown => inside.has_unknown = true,
            Data::Unevaluated(gap) | Data::Mapping(Keys::Open(gap), _) => inside.gap = Some(*gap),
            _ => {}
        }
        for child in val.children() {
            inside.size = inside.size.saturating_add(child.inside.size);
            inside.depth = inside.depth.max(child.inside.depth + 1);
            inside.marks |= child.all_marks();
            inside.has_unknown |= child.inside.has_unknown;
            inside.gap = inside.gap.or(child.inside.gap);
        }
        val.inside = inside;
        if inside.size > MAX_SIZE || inside.depth > MAX_DEPTH {
            Data::Unevaluated(Gap::TooLarge).into()
        } else {
            val
        }
    }
}

impl Val {
    pub fn string(text: &str) -> Self {
        Data::String(text.into()).into()
    }

    pub fn whole(number: impl TryInto<i128>) -> Self {
        number
            .try_into()
            .map_or(Data::Unevaluated(Gap::TooLarge), |number| Data::Number(Num::whole(number)))
            .into()
    }

    pub fn bool(flag: bool) -> Self {
        Data::Bool(flag).into()
    }

    pub fn gap(gap: Gap) -> Self {
        Data::Unevaluated(gap).into()
    }

    pub fn sequence(order: Order, elements: impl IntoIterator<Item = Val>) -> Self {
        Data::Sequence(order, elements.into_iter().collect()).into()
    }

    /// Of repeated keys, the last one stays.
    pub fn mapping(keys: Keys, entries: impl IntoIterator<Item = Entry>) -> Self {
        let mut entries: Vec<Entry> = entries.into_iter().collect();
        entries.reverse();
        entries.stable_sort_by(|a, b| a.0.cmp(&b.0));
        entries.dedup_by(|a, b| a.0 == b.0);
        Data::Mapping(keys, entries.into()).into()
    }

    /// As a literal of the same text would be.
    pub fn of(value: &Value) -> Self {
        match &value.kind {
            Kind::Absent | Kind::Null => Data::Null.into(),
            Kind::Bool(flag) => Self::bool(*flag),
            Kind::Number(number) => Data::Number(Num::of(number)).into(),
            Kind::String(text) => Data::String(text.clone()).into(),
            Kind::Sequence(elements) => Self::sequence(Order::Tuple, elements.iter().map(Self::of)),
            Kind::Mapping(members) => Self::mapping(
                Keys::Object,
                members.iter().map(|(key, member)| (key.clone(), Self::of(member))),
            ),
            Kind::Unknown => Data::Unknown.into(),
            Kind::Hidden(_) | Kind::Secret(_) => Self::gap(Gap::NotShown),
        }
    }

    /// Not redacted. What we do not know is hidden there.
    pub fn to_value(&self) -> Value {
        let kind = match &self.data {
            Data::Null => Kind::Null,
            Data::Bool(flag) => Kind::Bool(*flag),
            Data::Number(number) => number
                .text()
                .and_then(|text| Number::parse(&text))
                .map_or_else(|| Value::hidden().kind, Kind::Number),
            Data::String(text) => Kind::String(text.clone()),
            Data::Sequence(_, elements) => Kind::Sequence(elements.iter().map(Self::to_value).collect()),
            Data::Mapping(_, entries) => {
                Kind::Mapping(entries.iter().map(|(key, entry)| (key.clone(), entry.to_value())).collect())
            }
            Data::Unknown => Kind::Unknown,
            Data::Unevaluated(_) => Value::hidden().kind,
        };
        Value { marked: self.marks != 0, ..kind.into() }
    }

    pub fn as_str(&self) -> Option<&str> {
        if let Data::String(text) = &self.data { Some(text) } else { None }
    }

    pub fn elements(&self) -> &[Val] {
        if let Data::Sequence(_, elements) = &self.data { elements } else { &[] }
    }

    pub fn entries(&self) -> &[Entry] {
        if let Data::Mapping(_, entries) = &self.data { entries } else { &[] }
    }

    pub fn children(&self) -> impl Iterator<Item = &Val> {
        self.elements().iter().chain(self.entries().iter().map(|(_, entry)| entry))
    }

    pub fn get(&self, key: &str) -> Option<&Val> {
        let entries = self.entries();
        entries.binary_search_by(|(other, _)| (**other).cmp(key)).ok().map(|at| &entries[at].1)
    }

    /// The part that a plan has at `path`, and whether it is there. If not, this is the nearest around it.
    /// A block is a list of one in some plans and an object in others.
    pub fn at(&self, path: &Path) -> (&Val, bool) {
        let mut part = self;
        for step in path.steps() {
            let inner = match (step, part.elements()) {
                _ if part.is_pending() => break,
                (Step::Key(key), [only]) => only.get(key),
                (Step::Key(key), _) => part.get(key),
                (Step::Index(0), []) if !part.entries().is_empty() => Some(part),
                (Step::Index(at), elements) => elements.get(*at),
            };
            let Some(inner) = inner else { return (part, !part.has_outline()) };
            part = inner;
        }
        (part, true)
    }

    /// It and all its parts, the outer ones first.
    pub fn parts(&self) -> Vec<&Val> {
        let (mut all, mut pending) = (Vec::new(), vec![self]);
        while let Some(val) = pending.pop() {
            all.push(val);
            let start = pending.len();
            pending.extend(val.children());
            pending[start..].reverse();
        }
        all
    }

    /// A collection like this one, with each child passed through `change`. Anything else stays.
    pub fn map_children(&self, mut change: impl FnMut(usize, Option<&str>, &Val) -> Val) -> Self {
        self.with(match &self.data {
            Data::Sequence(order, elements) => Data::Sequence(
                *order,
                elements.iter().enumerate().map(|(at, one)| change(at, None, one)).collect(),
            ),
            Data::Mapping(keys, entries) => Data::Mapping(
                *keys,
                entries
                    .iter()
                    .enumerate()
                    .map(|(at, (key, one))| (key.clone(), change(at, Some(key), one)))
                    .collect(),
            ),
            _ => return self.clone(),
        })
    }

    /// Other contents, with the same marks and provenances.
    pub fn with(&self, contents: impl Into<Val>) -> Self {
        Self { provenances: self.provenances.clone(), ..contents.into() }.marked(self.marks)
    }

    pub fn marked(self, marks: u8) -> Self {
        Self { marks: self.marks | marks, ..self }
    }

    pub fn with_provenances(self, provenances: Provenances) -> Self {
        Self { provenances, ..self }
    }

    /// With the marks of `chooser`, and its provenances as asides.
    pub fn chosen_by(self, chooser: &Val) -> Self {
        let asides: Vec<Provenance> = chooser
            .provenances
            .iter()
            .cloned()
            .map(|mut provenance| {
                provenance.is_aside = true;
                provenance
            })
            .collect();
        let is_plain = !asides.is_empty() && !self.is_unknown() && self.children().next().is_none();
        let provenances = if is_plain {
            provenance::joined(self.provenances.iter().chain(&asides))
        } else {
            self.provenances.clone()
        };
        self.with_provenances(provenances).marked(chooser.all_marks())
    }

    pub fn size(&self) -> usize {
        self.inside.size
    }

    pub fn all_marks(&self) -> u8 {
        self.marks | self.inside.marks
    }

    pub fn is_null(&self) -> bool {
        matches!(self.data, Data::Null)
    }

    pub fn is_unknown(&self) -> bool {
        matches!(self.data, Data::Unknown)
    }

    /// Whether it is unknown or unevaluated as a whole.
    pub fn is_pending(&self) -> bool {
        matches!(self.data, Data::Unknown | Data::Unevaluated(_))
    }

    /// Whether we know its keys or its length.
    pub fn has_outline(&self) -> bool {
        !self.is_pending() && !matches!(self.data, Data::Mapping(Keys::Open(_), _))
    }

    pub fn has_unknown(&self) -> bool {
        self.inside.has_unknown
    }

    /// Why some part of it is not evaluated.
    pub fn first_gap(&self) -> Option<Gap> {
        self.inside.gap
    }

    pub fn is_settled(&self) -> bool {
        !self.has_unknown() && self.first_gap().is_none()
    }
}
