//! Whether two values from different inputs can be the same.
//!
//! Inputs hide different things, and text loses types, the spelling of JSON and the order of a set. So
//! this is true unless something that both show differs.

use super::{ABSENT, Kind, Value, json};

/// Matching elements in any order is quadratic, and the next level of nesting multiplies that.
const MAX_ELEMENTS: usize = 100;

pub fn fits(a: &Value, b: &Value) -> bool {
    if a == b || a.is_hidden() || b.is_hidden() || (a.is_blank() && b.is_blank()) {
        return true;
    }
    if a.is_mapping() && b.is_mapping() {
        let fits_key = |key: &str| {
            [a, b].iter().any(|side| side.partial && *side.get(key) == ABSENT) || fits(a.get(key), b.get(key))
        };
        let only_in_b = b.members().iter().filter(|(key, _)| *a.get(key) == ABSENT);
        return a.members().iter().chain(only_in_b).all(|(key, _)| fits_key(key));
    }
    if a.is_sequence() && b.is_sequence() {
        return fits_elements(a, b);
    }
    match (a.elements(), b.elements()) {
        // Text prints a single block as it prints a list of one.
        ([only], _) if b.is_mapping() => fits(only, b),
        (_, [only]) if a.is_mapping() => fits(a, only),
        _ => fits_plain(a, b),
    }
}

/// Each shown element of the side that shows fewer must be one of the other side's.
fn fits_elements(a: &Value, b: &Value) -> bool {
    let shown = |side: &Value| side.elements().iter().filter(|element| !element.is_hidden()).count();
    let (few, many) = if shown(a) <= shown(b) { (a, b) } else { (b, a) };
    let has_more = |side: &Value| side.partial || shown(side) < side.elements().len();
    if many.elements().len() > MAX_ELEMENTS || has_more(many) {
        return has_more(a) || has_more(b);
    }
    let is_there = |element: &Value| many.elements().iter().any(|other| fits(element, other));
    (has_more(few) || few.elements().len() == many.elements().len()) && few.elements().iter().all(is_there)
}

fn fits_plain(a: &Value, b: &Value) -> bool {
    let text = |value: &Value| {
        value
            .scalar_text()
            .map(str::to_owned)
            .or_else(|| matches!(value.kind, Kind::Bool(true)).then(|| "true".into()))
    };
    let Some((x, y)) = text(a).zip(text(b)) else {
        return [(a, b), (b, a)]
            .iter()
            .any(|(one, other)| one.is_empty() && matches!(other.as_str(), Some("false" | "0")));
    };
    if !a.partial && !b.partial {
        return x == y;
    }
    match json::parse(&x).zip(json::parse(&y)).filter(|(x, _)| x.is_collection()) {
        Some((x, y)) => fits(&reprinted(&x, a.partial), &reprinted(&y, b.partial)),
        None => x.split_whitespace().eq(y.split_whitespace()),
    }
}

/// JSON that was read from text may lack members anywhere, and has an ellipsis for a hidden element.
fn reprinted(value: &Value, is_partial: bool) -> Value {
    match value.as_str() {
        _ if !is_partial => value.clone(),
        Some("…") => Value::hidden(),
        _ => Value { partial: true, ..value.map_children(|_, child| reprinted(child, true)) },
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::value::json::literal;

    #[test]
    fn what_one_side_hides_cannot_differ() {
        let whole = literal(r#"{"a": "1", "b": 2, "c": ["x", "y"]}"#);
        let part = |text| Value { partial: true, ..literal(text) };
        assert!(fits(&whole, &part(r#"{"a": 1, "c": ["y", "x"]}"#)));
        assert!(!fits(&whole, &part(r#"{"a": 2}"#)));
        assert!(!fits(&whole, &part(r#"{"c": ["x"]}"#)));
        assert!(!fits(&whole, &literal(r#"{"a": 1, "c": ["y", "x"]}"#)));
    }
}
