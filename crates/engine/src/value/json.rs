//! JSON text to a [`Value`].
//!
//! Each level is split into raw slices first, which keeps the text of every number.

use std::fmt;
use std::sync::Arc;

use serde::de::{Deserialize, Deserializer, MapAccess, Visitor};
use serde_json::value::RawValue;

use super::{Kind, MAX_DEPTH, Member, Number, Value};

/// `None` unless `text` is one JSON document.
pub(crate) fn parse(text: &str) -> Option<Value> {
    serde_json::from_str::<&RawValue>(text).ok().map(|raw| from_checked(raw.get()))
}

/// `text` must be a JSON document with no space around it.
pub(super) fn from_checked(text: &str) -> Value {
    convert(text, 0)
}

fn convert(text: &str, depth: usize) -> Value {
    let converted = match text.as_bytes().first() {
        Some(b'n') => Some(Kind::Null.into()),
        Some(b't') => Some(Kind::Bool(true).into()),
        Some(b'f') => Some(Kind::Bool(false).into()),
        Some(b'"') => Some(Kind::String(unquote(text)).into()),
        _ if depth > MAX_DEPTH => None,
        Some(b'[') => serde_json::from_str::<Vec<&RawValue>>(text)
            .ok()
            .map(|raw| Value::sequence(raw.iter().map(|raw| convert(raw.get(), depth + 1)).collect())),
        Some(b'{') => serde_json::from_str::<RawMembers>(text).ok().map(|RawMembers(raw)| {
            let member = |(key, value): &(&RawValue, &RawValue)| -> Member {
                (unquote(key.get()), convert(value.get(), depth + 1))
            };
            Value::mapping(raw.iter().map(member).collect())
        }),
        _ => Number::parse(text).map(|number| Kind::Number(number).into()),
    };
    converted.unwrap_or_else(|| Kind::Hidden.into())
}

/// A string with half a surrogate pair has no Unicode form, and keeps its escapes.
fn unquote(literal: &str) -> Arc<str> {
    let inner = literal.get(1..literal.len().saturating_sub(1)).unwrap_or_default();
    if !inner.contains('\\') {
        return inner.into();
    }
    serde_json::from_str::<String>(literal).map_or_else(|_| inner.into(), Arc::from)
}

struct RawMembers<'a>(Vec<(&'a RawValue, &'a RawValue)>);

impl<'de> Deserialize<'de> for RawMembers<'de> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_map(RawMembers(Vec::new()))
    }
}

impl<'de> Visitor<'de> for RawMembers<'de> {
    type Value = Self;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("an object")
    }

    fn visit_map<A: MapAccess<'de>>(mut self, mut map: A) -> Result<Self, A::Error> {
        while let Some(member) = map.next_entry()? {
            self.0.push(member);
        }
        Ok(self)
    }
}

/// Shorthand for tests, in which the string `"?"` is an unknown.
#[cfg(test)]
pub(crate) fn literal(text: &str) -> Value {
    fn unknowns(value: &Value) -> Value {
        match &value.kind {
            Kind::String(text) if &**text == "?" => Kind::Unknown.into(),
            Kind::Sequence(elements) => Value::sequence(elements.iter().map(unknowns).collect()),
            Kind::Mapping(members) => {
                Value::mapping(members.iter().map(|(key, value)| (key.clone(), unknowns(value))).collect())
            }
            _ => value.clone(),
        }
    }
    unknowns(&parse(text).unwrap())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_keep_every_digit() {
        let value = literal(r#"{"n": 1000000000000000000000000000001}"#);
        assert_eq!(value.get("n").scalar_text(), Some("1000000000000000000000000000001"));
    }

    #[test]
    fn keys_are_sorted_and_the_last_repeat_stays() {
        assert_eq!(literal(r#"{"b": 1, "a\n": 2, "b": 3}"#), literal(r#"{"a\n": 2, "b": 3}"#));
    }

    #[test]
    fn deep_nesting_is_cut_off() {
        let value = parse(&("[".repeat(50_000) + &"]".repeat(50_000))).unwrap();
        assert!(value.any(&|value| value.kind == Kind::Hidden));
    }
}
