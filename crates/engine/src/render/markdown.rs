//! The report for GitHub. The user's text goes only into code spans and fences that it cannot close.

use std::collections::HashSet;

use super::{diff_lines, drift_lines, drifted, identity, line_text, main_fix, main_tab, told, versions};
use crate::report::{Detail, DiffLine, Fix, Prose, Report, Tab};
use crate::vocabulary::count;

pub(super) fn render(report: &Report) -> String {
    let overview = report.overview();
    let mut blocks = vec![format!("## {}", overview.headline)];
    let totals = overview.actions.iter().map(|(action, number)| format!("{number} {}", action.label()));
    blocks.push(totals.chain(versions(&overview).into_iter().map(span)).collect::<Vec<_>>().join(" · "));
    blocks.extend(overview.notices.iter().map(|notice| format!("> {}", sentence(notice))));
    blocks.extend(
        (overview.unread > 0)
            .then(|| format!("> Not understood: {} of the text.", count(overview.unread, "line"))),
    );
    for (topic, rows) in
        if main_tab(&overview) == Tab::State { report.sections(Tab::State) } else { Vec::new() }
    {
        let details = rows.iter().filter_map(|&(id, _)| report.detail(id));
        blocks.extend([
            format!("### {}", sentence(&topic)),
            bullets(details.map(|detail| span(&detail.row.title()))),
        ]);
    }
    let mut printed_fixes = HashSet::new();
    for (topic, rows) in report.sections(Tab::Changes) {
        blocks.push(format!("### {} ({})", sentence(&topic), count(rows.len(), "change")));
        for detail in rows.iter().filter_map(|&(id, _)| report.detail(id)) {
            blocks.extend(change(&detail));
            let fix = main_fix(&detail).map(fix);
            blocks.extend(fix.filter(|fix| printed_fixes.insert(fix.clone())));
        }
    }
    blocks.extend(drift(report));
    blocks.retain(|block| !block.is_empty());
    blocks.join("\n\n") + "\n"
}

fn change(detail: &Detail) -> [String; 3] {
    let findings = told(detail).map(|finding| {
        let or = if finding.is_alternative { "Or: " } else { "" };
        format!(
            "{or}{} *({}, {})*",
            sentence(&finding.summary),
            finding.cause.code(),
            finding.certainty.code()
        )
    });
    let mut points: Vec<String> = findings.collect();
    if let Some(replacement) = &detail.replacement {
        let reasons: Vec<String> =
            [&replacement.reason].into_iter().chain(&replacement.forcing).map(sentence).collect();
        points.push(format!("**Why replaced:** {}", reasons.join(" ")));
    }
    if !detail.roots.is_empty() {
        points.push(format!(
            "**Starts at** {}",
            detail.roots.iter().map(|root| span(root)).collect::<Vec<_>>().join(", ")
        ));
    }
    points.extend(detail.recurs.is_expected().then(|| format!("**{}.**", detail.recurs.label())));
    points.extend(detail.remarks.iter().map(sentence));
    let sets = identity::told(detail, false).flat_map(|set| identity::lines(set, false));
    let heading = format!("#### {} {}", detail.row.action.label(), span(&detail.row.title()));
    [heading, bullets(points.into_iter()), diff(detail.attributes.iter().flat_map(diff_lines).chain(sets))]
}

fn fix(fix: &Fix) -> String {
    let code =
        fix.code.as_ref().map(|code| fenced(if code.starts_with("terraform ") { "sh" } else { "hcl" }, code));
    let parts = [Some(format!("**Fix:** {}.", sentence(&fix.title))), code, fix.note.as_ref().map(sentence)];
    parts.into_iter().flatten().collect::<Vec<_>>().join("\n\n")
}

fn drift(report: &Report) -> Vec<String> {
    let (details, noisy) = drifted(report);
    let mut blocks = vec!["### Drift".to_owned()];
    for detail in &details {
        let entries = || detail.drift.iter().filter(|entry| !entry.is_noise);
        let points =
            entries().map(|entry| format!("**{}:** {}", entry.effect.label(), sentence(&entry.reason)));
        let lines = entries().flat_map(|entry| &entry.attribute).flat_map(drift_lines);
        blocks.extend([format!("#### {}", span(&detail.row.title())), bullets(points), diff(lines)]);
    }
    blocks.extend(
        (noisy > 0).then(|| {
            format!("In {} the refresh only swaps null and an empty value.", count(noisy, "resource"))
        }),
    );
    if blocks.len() > 1 { blocks } else { Vec::new() }
}

fn bullets(points: impl Iterator<Item = String>) -> String {
    points.map(|point| format!("- {point}")).collect::<Vec<_>>().join("\n")
}

fn diff(lines: impl Iterator<Item = DiffLine>) -> String {
    let lines: Vec<String> = lines.map(|line| line_text(&line)).collect();
    if lines.is_empty() { String::new() } else { fenced("diff", &lines.join("\n")) }
}

fn sentence(prose: &Prose) -> String {
    prose.spans().map(|(text, is_code)| if is_code { span(text) } else { text.to_owned() }).collect()
}

fn span(text: &str) -> String {
    let (ticks, pad) = (ticks(text, 1), if text.contains('`') { " " } else { "" });
    format!("{ticks}{pad}{text}{pad}{ticks}")
}

fn fenced(language: &str, text: &str) -> String {
    let ticks = ticks(text, 3);
    format!("{ticks}{language}\n{text}\n{ticks}")
}

/// More backticks than `text` has in a row.
fn ticks(text: &str, least: usize) -> String {
    "`".repeat(text.split(|c| c != '`').map(|run| run.len() + 1).max().unwrap_or(0).max(least))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn text_cannot_close_its_span_or_fence() {
        assert_eq!(span("a`` @team"), "``` a`` @team ```");
        assert_eq!(fenced("diff", "```"), "````diff\n```\n````");
    }
}
