//! The parts of one line in a change's body.

use whyplan_model::value::{Kind, Value, json};

/// What people write in place of something that they took out.
const STAND_INS: &[&str] = &[
    "redacted",
    "removed",
    "snip",
    "snipped",
    "masked",
    "omitted",
    "truncated",
    "censored",
    "elided",
    "trimmed",
];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Marker {
    None,
    Add,
    Remove,
    Change,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Bracket {
    Object,
    Array,
    Json,
}

pub(super) enum Token {
    Value(Value),
    /// `(sensitive value)`
    Masked,
    WriteOnly,
    Open(Bracket),
    Heredoc,
}

pub(super) struct Name {
    pub text: String,
    /// A map's keys are quoted, and an object's are not.
    pub is_quoted: bool,
}

/// The marker, and the rest of the line. Atlantis moves it to the first column, and writes `!` for `~`.
pub(super) fn marker(line: &str) -> (Marker, &str) {
    let (mut found, mut rest) = (Marker::None, line.trim());
    // Markdown turns a plus or a dash into a bullet. An arrow still says what happens.
    if let Some(after) =
        rest.strip_prefix("* ").or_else(|| rest.strip_prefix("• ")).filter(|after| after.contains(" -> "))
    {
        (found, rest) = (Marker::Change, after.trim_start());
    }
    loop {
        let (marker, after) = match rest.as_bytes() {
            [b'-', b'/', b'+', b' ', ..] | [b'+', b'/', b'-', b' ', ..] => (Marker::Change, &rest[3..]),
            [b'-', b'0'..=b'9' | b'>' | b'-', ..] => return (found, rest),
            [b'-', ..] => (Marker::Remove, &rest[1..]),
            [b'+', ..] => (Marker::Add, &rest[1..]),
            [b'~' | b'!', ..] => (Marker::Change, &rest[1..]),
            _ => return (found, rest),
        };
        (found, rest) = (marker, after.trim_start());
    }
}

/// A name, bare or in quotes, and what follows it.
pub(super) fn name(text: &str) -> Option<(Name, &str)> {
    if let Some((text, rest)) = quoted(text) {
        return Some((Name { text, is_quoted: true }, rest.trim_start()));
    }
    let rest = text.trim_start_matches(|c: char| c.is_alphanumeric() || "_-*".contains(c));
    let text = text[..text.len() - rest.len()].to_owned();
    (!text.is_empty()).then(|| (Name { text, is_quoted: false }, rest.trim_start()))
}

/// A string as Go quotes it, and what follows it.
pub(super) fn quoted(text: &str) -> Option<(String, &str)> {
    let mut chars = text.strip_prefix('"')?.chars();
    let mut string = String::new();
    loop {
        let c = match chars.next()? {
            '"' => return Some((string, chars.as_str())),
            '\\' => chars.next()?,
            c => {
                string.push(c);
                continue;
            }
        };
        let digits = [('x', 2), ('u', 4), ('U', 8)]
            .into_iter()
            .find_map(|(letter, digits)| (c == letter).then_some(digits));
        let coded = digits
            .and_then(|digits| chars.as_str().get(..digits))
            .and_then(|hex| u32::from_str_radix(hex, 16).ok());
        match (coded.and_then(char::from_u32), "abfnrtv\"\\".find(c)) {
            (Some(coded), _) => {
                string.push(coded);
                chars = chars.as_str()[digits.unwrap_or(0)..].chars();
            }
            (_, Some(at)) => string.push(char::from(b"\x07\x08\x0c\n\r\t\x0b\"\\"[at])),
            _ => string.extend(['\\', c]),
        }
    }
}

/// `text` after `phrase`. Spaces do not count, as a wrapped line gains and loses them.
pub(super) fn after<'a>(text: &'a str, phrase: &str) -> Option<&'a str> {
    phrase.chars().filter(|c| *c != ' ').try_fold(text, |rest, c| rest.trim_start().strip_prefix(c))
}

