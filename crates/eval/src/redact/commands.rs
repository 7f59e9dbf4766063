//! Secrets that a script hands to a command, by the patterns in `forms.txt`.
//!
//! ```text
//! mysql ... -p*                   mysql -h db -u app -pSECRET
//! echo ... ?:* | ... chpasswd     echo 'app:SECRET' | sudo chpasswd
//! ```

use std::ops::Range;
use std::sync::LazyLock;

use whyplan_model::value::show;
use whyplan_model::word_lists;

use super::{assignments, forms, names, span_of};

/// These bound the work for each command.
const MAX_WORDS: usize = 32;
const MAX_COMMAND_LENGTH: usize = 2000;

static PATTERNS: LazyLock<Vec<Vec<&str>>> = LazyLock::new(|| {
    word_lists::lines(forms::FILE, "commands").map(|line| line.split(' ').collect()).collect()
});

/// Each command, with a pattern for its arguments.
pub(super) fn patterns() -> impl Iterator<Item = (&'static str, &'static [&'static str])> {
    PATTERNS.iter().flat_map(|words| words[0].split(',').map(|name| (name, &words[1..])))
}

/// `start` is where the name of the command ends.
pub(super) fn secrets(text: &str, start: usize, pattern: &[&str]) -> Vec<Range<usize>> {
    let mut found = Vec::new();
    if text[start..].starts_with([' ', '\t']) {
        let end = start + show::head(&text[start..], MAX_COMMAND_LENGTH).len();
        find(text, &words(&text.as_bytes()[..end], start), pattern, None, &mut found);
    }
    found.retain(|span| {
        let secret = &text[span.clone()];
        names::could_be_secret_text(secret) && !secret.starts_with('-') && !assignments::is_variable(secret)
    });
    found
}

/// Adds the secret of each way in which `words` start as `pattern` does. `secret` is the one met so far.
fn find(
    text: &str,
    words: &[Range<usize>],
    pattern: &[&str],
    secret: Option<Range<usize>>,
    found: &mut Vec<Range<usize>>,
) {
    match (pattern, words) {
        ([], _) => found.extend(secret),
        (_, []) => {}
        (["...", rest @ ..], [word, others @ ..]) => {
            find(text, words, rest, secret.clone(), found);
            if &text[word.clone()] != "|" {
                find(text, others, pattern, secret, found);
            }
        }
        ([forms, rest @ ..], [word, others @ ..]) => {
            for form in forms.split(',') {
                match form.strip_suffix('*') {
                    Some(lead) if let Some(tail) = after(unquoted(&text[word.clone()]), lead) => {
                        find(text, others, rest, Some(span_of(unquoted(tail), text)), found);
                    }
                    None if form == "?" || form == &text[word.clone()] => {
                        find(text, others, rest, secret.clone(), found);
                    }
                    _ => {}
                }
            }
        }
    }
}

/// What is left of `word` after `lead`, in which `?` is any text up to what follows it.
fn after<'a>(word: &'a str, lead: &str) -> Option<&'a str> {
    match lead.split_once('?') {
        Some((start, end)) => Some(word.strip_prefix(start)?.split_once(end)?.1),
        None => word.strip_prefix(lead),
    }
}

fn unquoted(word: &str) -> &str {
    let inside = |quote: char| word.strip_prefix(quote)?.strip_suffix(quote);
    inside('"').or_else(|| inside('\'')).unwrap_or(word)
}

/// The words from `at` to the end of the command, or of the string that the command stands in. A pipe is a word.
fn words(bytes: &[u8], mut at: usize) -> Vec<Range<usize>> {
    let mut words = Vec::new();
    while words.len() < MAX_WORDS {
        let length = match bytes[at..] {
            [b' ' | b'\t', ..] => {
                at += 1;
                continue;
            }
            [b'\\', b'\n', ..] => {
                at += 2;
                continue;
            }
            [b'|', ..] => 1,
            _ => word_length(&bytes[at..]),
        };
        if length == 0 {
            break;
        }
        words.push(at..at + length);
        at += length;
    }
    words
}

fn word_length(bytes: &[u8]) -> usize {
    let mut at = 0;
    loop {
        at += match bytes[at..] {
            [] | [b' ' | b'\t' | b'\r' | b'\n' | b';' | b'|', ..] | [b'&', b'&', ..] => return at,
            [b'\\', b'"' | b'n' | b'\n', ..] => return at,
            [b'"' | b'\'', b' ' | b',' | b';' | b']' | b'}', ..] if at > 0 => return at,
            [quote @ (b'"' | b'\''), ref rest @ ..] => {
                match rest.iter().take_while(|byte| **byte != b'\n').position(|byte| *byte == quote) {
                    Some(inside) => inside + 2,
                    None => return at,
                }
            }
            _ => 1,
        };
    }
}
