//! JSON text to a [`Value`], and back.
//!
//! serde_json splits each collection into the texts of its entries. That way a number keeps every digit.

use std::fmt;
use std::sync::Arc;

use serde::Deserializer;
use serde::de::{MapAccess, Visitor};
use serde_json::value::RawValue;

use super::{Kind, MAX_DEPTH, Number, Value, shared_keys};

/// `None` unless `text` is one JSON document, nested no deeper than we read.
pub fn parse(text: &str) -> Option<Value> {
    let text = text.trim_matches([' ', '\t', '\r', '\n']);
    // A collection is checked as it is split.
    let checked =
        if text.starts_with(['[', '{']) { text } else { serde_json::from_str::<&RawValue>(text).ok()?.get() };
    value(checked, 0)
}

fn value(json: &str, depth: usize) -> Option<Value> {
    Some(match json.as_bytes().first()? {
        b'[' | b'{' if depth == MAX_DEPTH => return None,
        b'[' => {
            let elements: Vec<&RawValue> = serde_json::from_str(json).ok()?;
            Value::sequence(
                elements.iter().map(|element| value(element.get(), depth + 1)).collect::<Option<_>>()?,
            )
        }
        b'{' => {
            let member = |(key, json)| Some((unquoted(key, shared_keys::shared), value(json, depth + 1)?));
            Value::mapping(members(json)?.into_iter().map(member).collect::<Option<_>>()?)
        }
        b'"' => Kind::String(unquoted(json, |text| text.into())).into(),
        b'n' => Kind::Null.into(),
        b't' | b'f' => Kind::Bool(json == "true").into(),
        _ => Number::parse(json).map_or_else(Value::hidden, |number| Kind::Number(number).into()),
    })
}

/// A string with half a surrogate pair has no Unicode form, and keeps its escapes.
fn unquoted(literal: &str, store: fn(&str) -> Arc<str>) -> Arc<str> {
    let inner = &literal[1..literal.len() - 1];
    let unescaped = if inner.contains('\\') { serde_json::from_str::<String>(literal).ok() } else { None };
    store(unescaped.as_deref().unwrap_or(inner))
}

/// The keys and values of an object as slices of its text, in order and with repeats. Empty for anything else.
pub fn raw_members(json: &str) -> Vec<(&str, &str)> {
    members(json).unwrap_or_default()
}

fn members(json: &str) -> Option<Vec<(&str, &str)>> {
    struct Members;

    impl<'de> Visitor<'de> for Members {
        type Value = Vec<(&'de str, &'de str)>;

        fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
            f.write_str("an object")
        }

        fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Self::Value, A::Error> {
            let mut members = Vec::new();
            while let Some((key, value)) = map.next_entry::<&RawValue, &RawValue>()? {
                members.push((key.get(), value.get()));
            }
            Ok(members)
        }
    }

    let mut reader = serde_json::Deserializer::from_str(json);
    let members = reader.deserialize_map(Members).ok()?;
    reader.end().ok().map(|()| members)
}

/// Whether the document that `json` starts with gets too deep before it ends. serde_json has no limit for what it
/// only passes over.
pub fn is_too_deep(json: &str) -> bool {
    if json.len() <= MAX_DEPTH || memchr::memchr2_iter(b'[', b'{', json.as_bytes()).nth(MAX_DEPTH).is_none() {
        return false;
    }
    let (mut bytes, mut depth) = (json.bytes(), 0_usize);
    while let Some(byte) = bytes.next() {
        match byte {
            b'[' | b'{' if depth == MAX_DEPTH => return true,
            b'[' | b'{' => depth += 1,
            b']' | b'}' if depth <= 1 => break,
            b']' | b'}' => depth -= 1,
            b'"' => {
                while bytes.find(|byte| matches!(byte, b'"' | b'\\')) == Some(b'\\') {
                    bytes.next();
                }
            }
            _ => {}
        }
    }
    false
}

/// `value` as compact JSON. What has no JSON form is written as an ellipsis.
pub fn write(value: &Value) -> String {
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

/// Shorthand for tests, in which the string `"?"` is an unknown.
pub fn literal(text: &str) -> Value {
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
    unknowns(&parse(text).unwrap_or_else(Value::hidden))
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
        assert_eq!([MAX_DEPTH, MAX_DEPTH + 1].map(|depth| is_too_deep(&nested(depth))), [false, true]);
    }

    #[test]
    fn half_a_surrogate_pair_keeps_its_escape() {
        assert_eq!(literal(r#"["a\ud800"]"#).elements()[0].as_str(), Some(r"a\ud800"));
    }

    #[test]
    fn text_that_is_not_one_document_is_refused() {
        for text in ["", "nothing", "1 2", "[1] 2", "{} {}", "{\"a\": 1", "\"open", "01"] {
            assert_eq!(parse(text), None, "{text}");
        }
    }
}
