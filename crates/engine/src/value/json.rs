//! JSON text to a [`Value`].
//!
//! Each level is split into raw slices first, which keeps the text of every number.

use std::fmt;
use std::sync::Arc;

use serde::de::{Deserialize, Deserializer, MapAccess, Visitor};
use serde_json::value::RawValue;

use super::{Kind, MAX_DEPTH, Member, Number, Value};

/// `None` unless `text` is one JSON document, nested no deeper than we read.
pub(crate) fn parse(text: &str) -> Option<Value> {
    let raw = serde_json::from_str::<&RawValue>(text).ok()?;
    (!is_too_deep(text)).then(|| from_checked(raw.get()))
}

pub(crate) fn is_too_deep(json: &str) -> bool {
    let (mut rest, mut depth) = (json.as_bytes(), 0_usize);
    while let [byte, tail @ ..] = rest {
        rest = tail;
        match byte {
            b'[' | b'{' if depth == MAX_DEPTH => return true,
            b'[' | b'{' => depth += 1,
            b']' | b'}' => depth = depth.saturating_sub(1),
            b'"' => rest = after_string(rest),
            _ => {}
        }
    }
    false
}

fn after_string(mut rest: &[u8]) -> &[u8] {
    loop {
        rest = match rest {
            [] => return rest,
            [b'"', tail @ ..] => return tail,
            [b'\\', _, tail @ ..] | [_, tail @ ..] => tail,
        }
    }
}

/// `value` as compact JSON. What has no JSON form is written as an ellipsis.
pub(crate) fn write(value: &Value) -> String {
    let string = |text: &str| serde_json::to_string(text).unwrap_or_default();
    match &value.kind {
        Kind::Absent | Kind::Null => "null".into(),
        Kind::Bool(flag) => flag.to_string(),
        Kind::Number(number) => number.text().into(),
        Kind::String(text) => string(text),
        Kind::Sequence(elements) => format!("[{}]", elements.iter().map(write).collect::<Vec<_>>().join(",")),
        Kind::Mapping(members) => {
            let members = members.iter().map(|(key, member)| format!("{}:{}", string(key), write(member)));
            format!("{{{}}}", members.collect::<Vec<_>>().join(","))
        }
        Kind::Unknown | Kind::Hidden(_) | Kind::Secret(_) => string("…"),
    }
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
    converted.unwrap_or_else(Value::hidden)
}

/// The keys and values of an object as slices of its text, in order and with repeats.
pub(crate) fn raw_members(json: &str) -> Vec<(&str, &str)> {
    let members = serde_json::from_str(json).map_or(Vec::new(), |RawMembers(raw)| raw);
    members.into_iter().map(|(key, value)| (key.get(), value.get())).collect()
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
    fn nesting_has_a_limit_that_strings_do_not_count_for() {
        let nested = |depth| format!(r#"{}"[\"["{}"#, "[".repeat(depth), "]".repeat(depth));
        assert_eq!(parse(&nested(MAX_DEPTH)).map(|value| write(&value)), Some(nested(MAX_DEPTH)));
        assert_eq!(parse(&nested(MAX_DEPTH + 1)), None);
    }
}
