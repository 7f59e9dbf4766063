//! Lays text out so that the parser reads its lines as Terraform does.
//!
//! | Text | The parser by itself | What it is given |
//! |---|---|---|
//! | A line break or a comment inside brackets | refuses some, as in `{ for … : k => a ?⏎b : c }` | spaces |
//! | `{ a = f() ? 1 : null⏎(k) = 2 }` | reads on past the line, as `null(k)` | a comma |
//! | A heredoc with no lines | misses its end | an empty string |
//! | A heredoc's line that only starts with its word | takes it for the end | another first letter |
//!
//! Each byte keeps its place, so spans still point into the real text, where the reader takes strings from.

use super::scan::{self, Context, Kind, Token};
use super::syntax::Span;

pub(super) fn for_parser(text: &str, outermost: Context) -> String {
    let mut laid_out = text.to_owned();
    let mut fill = |span: Span, with: &str| {
        let width = span.len();
        laid_out.replace_range(span, &(with.to_owned() + &" ".repeat(width - with.len())));
    };
    // The last token that is neither space nor a comment, and the line break after it if that ends an item.
    let (mut previous, mut item_end) = (None::<Token>, None::<Span>);
    for token in scan::tokens(text, outermost) {
        let span = token.span.clone();
        let opened = previous.as_ref().filter(|last| last.kind == Kind::Open).map(|last| last.span.start);
        match (token.context, token.kind) {
            (_, Kind::Comment) | (Context::Brackets, Kind::Other('\r' | '\n')) => fill(span, ""),
            (Context::Braces, Kind::Other('\r' | '\n')) => {
                let follows_item = previous.as_ref().is_some_and(|last| match last.kind {
                    Kind::Other(c) => scan::is_in_name(c),
                    kind => kind == Kind::Close,
                });
                if follows_item && item_end.is_none() {
                    item_end = Some(span);
                }
            }
            (Context::Braces | Context::Brackets, Kind::Other(' ' | '\t')) => {}
            (context, kind) => {
                if let Some(end) = item_end.take()
                    && text[span.start..].starts_with(['(', '-', '!'])
                {
                    fill(end, ",");
                }
                match (context, kind, opened) {
                    (Context::Heredoc(_), Kind::Close, Some(start)) => {
                        let inside = " ".repeat(span.end - start - "(\"\")".len());
                        fill(start..span.end, &format!("(\"\"{inside})"));
                    }
                    (Context::Heredoc(word), Kind::Other(first), _)
                        if scan::is_in_name(first)
                            && text[..span.start].trim_end_matches([' ', '\t']).ends_with('\n')
                            && text[span.start..].starts_with(word) =>
                    {
                        fill(span, ".");
                    }
                    _ => {}
                }
                previous = Some(token);
            }
        }
    }
    laid_out
}
