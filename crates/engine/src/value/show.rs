//! Values as text for people. All of the user's text passes through here on its way to a report,
//! and comes out with no control or invisible character in it.

use std::fmt::Write;

use super::{Kind, Value};

pub(crate) const SENSITIVE: &str = "(sensitive)";
/// For what nothing calls a secret, but that looks random.
pub(crate) const HIDDEN: &str = "(hidden)";
pub(crate) const ANOTHER_SENSITIVE: &str = "(another sensitive value)";
pub(crate) const ANOTHER_HIDDEN: &str = "(another hidden value)";

/// A withheld part of a string is a hole: its secret's number, or a placeholder for a random text, between these
/// two. They are Unicode noncharacters, which text from outside has no reason to hold.
pub(crate) const HOLE_OPEN: char = '\u{fdd0}';
pub(crate) const HOLE_CLOSE: char = '\u{fdd1}';

pub(crate) fn is_identifier(text: &str) -> bool {
    text.starts_with(|c: char| c.is_ascii_alphabetic() || c == '_')
        && text.chars().all(|c| c.is_ascii_alphanumeric() || c == '_' || c == '-')
}

/// Characters that print as nothing, pass for a space, or steer the text around them.
pub(crate) fn is_invisible(c: char) -> bool {
    if c.is_ascii() { c.is_ascii_control() } else { is_invisible_beyond_ascii(c) }
}

fn is_invisible_beyond_ascii(c: char) -> bool {
    c.is_control()
        || c.is_whitespace()
        || matches!(c,
            '\u{ad}' | '\u{34f}' | '\u{61c}' | '\u{115f}' | '\u{1160}' | '\u{180e}' | '\u{200b}'..='\u{200f}'
            | '\u{202a}'..='\u{202e}' | '\u{2060}'..='\u{206f}' | '\u{2800}' | '\u{3164}' | '\u{fdd0}'..='\u{fdef}'
            | '\u{feff}' | '\u{ffa0}' | '\u{fff9}'..='\u{fffb}' | '\u{e0000}'..='\u{e007f}')
}

/// `text` with its invisible characters written as escapes, and its withheld parts named.
pub(crate) fn visible(text: &str) -> String {
    escape(text, false, usize::MAX)
}

/// `text` where it takes the place of other withheld text. Its holes then do not read as the old ones do.
pub(crate) fn as_new(text: &str) -> String {
    fill_holes(text, |hole| {
        if name_of_hole(hole) == SENSITIVE { ANOTHER_SENSITIVE } else { ANOTHER_HIDDEN }.into()
    })
}

/// `text` with `fill` called on what each of its holes holds, which is equal where the withheld texts are.
pub(crate) fn fill_holes(text: &str, mut fill: impl FnMut(&str) -> String) -> String {
    let mut parts = text.split(HOLE_OPEN);
    let mut out = parts.next().unwrap_or_default().to_owned();
    for (hole, rest) in parts.map(split_hole) {
        out.extend([&fill(hole), rest]);
    }
    out
}

/// What a hole holds and what follows it, given the text after its start. Its end may have been cut off.
fn split_hole(text: &str) -> (&str, &str) {
    let rest = text.trim_start_matches(|c: char| c.is_ascii_alphanumeric() || "+/=-".contains(c));
    (&text[..text.len() - rest.len()], rest.strip_prefix(HOLE_CLOSE).unwrap_or(rest))
}

fn name_of_hole(hole: &str) -> &'static str {
    if hole.bytes().all(|byte| byte.is_ascii_digit()) { SENSITIVE } else { HIDDEN }
}

/// Whether `text` is all one hole, for a text that only looks random.
pub(crate) fn is_hidden(text: &str) -> bool {
    let hole = text.strip_prefix(HOLE_OPEN).map(split_hole);
    hole.is_some_and(|(hole, rest)| rest.is_empty() && name_of_hole(hole) == HIDDEN)
}

