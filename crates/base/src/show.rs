//! Text for people. All of the user's text passes through here on its way to a report, and comes out with no control
//! or invisible character in it.

use std::fmt::Write;

pub const SENSITIVE: &str = "(sensitive)";
/// For what nothing calls a secret, but that looks random.
pub const HIDDEN: &str = "(hidden)";
pub const ANOTHER_SENSITIVE: &str = "(another sensitive value)";
pub const ANOTHER_HIDDEN: &str = "(another hidden value)";

/// A withheld part of a string is a hole: its secret's number, or a placeholder for a random text, between these
/// two. They are Unicode noncharacters, which text from outside has no reason to hold.
pub const HOLE_OPEN: char = '\u{fdd0}';
pub const HOLE_CLOSE: char = '\u{fdd1}';

pub fn is_identifier(text: &str) -> bool {
    text.starts_with(|c: char| c.is_ascii_alphabetic() || c == '_')
        && text.chars().all(|c| c.is_ascii_alphanumeric() || c == '_' || c == '-')
}

/// Characters that print as nothing, pass for a space, or steer the text around them.
pub fn is_invisible(c: char) -> bool {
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
pub fn visible(text: &str) -> String {
    escape(text, false, usize::MAX)
}

/// `text` where it takes the place of other withheld text. Its holes then do not read as the old ones do.
pub fn as_new(text: &str) -> String {
    fill_holes(text, |hole| {
        if name_of_hole(hole) == SENSITIVE { ANOTHER_SENSITIVE } else { ANOTHER_HIDDEN }.into()
    })
}

/// `text` with `fill` called on what each of its holes holds, which is equal where the withheld texts are.
pub fn fill_holes(text: &str, mut fill: impl FnMut(&str) -> String) -> String {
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
pub fn is_hidden(text: &str) -> bool {
    let hole = text.strip_prefix(HOLE_OPEN).map(split_hole);
    hole.is_some_and(|(hole, rest)| rest.is_empty() && name_of_hole(hole) == HIDDEN)
}

pub fn quoted(text: &str) -> String {
    format!("\"{}\"", in_quotes(text))
}

/// `text` as it is written between quotes.
pub fn in_quotes(text: &str) -> String {
    escape(text, true, usize::MAX)
}

/// A string literal that HCL reads back as `text`, with no template in it.
pub fn hcl_string(text: &str) -> String {
    quoted(text).replace("${", "$${").replace("%{", "%%{")
}

/// It stops after `limit` characters of `text`, of which a hole counts as one.
pub fn escape(text: &str, in_quotes: bool, limit: usize) -> String {
    let start = head(text, limit);
    if start.bytes().all(|byte| matches!(byte, b' '..=b'~') && !(in_quotes && matches!(byte, b'"' | b'\\'))) {
        return start.to_owned();
    }
    let mut out = String::with_capacity(start.len());
    let mut chars = text.chars();
    for _ in 0..limit {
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

/// The first `limit` characters of `text`.
pub fn head(text: &str, limit: usize) -> &str {
    text.char_indices().take_while(|_| text.len() > limit).nth(limit).map_or(text, |(end, _)| &text[..end])
}

/// `text`, or its start and an ellipsis.
pub fn cut(text: &str, limit: usize) -> String {
    let start = head(text, limit);
    if start.len() == text.len() { text.to_owned() } else { format!("{start}…") }
}

pub fn key(key: &str) -> String {
    if is_identifier(key) { key.to_owned() } else { quoted(key) }
}
