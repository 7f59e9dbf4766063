//! Takes the values that an explanation does not need out of a quoted line of the configuration.
//!
//! ```text
//! env = { LEVEL = "debug", OTHER = "x${var.a}" }  ─►  env = { LEVEL = "debug", OTHER = "…${var.a}" }
//! ```
//!
//! References, functions and keys stay, as they say where a value comes from.

use whyplan_model::config::syntax::Span;
use whyplan_model::config::{Literal, Place};

const ELIDED: &str = "…";
/// Counts, indices and ports are no longer.
const MAX_NUMBER_LENGTH: usize = 5;

/// The edits to `literal`, which is at `place`. What `shown` holds stays, as the reader sees it anyway.
pub(super) fn edits(place: &Place, literal: &Literal, shown: &str) -> Vec<(Span, String)> {
    let source = &place.source;
    let (Some(before), Some(text)) =
        (source.text.get(..literal.span.start), source.text.get(literal.span.clone()))
    else {
        return Vec::new();
    };
    let is_short_number = text.len() <= MAX_NUMBER_LENGTH && text.parse::<f64>().is_ok();
    if literal.names.is_empty() || is_short_number || names_something(before) {
        return Vec::new();
    }
    let is_needless = |stretch: &Span| {
        let text = source.text[stretch.clone()].trim();
        text.contains(char::is_alphanumeric) && !shown.contains(text)
    };
    let stretches = stretches(place, contents(text, &literal.span));
    stretches.into_iter().filter(is_needless).map(|stretch| (stretch, ELIDED.into())).collect()
}

/// Whether a literal that comes after `before` is an index, or the path that a function such as `file` reads.
fn names_something(before: &str) -> bool {
    let is_word = |c: char| c.is_alphanumeric() || c == '_';
    if let Some(indexed) = before.strip_suffix('[') {
        return indexed.ends_with(|c: char| is_word(c) || c == ']');
    }
    let function = before.trim_end().strip_suffix('(').and_then(|call| call.rsplit(|c| !is_word(c)).next());
    function.is_some_and(|function| function.contains("file"))
}

/// `span` without the quotes or the first and last line of a heredoc. `text` is what it holds.
fn contents(text: &str, span: &Span) -> Span {
    let lines = text.find('\n').zip(text.trim_end().rfind('\n'));
    match lines {
        Some((first, last)) if text.starts_with("<<") && first < last => {
            span.start + first + 1..span.start + last
        }
        _ if text.len() > 1 && text.starts_with('"') && text.ends_with('"') => span.start + 1..span.end - 1,
        _ => span.clone(),
    }
}

/// The text around the interpolations of a template. Strings inside those are literals of their own, except in the
/// JSON syntax, where an interpolation with a string in it therefore counts as text.
fn stretches(place: &Place, contents: Span) -> Vec<Span> {
    let (text, is_json) = (&place.source.text, place.source.name.ends_with(".json"));
    let (mut found, mut start, mut at) = (Vec::new(), contents.start, contents.start);
    while let Some(open) = text[at..contents.end].find("${").map(|offset| at + offset) {
        at = open + "${".len();
        let Some(end) = closing_brace(place, at..contents.end) else { break };
        if text[..open].ends_with('$') || (is_json && text[at..end].contains('"')) {
            continue;
        }
        found.push(start..open);
        (start, at) = (end + 1, end + 1);
    }
    found.push(start..contents.end);
    found
}

fn closing_brace(place: &Place, span: Span) -> Option<usize> {
    let (mut literals, mut skipped_to) = (place.source.literals_in(&span).iter().peekable(), 0);
    let mut depth = 0_usize;
    for at in span.clone() {
        while let Some(literal) = literals.next_if(|literal| literal.span.start <= at) {
            skipped_to = skipped_to.max(literal.span.end);
        }
        match place.source.text.as_bytes()[at] {
            _ if at < skipped_to => {}
            b'{' => depth += 1,
            b'}' if depth == 0 => return Some(at),
            b'}' => depth -= 1,
            _ => {}
        }
    }
    None
}
