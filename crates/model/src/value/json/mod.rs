//! JSON text to a [`Value`], and back.
//!
//! With serde_json in place of this parser, the page takes 2,684 ms and not 2,280 to explain 10,000 resources. That is
//! a gain of 15%, which is the least that justifies a parser of our own. `docs/figures.md` has the method.

mod cursor;
mod keys;
mod tree;
mod typed;

use cursor::Cursor;
pub use cursor::Fault;
pub use tree::Parser;
pub use typed::{Raw, read_start};

use super::{Kind, Value};

/// `None` unless `text` is one JSON document, nested no deeper than we read.
pub fn parse(text: &str) -> Option<Value> {
    Parser::default().parse(text)
}

/// Whether it gets too deep before it ends or breaks.
pub fn is_too_deep(json: &str) -> bool {
    Cursor::new(json).value() == Err(Fault::TooDeep)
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

/// The keys and values of an object as slices of its text, in order and with repeats. Empty for anything else.
pub fn raw_members<'a>(json: &'a str) -> Vec<(&'a str, &'a str)> {
    let read = |mut cursor: Cursor<'a>| {
        let (mut members, mut has_next) = (Vec::new(), cursor.peek() == b'{' && cursor.open(b'}')?);
        while has_next {
            let (key, _) = cursor.string()?;
            cursor.expect(b':')?;
            members.push((key, cursor.value()?));
            has_next = cursor.advance(b'}')?;
        }
        if cursor.is_at_end() { Ok(members) } else { Err(Fault::Syntax) }
    };
    read(Cursor::new(json)).unwrap_or_default()
}

/// A string with half a surrogate pair has no Unicode form, and keeps its escapes.
fn unquote(literal: &str) -> String {
    let inner = &literal[1..literal.len() - 1];
    // Most often these are the quotes of an instance key.
    let mut bytes = inner.as_bytes().to_vec();
    if memchr::memchr_iter(b'\\', &bytes).all(|at| bytes.get(at + 1) == Some(&b'"')) {
        bytes.retain(|byte| *byte != b'\\');
        return String::from_utf8(bytes).unwrap_or_default();
    }
    serde_json::from_str(literal).unwrap_or_else(|_| inner.into())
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
    use crate::value::MAX_DEPTH;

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
