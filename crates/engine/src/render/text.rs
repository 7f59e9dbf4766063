//! The report for a terminal.

use std::collections::HashSet;

use super::{diff_lines, drift_lines, drifted, line_text, main_fix, title, told};
use crate::report::{Action, Detail, DiffLine, Effect, Fix, Mark, Recurs, Report, Tab};
use crate::vocabulary::count;

/// A terminal's codes for a style.
const PLAIN: &str = "";
const BOLD: &str = "1";
const DIM: &str = "2";
const RED: &str = "31";
const GREEN: &str = "32";
const YELLOW: &str = "33";
const HEADING: &str = "1;36";

struct Page {
    text: String,
    has_colour: bool,
    /// A fix that many changes share is printed once.
    printed_fixes: HashSet<String>,
}

pub(super) fn render(report: &Report, has_colour: bool) -> String {
    let mut page = Page { text: String::new(), has_colour, printed_fixes: HashSet::new() };
    let overview = report.overview();
    let tool = overview.tool.map(|tool| format!(" ({tool})")).unwrap_or_default();
    page.line(0, BOLD, &format!("{}{tool}", overview.headline));
    let totals: Vec<String> =
        overview.actions.iter().map(|(action, number)| format!("{number} {}", action.label())).collect();
    if !totals.is_empty() {
        page.line(0, PLAIN, &totals.join(", "));
    }
    overview.notices.iter().for_each(|notice| page.line(0, YELLOW, &format!("Note: {notice}")));
    for (topic, rows) in report.sections(Tab::Changes) {
        page.heading(&format!("{topic} ({})", count(rows.len(), "change")));
        rows.iter().filter_map(|&(id, _)| report.detail(id)).for_each(|detail| page.change(&detail));
    }
    page.drift(report);
    page.text
}

impl Page {
    fn line(&mut self, indent: usize, style: &str, text: &str) {
        let margin = if text.is_empty() { String::new() } else { " ".repeat(indent) };
        self.text += &if self.has_colour && style != PLAIN {
            format!("{margin}\x1b[{style}m{text}\x1b[0m\n")
        } else {
            format!("{margin}{text}\n")
        };
    }

    fn heading(&mut self, text: &str) {
        self.line(0, PLAIN, "");
        self.line(0, HEADING, &format!("── {text}"));
    }

    fn change(&mut self, detail: &Detail) {
        let action = detail.row.action;
        let colour = match action {
            Action::Replace | Action::Delete => RED,
            Action::Create => GREEN,
            _ => YELLOW,
        };
        self.line(0, PLAIN, "");
        self.line(
            0,
            &format!("{BOLD};{colour}"),
            &format!("{} {} ({})", action.symbol(), title(detail), action.label()),
        );
        for finding in told(detail) {
            let or = if finding.is_alternative { "Or: " } else { "" };
            self.line(
                2,
                PLAIN,
                &format!("{or}{} [{}, {}]", finding.summary, finding.cause.code(), finding.certainty.code()),
            );
        }
        if let Some(replacement) = &detail.replacement {
            let reasons = if replacement.forcing.is_empty() {
                std::slice::from_ref(&replacement.reason)
            } else {
                &replacement.forcing
            };
            reasons.iter().for_each(|reason| self.line(2, PLAIN, &format!("Why replaced: {reason}")));
        }
        if !detail.roots.is_empty() {
            self.line(2, PLAIN, &format!("Starts at: {}", detail.roots.join(", ")));
        }
        if detail.recurs == Recurs::Likely {
            self.line(2, YELLOW, &format!("{}.", detail.recurs.label()));
        }
        self.diff(detail.attributes.iter().flat_map(diff_lines));
        if !detail.effects.is_empty() {
            self.line(6, DIM, &format!("# {} not shown", count(detail.effects.len(), "side effect")));
        }
        if let Some(fix) = main_fix(detail) {
            self.fix(fix);
        }
    }

    fn diff(&mut self, lines: impl Iterator<Item = DiffLine>) {
        for line in lines {
            let style = match line.mark {
                Mark::Removed => RED,
                Mark::Added => GREEN,
                Mark::Remark => DIM,
                _ => PLAIN,
            };
            self.line(4, style, &line_text(&line));
        }
    }

    fn fix(&mut self, fix: &Fix) {
        if !self.printed_fixes.insert(format!("{}{:?}", fix.title, fix.code)) {
            return;
        }
        self.line(2, BOLD, &format!("Fix: {}{}", fix.title, if fix.code.is_some() { ":" } else { "." }));
        fix.code.iter().flat_map(|code| code.lines()).for_each(|line| self.line(6, PLAIN, line));
        fix.note.iter().for_each(|note| self.line(2, DIM, &note.to_string()));
    }

    fn drift(&mut self, report: &Report) {
        let (details, noisy) = drifted(report);
        if details.is_empty() && noisy == 0 {
            return;
        }
        self.heading("Drift");
        for detail in &details {
            self.line(0, PLAIN, "");
            self.line(0, BOLD, &title(detail));
            for entry in detail.drift.iter().filter(|entry| !entry.is_noise) {
                let style = if entry.effect == Effect::CausesChange { YELLOW } else { PLAIN };
                self.line(2, style, &format!("[{}] {}", entry.effect.label(), entry.reason));
                self.diff(entry.attribute.iter().flat_map(drift_lines));
            }
        }
        if noisy > 0 {
            self.line(0, PLAIN, "");
            self.line(
                0,
                DIM,
                &format!(
                    "Harmless: in {} the refresh only swaps null and an empty value.",
                    count(noisy, "resource")
                ),
            );
        }
    }
}
