//! Walks HCL text without parsing it, to tell code from comments and strings, and to say which bracket each
//! character is in. It takes any text, and does not recurse.

use super::syntax::Span;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Context<'a> {
    /// A body or an object, in which a line break ends an expression.
    Braces,
    /// Parentheses, square brackets, the braces of a `for`, `${…}` or `%{…}`. A line break is only space here.
    Brackets,
    Quotes,
    /// With the word that ends it.
    Heredoc(&'a str),
    /// A whole file that is a template.
    Template,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Kind {
    Open,
    Close,
    Comment,
    /// An escape, or any other one character.
    Other(char),
}

pub(super) struct Token<'a> {
    pub kind: Kind,
    pub span: Span,
    /// Where it stands. A `Close` stands inside what it closes.
    pub context: Context<'a>,
}

pub(super) fn tokens<'a>(text: &'a str, outermost: Context<'a>) -> impl Iterator<Item = Token<'a>> {
    let (mut open, mut start) = (Vec::new(), 0);
    std::iter::from_fn(move || {
        let (rest, context) = (&text[start..], open.last().copied().unwrap_or(outermost));
        let next = rest.chars().next()?;
        let found = match context {
            Context::Braces | Context::Brackets => in_code(rest, next),
            _ => in_text(rest, next, context, text[..start].ends_with('\n')),
        };
        let (kind, length) = match found {
            Found::Open(inner, length) => {
                open.push(inner);
                (Kind::Open, length)
            }
            Found::Close(length) if open.pop().is_some() => (Kind::Close, length),
            Found::Comment(length) => (Kind::Comment, length),
            Found::Close(length) | Found::Other(length) => (Kind::Other(next), length),
        };
        start += length;
        Some(Token { kind, span: start - length..start, context })
    })
}

/// Each with its length in bytes.
enum Found<'a> {
    Open(Context<'a>, usize),
    Close(usize),
    Comment(usize),
    Other(usize),
}

fn in_code(rest: &str, next: char) -> Found<'_> {
    match next {
        '#' | '/' if let Some(length) = comment_length(rest) => Found::Comment(length),
        // No comment can follow one that does not end.
        '/' if rest.starts_with("/*") => Found::Other(rest.len()),
        '<' if let Some((word, length)) = heredoc_start(rest) => Found::Open(Context::Heredoc(word), length),
        '"' => Found::Open(Context::Quotes, 1),
        '{' if !starts_for(&rest[1..]) => Found::Open(Context::Braces, 1),
        '{' | '[' | '(' => Found::Open(Context::Brackets, 1),
        '}' | ']' | ')' => Found::Close(1),
        _ => Found::Other(next.len_utf8()),
    }
}

fn in_text<'a>(rest: &'a str, next: char, context: Context, starts_line: bool) -> Found<'a> {
    match (context, next) {
        (Context::Heredoc(word), _)
            if starts_line
                && let Some(line) = rest.lines().next()
                && line.trim_matches([' ', '\t']) == word =>
        {
            Found::Close(line.trim_end().len())
        }
        (_, '$' | '%') if rest.starts_with("$${") || rest.starts_with("%%{") => Found::Other(3),
        (_, '$' | '%') if rest[1..].starts_with('{') => Found::Open(Context::Brackets, 2),
        (Context::Quotes, '\\') => Found::Other(1 + rest[1..].chars().next().map_or(0, char::len_utf8)),
        (Context::Quotes, '"') => Found::Close(1),
        _ => Found::Other(next.len_utf8()),
    }
}

/// Without the line break that ends it.
fn comment_length(text: &str) -> Option<usize> {
    if text.starts_with('#') || text.starts_with("//") {
        return text.lines().next().map(str::len);
    }
    Some(text.strip_prefix("/*")?.find("*/")? + "/**/".len())
}

/// The word that will end it, and the length of its first line.
fn heredoc_start(text: &str) -> Option<(&str, usize)> {
    let rest = text.strip_prefix("<<")?;
    let rest = rest.strip_prefix('-').unwrap_or(rest);
    let after = rest.strip_prefix(is_in_name)?.trim_start_matches(is_in_name);
    let body = after.strip_prefix("\r\n").or(after.strip_prefix('\n'))?;
    Some((&rest[..rest.len() - after.len()], text.len() - body.len()))
}

/// A name must follow the word, since a block may have an argument that is called `for`.
fn starts_for(text: &str) -> bool {
    after_space(text)
        .strip_prefix("for")
        .is_some_and(|rest| !rest.starts_with(is_in_name) && after_space(rest).starts_with(is_in_name))
}

fn after_space(mut text: &str) -> &str {
    loop {
        text = text.trim_start();
        let Some(length) = comment_length(text) else { return text };
        text = &text[length..];
    }
}

/// Outside strings and comments, what is not ASCII can only be part of a name.
pub(super) fn is_in_name(c: char) -> bool {
    c.is_ascii_alphanumeric() || matches!(c, '_' | '-') || !c.is_ascii()
}
