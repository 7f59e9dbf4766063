//! Gets text past the parser that Terraform takes and it does not.
//!
//! | Text | What the parser is given |
//! |---|---|
//! | `{ a = 1, a = 2 }` | another name for the second key |
//! | `1e400` | zeros |
//! | 0.11's `tags { "a.b" = 1 }` | a bare name |
//! | 0.11's comma after an argument | a space |
//!
//! Each stand-in is as long as what it replaces, so spans still point into the real text.

use super::scan::Context;
use super::syntax::Span;
use super::{ParseError, depth, layout};

/// Each costs another pass over the file.
const MAX_REPAIRS: usize = 200;
const MAX_REPARSED: usize = 32 << 20;

pub(super) struct Repaired<T> {
    pub tree: T,
    pub renamed: Vec<Span>,
}

pub(super) fn parse<T>(
    written: &str,
    outermost: Context,
    parser: fn(&str) -> Result<T, hcl::edit::parser::Error>,
) -> Result<Repaired<T>, ParseError> {
    if !depth::is_safe(written, outermost) {
        return Err(ParseError { offset: 0, message: "it nests more than about 60 levels deep".into() });
    }
    let mut text = layout::for_parser(written, outermost);
    if outermost == Context::Brackets {
        // The parser takes no space after an expression, and a comment there has become space.
        text.truncate(text.trim_end().len());
    }
    let (mut renamed, mut last) = (Vec::new(), None::<ParseError>);
    for round in 0..=MAX_REPAIRS.min(MAX_REPARSED / text.len().max(1)) {
        let error = match parser(&text) {
            Ok(tree) => return Ok(Repaired { tree, renamed }),
            Err(error) => ParseError {
                offset: text.floor_char_boundary(written.floor_char_boundary(error.location().offset())),
                message: error.message().into(),
            },
        };
        let found = repair(&text, &error);
        // A repair that gets no further was a wrong guess, and the error before it is the true one.
        last = last.filter(|last| last.offset >= error.offset).or(Some(error));
        let Some((span, filler)) = found else { break };
        let name = || {
            (0..span.len())
                .map(|place| {
                    char::from(
                        b'A' + (round.checked_div(26_usize.saturating_pow(place as u32)).unwrap_or(0) % 26)
                            as u8,
                    )
                })
                .collect()
        };
        text.replace_range(span.clone(), &filler.map_or_else(name, |filler| filler.repeat(span.len())));
        renamed.extend(filler.is_none().then_some(span));
    }
    Err(last.unwrap_or(ParseError { offset: 0, message: "it cannot be read".into() }))
}

/// What to replace, and what to fill it with if not with a name.
fn repair(text: &str, error: &ParseError) -> Option<(Span, Option<&'static str>)> {
    let (at, rest) = (error.offset, &text[error.offset..]);
    let line_start = text[..at].rfind('\n').map_or(0, |end| end + 1);
    let line = text[line_start..].lines().next()?;
    let start = line_start + line.len() - line.trim_start().len();
    let is_number = |c: char| c.is_ascii_digit() || ".eE+".contains(c);
    let number =
        text[..at].trim_end_matches(is_number).len()..text.len() - rest.trim_start_matches(is_number).len();
    if error.message.contains("redefined object key") {
        Some((at..at + key_length(rest)?, None))
    } else if text[number.clone()].parse::<f64>().is_ok_and(f64::is_infinite) {
        Some((number, Some("0")))
    } else if rest.starts_with(',')
        && !rest[1..].trim_start_matches([' ', '\t']).starts_with(|c| !matches!(c, '\r' | '\n' | '#'))
    {
        Some((at..at + 1, Some(" ")))
    } else {
        let length = key_length(&text[start..]).filter(|_| text[start..].starts_with('"') && at <= start)?;
        Some((start..start + length, None))
    }
}

/// Up to the `=` or `:` on its line.
fn key_length(text: &str) -> Option<usize> {
    let (mut is_quoted, mut is_escaped) = (false, false);
    let end = text.lines().next()?.find(|c: char| {
        is_quoted ^= c == '"' && !is_escaped;
        is_escaped = c == '\\' && !is_escaped;
        !is_quoted && matches!(c, '=' | ':')
    })?;
    Some(text[..end].trim_end().len()).filter(|length| *length > 0)
}
