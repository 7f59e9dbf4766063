//! A run of the lab as a document.

use serde_json::{Value, json};
use whyplan_base::show;

use super::Format;
use super::markdown::escape;
use crate::{Action, Held, Outcome, Round, Run};

impl Run {
    /// Text has every round. Markdown has the table of verdicts.
    pub fn render(&self, format: Format) -> String {
        match format {
            Format::Text | Format::Ansi => self.text(),
            Format::Markdown => comment(self),
            Format::Json => format!(
                "{:#}\n",
                json!({"format_version": 1, "basis": "lab", "title": self.title, "variants": Vec::from_iter(self.outcomes.iter().map(variant))})
            ),
        }
    }

    fn text(&self) -> String {
        let mut lines = vec![self.title.to_string(), self.about.to_string()];
        lines.retain(|line| !line.is_empty());
        for outcome in &self.outcomes {
            lines.extend([
                String::new(),
                format!("── {}: {}", outcome.name, outcome.verdict.label()),
                outcome.summary.to_string(),
            ]);
            lines.extend(
                outcome.rounds.iter().zip(1..).flat_map(|(round, number)| round_lines(round, number)),
            );
            lines.extend(
                outcome
                    .evaluation
                    .iter()
                    .filter_map(|answer| answer.value.as_ref())
                    .map(|value| format!("The expression gives {value}")),
            );
            lines.extend(
                outcome
                    .evaluation
                    .iter()
                    .filter_map(|answer| answer.correction.as_ref())
                    .map(|correction| format!("This works: {correction}")),
            );
        }
        lines.join("\n") + "\n"
    }
}

fn action_of(round: &Round) -> &'static str {
    if round.plan.row.action == Action::NoOp { "no change" } else { round.plan.row.action.label() }
}

fn round_lines(round: &Round, number: usize) -> Vec<String> {
    let why = round.plan.findings.first().map(|finding| format!(" {}", finding.summary)).unwrap_or_default();
    let mut lines: Vec<String> = round.event.iter().map(ToString::to_string).collect();
    lines.push(format!("Plan {number}: {}.{why}", action_of(round)));
    if round.plan.row.action != Action::NoOp {
        for stages in round.values.iter() {
            lines.push(format!("  {}", stages.path));
            for (name, all) in
                [("planned", &stages.planned), ("remote", &stages.remote), ("state", &stages.state)]
            {
                let line = |(at, held): (usize, &Held)| {
                    let code = held.code.as_ref().map(|code| format!("  # {code}")).unwrap_or_default();
                    format!("    {:8}{}{code}", if at == 0 { name } else { "" }, held.text)
                };
                lines.extend(all.iter().enumerate().map(line));
            }
        }
    }
    lines
}

fn variant(outcome: &Outcome) -> Value {
    let held =
        |all: &[Held]| Vec::from_iter(all.iter().map(|held| json!({"value": held.text, "code": held.code})));
    let round = |round: &Round| {
        let findings = round.plan.findings.iter().filter(|finding| !finding.is_alternative);
        let findings = findings.map(|finding| json!({"path": finding.path, "cause": finding.cause.code, "summary": finding.summary.to_string()}));
        let values = round.values.iter().map(|one| json!({"path": one.path, "planned": held(&one.planned), "remote": held(&one.remote), "state": held(&one.state)}));
        json!({
            "event": round.event.as_ref().map(ToString::to_string), "action": round.plan.row.action, "forced_by": round.plan.forced_by,
            "findings": Vec::from_iter(findings), "values": Vec::from_iter(values),
        })
    };
    json!({
        "name": outcome.name, "verdict": outcome.verdict, "summary": outcome.summary.to_string(),
        "rounds": Vec::from_iter(outcome.rounds.iter().map(round)), "value": outcome.evaluation.as_ref().map(|answer| &answer.value),
    })
}

pub(crate) fn comment(run: &Run) -> String {
    const MAX_LENGTH: usize = 500;
    const MAX_ROWS: usize = 40;
    let words = |text: &str| escape::words(&show::cut(text, MAX_LENGTH));
    let row = |outcome: &Outcome| {
        let plans: Vec<&str> = outcome.rounds.iter().map(action_of).collect();
        let cells = [
            words(&outcome.name),
            format!("**{}**", outcome.verdict.label()),
            plans.join(", "),
            escape::sentence(&outcome.summary),
        ];
        format!("| {} |\n", cells.map(|cell| cell.replace('|', "\\|")).join(" | "))
    };
    let rows: String = run.outcomes.iter().take(MAX_ROWS).map(row).collect();
    format!(
        "### whyplan lab: {}\n\nA simulation, with a made-up provider and remote. {}\n\n| Variant | Verdict \
         | Plans | Why |\n|---|---|---|---|\n{rows}",
        words(&run.title),
        words(&run.about),
    )
}
