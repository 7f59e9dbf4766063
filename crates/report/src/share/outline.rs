//! A payload as indented text. It walks the JSON itself, so it cannot leave anything out.

use serde_json::Value;
use whyplan_base::StableSort;

use crate::share::link::v1::MARK;

/// These come first, in this order, and the other keys follow by name.
const FIRST: &str = "headline tool providers items of address action path summary cause certainty evidence \
                     findings title topic caption fate reason stored refreshed planned before after \
                     attributes replacement";

pub(super) fn outline(payload: &Value) -> String {
    let mut out = String::new();
    write(payload, 0, &mut out);
    out.trim_start().to_owned()
}

fn write(value: &Value, depth: usize, out: &mut String) {
    let line = |out: &mut String, label: &str| *out += &format!("\n{}{label}", "  ".repeat(depth));
    match value {
        Value::Object(members) => {
            let mut members: Vec<_> = members.iter().collect();
            members.stable_sort_by_key(|(key, _)| {
                FIRST.split_whitespace().position(|first| first == *key).unwrap_or(usize::MAX)
            });
            for (key, member) in members {
                if out.ends_with("•") {
                    *out += &format!(" {key}:")
                } else {
                    line(out, &format!("{key}:"))
                }
                write(member, depth + 1, out);
            }
        }
        Value::Array(elements) if elements.iter().all(is_short) || elements.iter().any(Value::is_number) => {
            elements.iter().for_each(|element| write(element, depth, out));
        }
        Value::Array(elements) => {
            for element in elements {
                line(out, "•");
                write(element, depth + 1, out);
            }
        }
        Value::String(text) if text.contains('\n') => text.lines().for_each(|text| line(out, text)),
        Value::String(text) => *out += &format!(" {}", text.replace(MARK, "")),
        other => *out += &format!(" {other}"),
    }
}

fn is_short(value: &Value) -> bool {
    value.as_str().is_some_and(|text| !text.contains(' '))
}
