//! Text of the configuration, fit to show.
//!
//! Only the expression is quoted, without its comments. A literal is withheld whole if the redactor would
//! change it, and every literal is if the value is a secret.

use serde::{Deserialize, Serialize};

use crate::config::syntax::Span;
use crate::config::{Literal, Place};
use crate::eval::Hop;
use crate::explain::Scene;
use crate::redact::Redactor;
use crate::value::show;

const MOST_LINES: usize = 5;
const LONGEST_LINE: usize = 160;

/// An argument or the head of a block.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct SourceLine {
    /// As seen from the root module.
    pub file: String,
    /// Where it starts, from 1.
    pub line: usize,
    /// One line or a few, with no secret and no comment.
    pub text: String,
}

impl SourceLine {
    /// Such as `main.tf:12`.
    pub fn place(&self) -> String {
        format!("{}:{}", self.file, self.line)
    }

    /// Of a long text, the line that has `focus` is kept.
    pub(super) fn new(scene: &Scene, place: &Place, is_secret: bool, focus: &str) -> Self {
        let text = shortened(&quoted(&scene.redactor, place, is_secret, &[]), focus);
        Self { file: show::visible(&scene.evaluator.config.name_of(&place.source)), line: place.line(), text }
    }

    /// `end` is what the last of them refers to.
    pub(super) fn along(scene: &Scene, hops: &[Hop], end: &str) -> Vec<Self> {
        let focus = |at: usize| hops.get(at + 1).map_or(end, |next| &next.name);
        hops.iter()
            .enumerate()
            .map(|(at, hop)| Self::new(scene, &hop.place, hop.is_secret, focus(at)))
            .collect()
    }
}

fn is_withheld(redactor: &Redactor, literal: &Literal, is_secret: bool) -> bool {
    let names = || literal.names.iter().rev().take(2).map(|name| &**name).chain([""]);
    let is_key = literal.names.is_empty();
    literal.is_marked
        || (is_secret && !is_key)
        || literal.values.iter().any(|value| names().any(|name| redactor.named(name, value) != *value))
}

/// All of the text at `place`, with `edits` made. They are in order.
pub(super) fn quoted(
    redactor: &Redactor,
    place: &Place,
    is_secret: bool,
    edits: &[(Span, String)],
) -> String {
    let (text, span) = (&place.source.text, &place.span);
    let literals = place.source.literals_in(span);
    let withheld = literals
        .iter()
        .filter(|literal| is_withheld(redactor, literal, is_secret))
        .map(|literal| (literal.span.clone(), show::SENSITIVE));
    let mut changes: Vec<(Span, &str)> =
        edits.iter().map(|(span, text)| (span.clone(), &**text)).chain(withheld).collect();
    changes.extend(comments(text, span, literals).into_iter().map(|comment| (comment, "")));
    changes.sort_by_key(|(span, _)| (span.start, !span.is_empty()));
    let (mut out, mut done) = (String::new(), span.start);
    for (change, new) in changes {
        if change.start >= done {
            out.extend([text.get(done..change.start).unwrap_or_default(), new]);
        }
        done = done.max(change.end);
    }
    out.push_str(text.get(done..span.end).unwrap_or_default());
    let margin =
        text[place.source.line_at(span.start).1..].bytes().take_while(|byte| b" \t".contains(byte)).count();
    let line = |(at, line): (usize, &str)| {
        let cut =
            if at == 0 { 0 } else { margin.min(line.len() - line.trim_start_matches([' ', '\t']).len()) };
        show::visible(&line[cut..].trim_end().replace('\t', "  "))
    };
    out.lines().enumerate().map(line).filter(|line| !line.is_empty()).collect::<Vec<_>>().join("\n")
}

/// Those between the literals.
fn comments(text: &str, span: &Span, literals: &[Literal]) -> Vec<Span> {
    let (mut found, mut at, mut literals) = (Vec::new(), span.start, literals.iter().peekable());
    while let Some(rest) = text.get(at..span.end).filter(|rest| !rest.is_empty()) {
        let length = match rest.as_bytes() {
            _ if let Some(literal) = literals.next_if(|literal| literal.span.start <= at) => {
                at = at.max(literal.span.end);
                continue;
            }
            [b'#', ..] | [b'/', b'/', ..] => rest.find('\n').unwrap_or(rest.len()),
            [b'/', b'*', ..] => rest.find("*/").map_or(rest.len(), |end| end + 2),
            _ => {
                at += rest.chars().next().map_or(1, char::len_utf8);
                continue;
            }
        };
        found.push(at..at + length);
        at += length;
    }
    found
}

pub(super) fn shortened(text: &str, focus: &str) -> String {
    let mut lines: Vec<String> = text.lines().map(|line| show::cut(line, LONGEST_LINE)).collect();
    if let Some((name, value)) = lines
        .first()
        .and_then(|first| first.split_once(" = "))
        .filter(|(name, _)| !name.trim_end().contains(' '))
    {
        lines[0] = format!("{} = {value}", name.trim_end());
    }
    let focus: Vec<&str> =
        focus.split('.').take(2).map(|part| part.split('[').next().unwrap_or_default()).collect();
    let focus = focus.join(".");
    if lines.len() > MOST_LINES {
        let kept = match lines.iter().position(|line| !focus.is_empty() && line.contains(&focus)) {
            Some(at) if at >= MOST_LINES - 1 => vec![lines[0].clone(), "  …".into(), lines[at].clone()],
            _ => lines[..MOST_LINES - 1].to_vec(),
        };
        lines = [kept, vec!["  …".into()]].concat();
    }
    lines.join("\n")
}