pub(crate) fn quoted(text: &str) -> String {
    format!("\"{}\"", in_quotes(text))
}

/// `text` as it is written between quotes.
pub(crate) fn in_quotes(text: &str) -> String {
    escape(text, true, usize::MAX)
}

/// A string literal that HCL reads back as `text`, with no template in it.
pub(crate) fn hcl_string(text: &str) -> String {
    quoted(text).replace("${", "$${").replace("%{", "%%{")
}

/// It stops after `most` characters of `text`, of which a hole counts as one.
fn escape(text: &str, in_quotes: bool, most: usize) -> String {
    let start = head(text, most);
    if start.bytes().all(|byte| matches!(byte, b' '..=b'~') && !(in_quotes && matches!(byte, b'"' | b'\\'))) {
        return start.to_owned();
    }
    let mut out = String::with_capacity(start.len());
    let mut chars = text.chars();
    for _ in 0..most {
        let Some(c) = chars.next() else { break };
        match c {
            HOLE_OPEN => {
                let (hole, rest) = split_hole(chars.as_str());
                out.push_str(name_of_hole(hole));
                chars = rest.chars();
            }
            '\n' => out.push_str("\\n"),
            '\r' => out.push_str("\\r"),
            '\t' => out.push_str("\\t"),
            '"' | '\\' if in_quotes => out.extend(['\\', c]),
            _ if is_invisible(c) && c > '\u{ffff}' => _ = write!(out, "\\U{:08x}", u32::from(c)),
            _ if is_invisible(c) => _ = write!(out, "\\u{:04x}", u32::from(c)),
            _ => out.push(c),
        }
    }
    out
}

/// The first `most` characters of `text`.
pub(crate) fn head(text: &str, most: usize) -> &str {
    text.char_indices().take_while(|_| text.len() > most).nth(most).map_or(text, |(end, _)| &text[..end])
}

/// `text`, or its start and an ellipsis.
pub(crate) fn cut(text: &str, most: usize) -> String {
    let start = head(text, most);
    if start.len() == text.len() { text.to_owned() } else { format!("{start}…") }
}

pub(crate) fn key(key: &str) -> String {
    if is_identifier(key) { key.to_owned() } else { quoted(key) }
}

/// The value on one line, cut after `most` characters.
pub(crate) fn line(value: &Value, most: usize) -> String {
    let mut out = String::new();
    write_line(value, most, &mut out);
    cut(&out, most)
}

/// An object on one line, without its blank members.
pub(crate) fn gist(value: &Value, most: usize) -> String {
    if !value.is_mapping() {
        return line(value, most);
    }
    let members = value.members().iter().filter(|(_, member)| !member.is_blank());
    line(&Value::mapping(members.cloned().collect()), most)
}

fn write_line(value: &Value, most: usize, out: &mut String) {
    let is_full = |out: &String| out.len() > most.saturating_mul(char::MAX.len_utf8());
    match &value.kind {
        Kind::Absent => out.push_str("(absent)"),
        Kind::Null => out.push_str("null"),
        Kind::Unknown => out.push_str("(known after apply)"),
        Kind::Hidden(_) => out.push_str("(not shown)"),
        Kind::Secret(_) => out.push_str(SENSITIVE),
        Kind::Bool(flag) => out.push_str(if *flag { "true" } else { "false" }),
        Kind::Number(number) => out.push_str(number.text()),
        Kind::String(text) if is_hidden(text) => out.push_str(HIDDEN),
        Kind::String(text) => out.extend(["\"", &escape(text, true, most.saturating_mul(2)), "\""]),
        Kind::Sequence(elements) => {
            out.push('[');
            for (at, element) in elements.iter().enumerate() {
                if is_full(out) {
                    break;
                }
                out.push_str(if at == 0 { "" } else { ", " });
                write_line(element, most, out);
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
                write_line(member, most, out);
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