/// The value that `text` starts with, and what follows it.
pub(super) fn value(text: &str) -> (Token, &str) {
    let ends = |rest: &str| {
        let rest = rest.trim_start().trim_start_matches(',').trim_start();
        rest.is_empty() || ["->", "#", "<-", "<<", "//", "**#"].iter().any(|start| rest.starts_with(start))
    };
    let opens =
        |phrase: &str| after(text, phrase).filter(|rest| ends(rest) && !rest.trim_start().starts_with("->"));
    let heredoc = text
        .strip_prefix("<<")
        .map(|rest| rest.trim_start_matches(['-', '~']))
        .and_then(|rest| rest.strip_prefix("EOT"));
    let phrases = [
        // A narrow window cuts the line short.
        (
            after(text, "(known after apply)")
                .or_else(|| (text.starts_with("(known") && !text.contains(')')).then_some("")),
            Token::Value(Kind::Unknown.into()),
        ),
        (after(text, "(sensitive value)").or_else(|| after(text, "(sensitive)")), Token::Masked),
        (
            after(text, "(write-only attribute)")
                .or_else(|| after(text, "(sensitive, write-only attribute)")),
            Token::WriteOnly,
        ),
        (opens("{"), Token::Open(Bracket::Object)),
        (opens("["), Token::Open(Bracket::Array)),
        (opens("jsonencode("), Token::Open(Bracket::Json)),
        (heredoc, Token::Heredoc),
    ];
    if let Some(found) = phrases.into_iter().find_map(|(rest, token)| Some((token, rest?))) {
        return found;
    }
    if let Some((string, rest)) = quoted(text).filter(|(_, rest)| ends(rest)) {
        return (Token::Value(string_value(&string)), rest);
    }
    let end = [" ->", " # ", " <-", " <<", " //"]
        .iter()
        .filter_map(|stop| text.find(stop))
        .min()
        .unwrap_or(text.len());
    (Token::Value(bare(text[..end].trim().trim_end_matches(','))), &text[end..])
}

/// Whether `text` starts with a word or a reference, and so with no value that Terraform prints.
pub(super) fn is_word(text: &str) -> bool {
    let rest = text.trim_start_matches(|c: char| c.is_alphanumeric() || c == '_');
    let word = &text[..text.len() - rest.len()];
    word.starts_with(char::is_alphabetic) && !matches!(word, "true" | "false" | "null" | "jsonencode")
}

/// A string that was masked says nothing, and two such are not equal.
pub(super) fn string_value(text: &str) -> Value {
    if is_mask(text) { Value::hidden() } else { Value::string(text) }
}

/// What is left when nothing else fits. It was edited by hand, unless it is a number or a keyword.
fn bare(text: &str) -> Value {
    let encoded = text.strip_prefix("jsonencode(").and_then(|rest| rest.strip_suffix(')'));
    match (json::parse(encoded.unwrap_or(text)), encoded) {
        (Some(_), Some(json)) => Value { partial: true, ..Value::string(json) },
        (Some(value), None) => value,
        _ if text.is_empty()
            || text.starts_with(['[', '{', '(', '<'])
            || encoded.is_some()
            || is_mask(text) =>
        {
            Value::hidden()
        }
        _ => string_value(text.trim_matches('"')),
    }
}

pub(super) fn is_mask(text: &str) -> bool {
    let inner = text.trim_matches(['<', '>', '[', ']', '(', ')', '{', '}', '*', '.', '…', ' ', '-', '_']);
    let is_angled =
        text.starts_with('<') && text.ends_with('>') && text.len() < 40 && !inner.contains(['/', '<', '@']);
    let is_filler = |c: char| "*xX.…-".contains(c);
    let is_blotted = (text.len() >= 3 && text.chars().all(is_filler) && !text.starts_with("---"))
        || (inner.is_empty() && (text.contains("...") || text.contains('…')));
    is_angled
        || is_blotted
        || STAND_INS
            .iter()
            .any(|word| inner.eq_ignore_ascii_case(word) && (inner != text || *word == STAND_INS[0]))
}

/// A line that stands for lines which were taken out.
pub(super) fn is_elision(line: &str) -> bool {
    let line = marker(line).1.trim_start_matches(['#', '/', ' ']).trim_end_matches(',');
    let is_remark = line.starts_with(['.', '…', '<', '[', '(']) && !line.contains(['=', '"']);
    let says_so = || {
        line.contains("..")
            || line.contains('…')
            || STAND_INS.iter().any(|word| line.to_lowercase().contains(word))
    };
    (is_remark && says_so()) || matches!(line, "." | "⋮" | ". . ." | "etc" | "etc." | "etc...")
}
