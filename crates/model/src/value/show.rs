//! Values as text for people, beside the functions that do the same for plain text.

use std::fmt::Write;

pub use whyplan_base::show::*;

use super::{Kind, Value};

/// The value on one line, cut after `limit` characters.
pub fn line(value: &Value, limit: usize) -> String {
    let mut out = String::new();
    write_line(value, limit, &mut out);
    cut(&out, limit)
}

/// An object on one line, without its blank members.
pub fn gist(value: &Value, limit: usize) -> String {
    if !value.is_mapping() {
        return line(value, limit);
    }
    let members = value.members().iter().filter(|(_, member)| !member.is_blank());
    line(&Value::mapping(members.cloned().collect()), limit)
}

fn write_line(value: &Value, limit: usize, out: &mut String) {
    let is_full = |out: &String| out.len() > limit.saturating_mul(char::MAX.len_utf8());
    match &value.kind {
        Kind::Absent => out.push_str("(absent)"),
        Kind::Null => out.push_str("null"),
        Kind::Unknown => out.push_str("(known after apply)"),
        Kind::Hidden(_) => out.push_str("(not shown)"),
        Kind::Secret(_) => out.push_str(SENSITIVE),
        Kind::Bool(flag) => out.push_str(if *flag { "true" } else { "false" }),
        Kind::Number(number) => out.push_str(number.text()),
        Kind::String(text) if is_hidden(text) => out.push_str(HIDDEN),
        Kind::String(text) => out.extend(["\"", &escape(text, true, limit.saturating_mul(2)), "\""]),
        Kind::Sequence(elements) => {
            out.push('[');
            for (at, element) in elements.iter().enumerate() {
                if is_full(out) {
                    break;
                }
                out.push_str(if at == 0 { "" } else { ", " });
                write_line(element, limit, out);
            }
            out.push(']');
        }
        Kind::Mapping(members) if members.is_empty() => {
            out.push_str(if value.partial { "{ … }" } else { "{}" })
        }
        Kind::Mapping(members) => {
            for (at, (name, member)) in members.iter().enumerate() {
                if is_full(out) {
                    break;
                }
                _ = write!(out, "{}{} = ", if at == 0 { "{ " } else { ", " }, key(name));
                write_line(member, limit, out);
            }
            out.push_str(if value.partial { ", … }" } else { " }" });
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::value::json::literal;

    #[test]
    fn invisible_characters_become_escapes() {
        assert_eq!(visible("a\u{a0}b\u{200b}\r\n\x1b[31m é☕"), r"a\u00a0b\u200b\r\n\u001b[31m é☕");
    }

    #[test]
    fn a_hole_never_shows_its_number() {
        assert_eq!(visible("a=\u{fdd0}12\u{fdd1}34"), "a=(sensitive)34");
        assert_eq!(visible("cut \u{fdd0}1"), "cut (sensitive)");
    }

    #[test]
    fn long_values_are_cut() {
        let value = literal(r#"{"a b": [1, "?"], "c": "x\"y"}"#);
        assert_eq!(line(&value, 80), r#"{ "a b" = [1, (known after apply)], c = "x\"y" }"#);
        assert_eq!(line(&value, 8), r#"{ "a b" …"#);
    }
}
