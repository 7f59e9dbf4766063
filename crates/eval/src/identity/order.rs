//! The order in which Terraform's type system, cty, writes a set of objects.
//!
//! Elements are sorted by a serialisation of their members: `<443;"b";>` comes before `<80;"a";>`.
//! So an array out of that order is certainly not a set. An array in that order may be either.

use whyplan_base::StableSort;
use whyplan_model::value::{Kind, Value, show};

/// cty rounds longer numbers, which we do not imitate.
const EXACT_DIGITS: usize = 10;

/// JSON does not say which mappings are maps and which are objects, and the two serialise differently.
#[derive(Clone, Copy)]
enum Reading {
    AllObjects,
    MapsInside,
    AllMaps,
}

/// Whether `elements`, all mappings, cannot be how Terraform writes a set.
pub fn rules_out_set(elements: &[Value]) -> bool {
    let is_opaque = |value: &Value| match &value.kind {
        Kind::Secret(_) | Kind::Hidden(_) => true,
        Kind::String(text) => text.contains(show::HOLE_OPEN),
        Kind::Number(number) => number.text().len() > EXACT_DIGITS,
        _ => false,
    };
    let comparable: Vec<&Value> = elements.iter().filter(|e| e.is_mapping() && !e.any(&is_opaque)).collect();
    let fits = |reading: Reading| {
        let keys: Vec<String> = comparable.iter().map(|element| serialised(element, reading)).collect();
        // Elements that hold an unknown never merge, so they alone may repeat.
        (1..keys.len())
            .all(|at| keys[at - 1] < keys[at] || (keys[at - 1] == keys[at] && comparable[at].has_unknown()))
    };
    comparable.len() > 1
        && ![Reading::MapsInside, Reading::AllObjects, Reading::AllMaps].into_iter().any(fits)
}

/// The place of each element in the order that Terraform writes a set in.
pub fn places(elements: &[Value]) -> Vec<usize> {
    let key = |element: &Value| {
        let number = if let Kind::Number(number) = &element.kind { Some(number.clone()) } else { None };
        let text = element.as_str().map_or_else(|| serialised(element, Reading::MapsInside), str::to_owned);
        (element.is_null(), element.is_unknown(), number, text)
    };
    let mut sorted: Vec<usize> = (0..elements.len()).collect();
    sorted.stable_sort_by_key(|&at| key(&elements[at]));
    let mut places = vec![0; elements.len()];
    sorted.into_iter().enumerate().for_each(|(place, at)| places[at] = place);
    places
}

/// A text that differs for different values, to sort by when any fixed order will do.
pub fn sort_key(value: &Value) -> String {
    serialised(value, Reading::AllMaps)
}

fn serialised(value: &Value, reading: Reading) -> String {
    let mut out = String::new();
    write(value, reading, &mut out);
    out
}

fn write(value: &Value, reading: Reading, out: &mut String) {
    match &value.kind {
        Kind::Absent | Kind::Null => out.push('~'),
        Kind::Unknown | Kind::Hidden(_) => out.push('?'),
        Kind::Secret(number) => *out += &format!("!{number}"),
        Kind::Bool(flag) => out.push(if *flag { 'T' } else { 'F' }),
        Kind::Number(number) => out.push_str(number.text()),
        Kind::String(text) => quote(text, out),
        Kind::Sequence(elements) => {
            out.push('[');
            for element in elements.iter() {
                write(element, reading, out);
                out.push(';');
            }
            out.push(']');
        }
        Kind::Mapping(members) => {
            let (is_map, inside) = match reading {
                Reading::AllObjects => (false, Reading::AllObjects),
                Reading::MapsInside => (false, Reading::AllMaps),
                Reading::AllMaps => (true, Reading::AllMaps),
            };
            out.push(if is_map { '{' } else { '<' });
            for (key, member) in members.iter() {
                if is_map {
                    quote(key, out);
                    out.push(':');
                }
                // A sequence of mappings is nested blocks, which are objects again.
                write(member, if member.is_sequence() { reading } else { inside }, out);
                out.push(';');
            }
            out.push(if is_map { '}' } else { '>' });
        }
    }
}

fn quote(text: &str, out: &mut String) {
    if text.bytes().all(|byte| matches!(byte, b' '..=b'~') && !matches!(byte, b'"' | b'\\')) {
        out.extend(["\"", text, "\""]);
    } else {
        *out += &format!("{text:?}");
    }
}

#[cfg(test)]
mod tests {
    use whyplan_model::value::json::literal;

    use super::*;

    fn ruled_out(json: &str) -> bool {
        rules_out_set(literal(json).elements())
    }

    #[test]
    fn terraform_s_own_order_is_accepted() {
        let written =
            r#"[{"p":443,"s":"b"},{"p":80,"s":"a"},{"p":8,"s":""},{"p":8,"s":"?"},{"p":8,"s":null}]"#;
        assert!(!ruled_out(written));
    }

    #[test]
    fn numeric_order_and_repeats_prove_a_list() {
        assert!(ruled_out(r#"[{"p":80},{"p":443}]"#));
        assert!(ruled_out(r#"[{"p":80},{"p":80}]"#));
        assert!(!ruled_out(r#"[{"p":"?"},{"p":"?"}]"#));
    }
}
