//! Text of the configuration, fit to show.
//!
//! Only the expression is quoted, without its comments. A literal is withheld whole if the redactor would
//! change it, and every literal is if the value is a secret.

use whyplan_eval::evaluate::Hop;
use whyplan_eval::redact::Redactor;
use whyplan_explain::PlanContext;
use whyplan_model::config::syntax::Span;
use whyplan_model::config::{Literal, Place};
use whyplan_model::value::show;
use whyplan_report::{Redact, SourceLine};

use super::elide;

const MAX_LINES: usize = 5;
const MAX_LINE_LENGTH: usize = 160;

/// Which strings and numbers of a line are quoted, of those that are no secrets.
#[derive(Clone, Copy)]
pub(super) enum Literals<'a> {
    All,
    /// Those that this text holds. It is what the reader is shown beside the line.
    ShownIn(&'a str),
    /// The value is a secret there.
    None,
}

impl Literals<'_> {
    pub fn unless_secret(self, is_secret: bool) -> Self {
        if is_secret { Literals::None } else { self }
    }
}

/// Of a long text, the line that has `focus` is kept.
pub(super) fn line(context: &PlanContext, place: &Place, literals: Literals, focus: &str) -> SourceLine {
    let text = shortened(&quoted(&context.redactor, place, literals, &[]), focus);
    let file = context.redactor.shown(context.evaluator.config.name_of(&place.source));
    SourceLine { file, line: place.line(), text: context.redactor.shown_lines(&text) }
}

/// `end` is what the last of them refers to.
pub(super) fn lines_along(
    context: &PlanContext,
    hops: &[Hop],
    literals: Literals,
    end: &str,
) -> Vec<SourceLine> {
    let focus = |at: usize| hops.get(at + 1).map_or(end, |next| &next.name);
    hops.iter()
        .enumerate()
        .map(|(at, hop)| line(context, &hop.place, literals.unless_secret(hop.is_secret), focus(at)))
        .collect()
}

/// All of the text at `place`, with `edits` made. They are in order.
pub(super) fn quoted(
    redactor: &Redactor,
    place: &Place,
    literals: Literals,
    edits: &[(Span, String)],
) -> String {
    let (text, span) = (&place.source.text, &place.span);
    let withhold = |literal: &Literal| {
        let is_secret = matches!(literals, Literals::None) && !literal.names.is_empty();
        match literals {
            _ if is_secret || redactor.withholds(literal) => {
                vec![(literal.span.clone(), show::SENSITIVE.into())]
            }
            Literals::ShownIn(shown) => elide::edits(place, literal, shown),
            _ => Vec::new(),
        }
    };
    let withheld = place.source.literals_in(span).iter().flat_map(withhold);
    let out = place.source.edited(span, edits.iter().cloned().chain(withheld).collect());
    let margin =
        text[place.source.line_at(span.start).1..].bytes().take_while(|byte| b" \t".contains(byte)).count();
    let line = |(at, line): (usize, &str)| {
        let cut =
            if at == 0 { 0 } else { margin.min(line.len() - line.trim_start_matches([' ', '\t']).len()) };
        show::visible(&line[cut..].trim_end().replace('\t', "  "))
    };
    out.lines().enumerate().map(line).filter(|line| !line.is_empty()).collect::<Vec<_>>().join("\n")
}

pub(super) fn shortened(text: &str, focus: &str) -> String {
    let mut lines: Vec<String> = text.lines().map(|line| show::cut(line, MAX_LINE_LENGTH)).collect();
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
    if lines.len() > MAX_LINES {
        let kept = match lines.iter().position(|line| !focus.is_empty() && line.contains(&focus)) {
            Some(at) if at >= MAX_LINES - 1 => vec![lines[0].clone(), "  …".into(), lines[at].clone()],
            _ => lines[..MAX_LINES - 1].to_vec(),
        };
        lines = [kept, vec!["  …".into()]].concat();
    }
    lines.join("\n")
}
