//! The report for programs. Keys are only ever added; `docs/cli.md` describes them.

use serde::Serialize;

use crate::explain::{self, Scene};
use crate::report::{Action, Cause, Certainty, Effect, Recurs, Report};
use crate::value::show;

#[derive(Serialize)]
struct Document {
    format_version: u32,
    basis: &'static str,
    notices: Vec<String>,
    changes: Vec<Change>,
    outputs: Vec<Change>,
    drift: Vec<Drift>,
    /// No input that is read gives a set's codes, or a warning where nothing is planned.
    sets: [(); 0],
    warnings: [(); 0],
}

#[derive(Serialize)]
struct Change {
    address: String,
    /// Plan JSON holds one unit.
    unit: (),
    deposed: Option<String>,
    action: Action,
    forced_by: Vec<String>,
    roots: Vec<String>,
    recurs: Recurs,
    findings: Vec<Finding>,
}

#[derive(Serialize)]
struct Finding {
    path: Option<String>,
    cause: Cause,
    #[serde(skip_serializing_if = "Option::is_none")]
    form: Option<&'static str>,
    certainty: Certainty,
    summary: String,
    evidence: Vec<String>,
    fixes: Vec<Fix>,
}

#[derive(Serialize)]
struct Fix {
    title: String,
    code: Option<String>,
    note: Option<String>,
}

#[derive(Serialize)]
struct Drift {
    address: String,
    path: Option<String>,
    effect: Effect,
    reason: String,
}

pub(super) fn render(report: &Report) -> String {
    let (explanation, scene) = (&report.explanation, &report.explanation.scene);
    let change = |id: usize| Some(change(scene, id, explanation.change(id)?));
    let drift = explanation.drift.iter().flat_map(|drifted| {
        drifted.entries.iter().map(|entry| Drift {
            address: scene.address(drifted.id),
            path: entry.delta.map(|at| scene.subject(drifted.id).drift()[at].path.to_string()),
            effect: entry.effect,
            reason: entry.reason.to_string(),
        })
    });
    let document = Document {
        format_version: 1,
        basis: "plan",
        notices: report.overview().notices.iter().map(ToString::to_string).collect(),
        changes: explanation
            .groups
            .iter()
            .flat_map(|group| &group.rows)
            .filter_map(|&(id, _)| change(id))
            .collect(),
        outputs: report.changed_outputs().filter_map(change).collect(),
        drift: drift.collect(),
        sets: [],
        warnings: [],
    };
    // Serialising fails only for a map with odd keys, and there is no map here.
    serde_json::to_string_pretty(&document).unwrap_or_default() + "\n"
}

fn change(scene: &Scene, id: usize, change: &explain::Change) -> Change {
    let subject = scene.subject(id);
    Change {
        address: scene.address(id),
        unit: (),
        deposed: subject.instance.deposed.as_deref().map(show::visible),
        action: subject.instance.action,
        forced_by: subject.replace_paths().iter().map(ToString::to_string).collect(),
        roots: change.chain.roots.iter().map(|&root| scene.address(root)).collect(),
        recurs: change.recurs,
        findings: change.findings.iter().map(finding).collect(),
    }
}

fn finding(finding: &explain::Finding) -> Finding {
    let fixes = finding.fixes.iter().map(|fix| Fix {
        title: fix.title.to_string(),
        code: fix.code.clone(),
        note: fix.note.as_ref().map(ToString::to_string),
    });
    Finding {
        path: finding.path.as_ref().map(ToString::to_string),
        cause: finding.cause,
        form: finding.form,
        certainty: finding.certainty,
        summary: finding.summary.to_string(),
        evidence: finding.evidence.iter().map(ToString::to_string).collect(),
        fixes: fixes.collect(),
    }
}
