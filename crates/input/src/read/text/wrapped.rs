//! Joins a line that a terminal or a mail program wrapped.

use std::borrow::Cow;

use super::token::{self, Marker};
use super::{Line, landmark};

/// A string that is still open after this many lines was cut short, and not wrapped.
const MAX_PIECES: usize = 64;
/// The phrases inside which a line may break.
const PHRASES: &[&str] = &[
    "(known after apply)",
    "(sensitive value)",
    "# forces replacement",
    "(forces new resource)",
    "(attribute changed)",
    "<computed>",
];

/// The first of `lines` with the pieces that go on from it, and how many lines that took.
pub(super) fn joined<'a>(lines: &'a [Line]) -> (Cow<'a, str>, usize) {
    let (mut text, mut count) = (Cow::Borrowed(&*lines[0].text), 1);
    let (mut is_open, mut closed) = (flips_quote(&text), (text.len(), 1));
    while let Some(next) = lines.get(count).map(|line| &*line.text)
        && count < MAX_PIECES
    {
        let trimmed = next.trim();
        let leads = ["->", "=>", "# forces", "(forces new"].iter().any(|start| trimmed.starts_with(start));
        if trimmed.is_empty() || !(leads || ((is_open || dangles(&text)) && !stands_alone(next))) {
            break;
        }
        let is_split_arrow = text.ends_with(['-', '=']) && next.starts_with('>');
        text.to_mut()
            .extend([if is_open || is_split_arrow { "" } else { " " }, if is_open { next } else { trimmed }]);
        is_open ^= flips_quote(next);
        count += 1;
        closed = if is_open { closed } else { (text.len(), count) };
    }
    if count > closed.1 {
        text.to_mut().truncate(closed.0);
    }
    (text, closed.1)
}

fn flips_quote(text: &str) -> bool {
    let mut is_escaped = false;
    let is_quote = |c: &char| {
        let counts = *c == '"' && !is_escaped;
        is_escaped = *c == '\\' && !is_escaped;
        counts
    };
    text.chars().filter(is_quote).count() % 2 == 1
}

fn dangles(text: &str) -> bool {
    let text = text.trim_end();
    let tail = text.rfind(['(', '#', '<']).map_or("", |at| &text[at..]);
    let is_begun =
        |phrase: &&str| !tail.is_empty() && token::after(phrase, tail).is_some_and(|rest| !rest.is_empty());
    ["->", "=>", " =", " -"].iter().any(|end| text.ends_with(end))
        || (PHRASES.iter().any(is_begun) && !text.ends_with("jsonencode("))
}

/// Whether a line makes sense without the one before it.
fn stands_alone(line: &str) -> bool {
    let (marker, rest) = token::marker(line);
    let is_marked =
        marker != Marker::None && line.trim_start().get(1..2) == Some(" ") && !rest.starts_with('(');
    let is_named = token::name(rest).is_some_and(|(_, rest)| rest.starts_with("= ") || rest == "{");
    let is_indented = line.starts_with("    ");
    is_marked
        || is_named
        || is_indented && rest.contains(": ")
        || matches!(rest, "}" | "]" | "}," | "]," | ")")
        || rest.starts_with("# (")
        || landmark::ends_body(line)
}
