//! Our own words inside the user's values and code, which hiding a text must not rewrite.

use std::ops::Range;

use whyplan_base::show;

use super::personal;

pub(super) const PHRASES: [&str; 9] = [
    show::SENSITIVE,
    "(known after apply)",
    "(not shown)",
    "(not evaluated)",
    "(absent)",
    show::HIDDEN,
    show::ANOTHER_SENSITIVE,
    show::ANOTHER_HIDDEN,
    "(a string, as printed below)",
];

/// The words of Terraform's commands and language that fixes and quoted lines are written with.
const KEYWORDS: &str = "terraform tofu apply plan state import replace refresh untaint lifecycle \
                        ignore_changes create_before_destroy replace_triggered_by depends_on for_each count \
                        moved removed destroy resource module variable output local var data true false null";

/// Whether `found`, a stretch of `text`, is inside a phrase of ours or a stand-in, or is a part of a keyword.
pub(super) fn covers(text: &str, found: &Range<usize>) -> bool {
    let is_inside = |start: usize, length: usize| start <= found.start && found.end <= start + length;
    let around = |open: char| text[..text.ceil_char_boundary(found.start + 1)].rfind(open);
    let is_in_phrase = around('(').is_some_and(|start| {
        PHRASES.iter().any(|phrase| text[start..].starts_with(phrase) && is_inside(start, phrase.len()))
    });
    let is_in_stand_in = around('<').is_some_and(|start| {
        personal::stand_in_at(&text[start..]).is_some_and(|(length, ..)| is_inside(start, length))
    });
    is_description(text) || is_in_phrase || is_in_stand_in || is_part_of_keyword(text, found)
}

/// Such as "(3 elements)", in the place of a value.
pub(super) fn is_description(text: &str) -> bool {
    let inside = text.strip_prefix('(').and_then(|rest| rest.strip_suffix(')')).unwrap_or_default();
    let noun = inside.trim_start_matches(|c: char| c.is_ascii_digit()).trim_end_matches('s');
    [" element", " line", "a long string"].contains(&noun)
}

/// A word in a string is the user's, whatever it spells.
fn is_part_of_keyword(text: &str, found: &Range<usize>) -> bool {
    let is_word = |c: char| c.is_alphanumeric() || c == '_';
    let start = text[..found.start].trim_end_matches(is_word).len();
    let end = text.len() - text[found.end..].trim_start_matches(is_word).len();
    let is_quoted = text[..start].matches('"').count() % 2 == 1;
    !is_quoted
        && (start..end) != *found
        && KEYWORDS.split_whitespace().any(|keyword| keyword == &text[start..end])
}
