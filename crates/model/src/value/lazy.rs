//! Values that stay JSON text until someone needs them. Most of a large plan is never parsed.

use std::borrow::Cow;
use std::ops::Range;
use std::sync::{Arc, LazyLock};

use memchr::memmem::Finder;

use super::{ABSENT, Kind, Member, Value, json};

/// One well-formed JSON document inside an input.
#[derive(Clone)]
pub struct Snippet {
    source: Arc<String>,
    range: Range<usize>,
}

impl Snippet {
    /// `json` must borrow from `source`.
    pub fn new(source: &Arc<String>, json: &str) -> Self {
        let start = json.as_ptr().addr() - source.as_ptr().addr();
        Self { source: Arc::clone(source), range: start..start + json.len() }
    }

    pub fn text(&self) -> &str {
        &self.source[self.range.clone()]
    }

    pub fn parse(&self) -> Value {
        json::parse(self.text()).unwrap_or_else(Value::hidden)
    }
}

/// One side of an instance.
#[derive(Clone)]
pub enum Lazy {
    /// JSON with the two masks that Terraform writes beside it.
    Masked {
        value: Snippet,
        unknown: Option<Snippet>,
        sensitive: Option<Snippet>,
    },
    /// JSON in a form that only its reader knows.
    Encoded {
        source: Snippet,
        has_marks: bool,
        decode: fn(&Value) -> Value,
    },
    Ready(Value),
}

impl Lazy {
    pub fn load(&self) -> Value {
        self.load_with(&mut json::Parser::default())
    }

    /// Sides that are loaded with one parser share what they have in common.
    pub fn load_with<'a>(&'a self, parser: &mut json::Parser<'a>) -> Value {
        match self {
            Lazy::Masked { value, unknown, sensitive } => {
                masked(parser.parse(value.text()).unwrap_or_else(Value::hidden), unknown, sensitive)
            }
            Lazy::Encoded { source, decode, .. } => decode(&source.parse()),
            Lazy::Ready(value) => value.clone(),
        }
    }

    /// With no `value`, all that is known is what the masks say.
    pub fn with_masks(value: Option<Snippet>, unknown: Option<Snippet>, sensitive: Option<Snippet>) -> Self {
        match value {
            Some(value) => Lazy::Masked { value, unknown, sensitive },
            None => Lazy::Ready(masked(Value::hidden(), &unknown, &sensitive)),
        }
    }

    /// False only when nothing is marked. Needs no parsing.
    pub fn may_have_marks(&self) -> bool {
        match self {
            Lazy::Masked { sensitive, .. } => flagging(sensitive).is_some(),
            Lazy::Encoded { has_marks, .. } => *has_marks,
            Lazy::Ready(value) => value.any(&|value| value.marked),
        }
    }

    /// The value as JSON, for ruling it out by a search. Needs no parsing.
    pub fn text(&self) -> Cow<'_, str> {
        match self {
            Lazy::Masked { value: source, .. } | Lazy::Encoded { source, .. } => source.text().into(),
            Lazy::Ready(value) => json::write(value).into(),
        }
    }
}

fn masked(mut value: Value, unknown: &Option<Snippet>, sensitive: &Option<Snippet>) -> Value {
    if let Some(mask) = flagging(unknown) {
        value = with_unknowns(&value, &mask.parse());
    }
    if let Some(mask) = flagging(sensitive) {
        value = with_marks(&value, &mask.parse());
    }
    value
}

static TRUE: LazyLock<Finder> = LazyLock::new(|| Finder::new("true"));

fn flagging(mask: &Option<Snippet>) -> Option<&Snippet> {
    mask.as_ref().filter(|mask| TRUE.find(mask.text().as_bytes()).is_some())
}

fn is_true(mask: &Value) -> bool {
    mask.kind == Kind::Bool(true)
}

/// Terraform drops the key of an unknown, so the mask can have keys that the value lacks.
fn with_unknowns(value: &Value, mask: &Value) -> Value {
    if is_true(mask) {
        return Kind::Unknown.into();
    }
    if !mask.any(&is_true) {
        return value.clone();
    }
    if mask.is_sequence() {
        let length = value.elements().len().max(mask.elements().len());
        let element = |at| with_unknowns(nth(value, at), nth(mask, at));
        return Value::sequence((0..length).map(element).collect());
    }
    let kept =
        value.members().iter().map(|(key, member)| (key.clone(), with_unknowns(member, mask.get(key))));
    let dropped = mask.members().iter().filter(|(key, mask)| *value.get(key) == ABSENT && mask.any(&is_true));
    let restored = dropped.map(|(key, mask)| (key.clone(), with_unknowns(&ABSENT, mask)));
    Value::mapping(kept.chain(restored).collect())
}

/// A mask that flags something, but does not fit the value's shape, marks all of it.
fn with_marks(value: &Value, mask: &Value) -> Value {
    if !mask.any(&is_true) {
        return value.clone();
    }
    match (&value.kind, &mask.kind) {
        (Kind::Sequence(elements), Kind::Sequence(_)) => {
            Value::sequence(elements.iter().enumerate().map(|(at, e)| with_marks(e, nth(mask, at))).collect())
        }
        (Kind::Mapping(members), Kind::Mapping(_)) => {
            let member = |(key, member): &Member| (key.clone(), with_marks(member, mask.get(key)));
            Value::mapping(members.iter().map(member).collect())
        }
        _ => Value { marked: true, ..value.clone() },
    }
}

fn nth(sequence: &Value, at: usize) -> &Value {
    sequence.elements().get(at).unwrap_or(&ABSENT)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::value::json::literal;

    #[test]
    fn dropped_keys_and_null_slots_become_unknown() {
        let mask = literal(r#"{"id": true, "l": [false, true], "empty": {}}"#);
        let value = with_unknowns(&literal(r#"{"l": ["a", null], "n": 1}"#), &mask);
        assert_eq!(value, literal(r#"{"id": "?", "l": ["a", "?"], "n": 1}"#));
    }

    #[test]
    fn a_mask_of_another_shape_marks_the_whole_value() {
        let value = with_marks(&literal(r#"{"a": "x", "b": "y"}"#), &literal(r#"{"a": [true], "b": false}"#));
        assert!(value.get("a").marked && !value.get("b").marked);
    }
}
