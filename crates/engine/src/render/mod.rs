//! A report as one document.

mod identity;
mod json;
mod markdown;
mod text;

use std::collections::HashSet;

use crate::report::{
    Attribute, Cause, Certainty, Detail, DiffLine, Finding, Fix, Mark, Overview, Piece, Report, Tab,
};

/// The kinds of document.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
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

pub(crate) fn render(report: &Report, format: Format) -> String {
    match format {
        Format::Text => text::render(report, false),
        Format::Ansi => text::render(report, true),
        Format::Markdown => markdown::render(report),
        Format::Json => json::render(report),
    }
}

/// What a document has room for: what the page shows unfolded, and the alternatives to an unsure answer.
fn told(detail: &Detail) -> impl Iterator<Item = &Finding> {
    let answers = detail.findings.iter().filter(|finding| !finding.is_alternative);
    let unsure: HashSet<_> =
        answers.filter(|answer| answer.certainty == Certainty::Possible).map(|answer| &answer.path).collect();
    detail.findings.iter().filter(move |finding| {
        if finding.is_alternative { unsure.contains(&finding.path) } else { !finding.is_minor }
    })
}

/// The fix to print. A plain edit that is applied in place needs none, and neither does an effect.
fn main_fix(detail: &Detail) -> Option<&Fix> {
    let is_plain_edit =
        detail.findings.first()?.cause == Cause::ConfigChanged && detail.replacement.is_none();
    detail.fixes.first().filter(|_| detail.chain.is_empty() && !is_plain_edit)
}

/// An attribute as the lines of a diff, from its refreshed value to its planned one.
fn diff_lines(attribute: &Attribute) -> Vec<DiffLine> {
    let line = |mark, text| DiffLine { mark, indent: 0, pieces: vec![Piece { text, differs: false }] };
    let (path, forces) = (&attribute.path, if attribute.forces { "  # forces replacement" } else { "" });
    if let Some(breakdown) = &attribute.breakdown {
        let head = line(Mark::Context, format!("{path}:{forces}"));
        let body = breakdown.lines.iter().map(|line| DiffLine { indent: line.indent + 1, ..line.clone() });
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
fn drift_lines(attribute: &Attribute) -> Vec<DiffLine> {
    let refreshed = attribute.stored.clone().unwrap_or_else(|| attribute.refreshed.clone());
    diff_lines(&Attribute {
        stored: None,
        refreshed,
        planned: Some(attribute.refreshed.clone()),
        ..attribute.clone()
    })
}

fn line_text(line: &DiffLine) -> String {
    let text: String = line.pieces.iter().map(|piece| piece.text.as_str()).collect();
    let remark = if line.mark == Mark::Remark { "# " } else { "" };
    format!("{} {}{remark}{text}", line.mark.symbol(), "  ".repeat(line.indent))
}

/// The details of the instances with real drift, and the number that have nothing but noise.
fn drifted(report: &Report) -> (Vec<Detail>, usize) {
    let ids: Vec<usize> =
        report.sections(Tab::Drift).into_iter().flat_map(|(_, rows)| rows).map(|(id, _)| id).collect();
    let real = report.overview().drifted;
    (ids.iter().take(real).filter_map(|&id| report.detail(id)).collect(), ids.len() - real)
}

/// The lists to print. Of a state alone, that is all it holds.
fn main_tab(overview: &Overview) -> Tab {
    if overview.has_plan || overview.has_all_drift { Tab::Changes } else { Tab::State }
}

/// The tool and the providers, where they are known.
fn versions(overview: &Overview) -> Vec<&str> {
    overview.tool.iter().chain(&overview.providers).map(String::as_str).collect()
}
