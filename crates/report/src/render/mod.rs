//! A report as one document.

mod identity;
mod json;
mod lab;
mod markdown;
mod sheet;
mod text;

use std::collections::HashSet;

use crate::{
    Attribute, Certainty, Detail, Finding, Fix, Mark, Overview, Piece, Report, Source, SourceLine, Text,
    Warning,
};

const MAX_PLACE_WIDTH: usize = 80;

/// The kinds of document.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    /// Plain text.
    Text,
    /// Text with a terminal's colour codes.
    Ansi,
    /// GitHub's Markdown.
    Markdown,
    /// JSON, whose keys and codes stay as they are in later releases.
    Json,
}

pub(crate) use lab::comment as lab_comment;
pub(crate) use markdown::{document, with_link};

/// All of `source` as one document.
pub fn render(source: &dyn Source, format: Format) -> String {
    let report = Report::collect(source, format == Format::Json);
    match format {
        Format::Text | Format::Ansi => text::document(&report, format == Format::Ansi),
        Format::Markdown => markdown::document(&report, 0),
        Format::Json => json::document(&report),
    }
}

/// A line of a diff in a document.
struct DiffText {
    mark: Mark,
    indent: usize,
    text: String,
}

/// What a document has room for: what the page shows unfolded, and the alternatives to an unsure answer.
fn printed(detail: &Detail) -> impl Iterator<Item = &Finding> {
    let answers = detail.findings.iter().filter(|finding| !finding.is_alternative);
    let unsure: HashSet<_> =
        answers.filter(|answer| answer.certainty == Certainty::Possible).map(|answer| &answer.path).collect();
    detail.findings.iter().filter(move |finding| {
        if finding.is_alternative { unsure.contains(&finding.path) } else { !finding.is_minor }
    })
}

/// The fix to print. A plain edit that is applied in place needs none, and neither does an effect.
fn main_fix(detail: &Detail) -> Option<&Fix> {
    let is_plain_edit = detail.findings.first()?.cause.is_fallback && detail.replacement.is_none();
    detail.fixes.first().filter(|_| detail.chain.is_empty() && !is_plain_edit)
}

/// An attribute as the lines of a diff, from its refreshed value to its planned one.
fn diff_lines(attribute: &Attribute) -> Vec<DiffText> {
    let line = |mark, text| DiffText { mark, indent: 0, text };
    let (path, forces) = (&attribute.path, if attribute.forces { "  # forces replacement" } else { "" });
    if let Some(breakdown) = &attribute.breakdown {
        let head = line(Mark::Context, format!("{path}:{forces}"));
        let body = breakdown.lines.iter().map(|line| DiffText {
            mark: line.mark,
            indent: line.indent + 1,
            text: joined(&line.pieces),
        });
        return [head].into_iter().chain(body).collect();
    }
    let stored = attribute
        .stored
        .as_ref()
        .map(|stored| format!("  # the state had {}", stored.text()))
        .unwrap_or_default();
    let old = line(Mark::Removed, format!("{path} = {}{stored}", attribute.refreshed.text()));
    let new = attribute
        .planned
        .as_ref()
        .map(|planned| line(Mark::Added, format!("{path} = {}{forces}", planned.text())));
    [old].into_iter().chain(new).collect()
}

/// A drifted attribute as the lines of a diff, from its stored value to its refreshed one.
fn drift_lines(attribute: &Attribute) -> Vec<DiffText> {
    let refreshed = attribute.stored.clone().unwrap_or_else(|| attribute.refreshed.clone());
    diff_lines(&Attribute {
        stored: None,
        refreshed,
        planned: Some(attribute.refreshed.clone()),
        ..attribute.clone()
    })
}

/// An object of a state: its attributes where they are shown, and how its sets are hashed.
fn object_lines(detail: &Detail) -> Vec<DiffText> {
    let attributes = detail.existing.iter().map(|(name, value)| DiffText {
        mark: Mark::Context,
        indent: 0,
        text: format!("{name} = {}", value.text()),
    });
    attributes.chain(identity::printed(detail, true).flat_map(|set| identity::lines(set, true))).collect()
}

/// Each under its place, with the texts in one column.
fn source_lines(lines: &[SourceLine]) -> Vec<String> {
    let width = lines.iter().map(|line| line.place().chars().count()).max().unwrap_or(0).min(MAX_PLACE_WIDTH);
    let texts = lines.iter().flat_map(|line| {
        line.text
            .split('\n')
            .enumerate()
            .map(move |(at, text)| (if at == 0 { line.place() } else { String::new() }, text))
    });
    texts.map(|(place, text)| format!("{place:width$} │ {text}")).collect()
}

/// The warning's line, and what each part of it comes to.
fn warning_lines(warning: &Warning) -> Vec<String> {
    let steps = warning
        .steps
        .iter()
        .map(|step| format!("{}  →  {}", step.expression, step.value.as_deref().unwrap_or("fails")));
    source_lines(std::slice::from_ref(&warning.source)).into_iter().chain(steps).collect()
}

fn joined(pieces: &[Piece]) -> String {
    pieces.iter().map(|piece| &*piece.text).collect()
}

fn line_text(line: &DiffText) -> String {
    let remark = if line.mark == Mark::Remark { "# " } else { "" };
    format!("{} {}{remark}{}", line.mark.symbol(), "  ".repeat(line.indent), line.text)
}

/// The rows with real drift, and the number that have nothing but noise. Those come last in the list.
fn drifted(report: &Report) -> (Vec<usize>, usize) {
    let real = report.overview.drifted;
    (report.drift.ids().take(real).collect(), report.drift.rows.len() - real)
}

/// The tool and the providers, where they are known.
fn versions(overview: &Overview) -> Vec<&str> {
    overview.tool.iter().chain(&overview.providers).map(Text::as_str).collect()
}
