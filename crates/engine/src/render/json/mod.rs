//! The report for programs. Keys are only ever added; `docs/cli.md` describes them.

mod config;
mod excerpt;
mod sets;

pub(super) use excerpt::of_excerpt;
use serde::Serialize;
use sets::Set;
use whyplan_model::plan::Address;
use whyplan_model::value::show;

use crate::report::{self, Action, Cause, Certainty, Effect, Extent, Overview, Recurs, Report, Source, Unit};

#[derive(Serialize)]
struct Document<'a> {
    format_version: u32,
    basis: &'static str,
    complete: bool,
    /// Why it is not complete.
    shortfalls: Vec<String>,
    /// Whether it comes from a link, and so holds only what was shared.
    excerpt: bool,
    tool: Option<String>,
    providers: Vec<String>,
    notices: Vec<String>,
    changes: Vec<Change<'a>>,
    outputs: Vec<Change<'a>>,
    drift: Vec<Drift<'a>>,
    /// Only when there is no plan.
    #[serde(skip_serializing_if = "Option::is_none")]
    resources: Option<Vec<Key<'a>>>,
    unread: Vec<Unread<'a>>,
    sets: Vec<Set<'a>>,
    warnings: Vec<config::Warning>,
    faults: Vec<config::Fault>,
}

#[derive(Clone, Serialize)]
struct Key<'a> {
    address: Option<String>,
    unit: Option<&'a str>,
    deposed: Option<String>,
}

#[derive(Serialize)]
struct Change<'a> {
    #[serde(flatten)]
    key: Key<'a>,
    action: Action,
    forced_by: Vec<String>,
    roots: Vec<String>,
    recurs: Recurs,
    findings: Vec<Finding>,
    remarks: Vec<String>,
}

#[derive(Serialize)]
struct Finding {
    path: Option<String>,
    cause: Cause,
    #[serde(skip_serializing_if = "Option::is_none")]
    form: Option<String>,
    certainty: Certainty,
    summary: String,
    evidence: Vec<String>,
    lines: Vec<config::Line>,
    fixes: Vec<Fix>,
}

#[derive(Serialize)]
struct Fix {
    title: String,
    code: Option<String>,
    note: Option<String>,
    place: Option<String>,
}

#[derive(Serialize)]
struct Drift<'a> {
    #[serde(flatten)]
    key: Key<'a>,
    path: Option<String>,
    effect: Effect,
    reason: String,
}

/// Without their text: a log may hold secrets that nothing marks, and this output gets stored.
#[derive(Serialize)]
struct Unread<'a> {
    input: &'a str,
    lines: &'a [usize],
    inside: bool,
}

pub(super) fn of_report(report: &Report) -> String {
    let mut document = Document::new(report.overview());
    report.units.iter().for_each(|unit| document.add(unit));
    document.text()
}

impl<'a> Document<'a> {
    fn new(overview: Overview) -> Self {
        let basis = match (overview.has_plan, overview.is_config_only) {
            _ if overview.is_predicted => "predicted",
            (true, _) => "plan",
            (_, true) => "config",
            _ => "state",
        };
        Self {
            format_version: 1,
            basis,
            complete: overview.is_complete(),
            shortfalls: overview.why_incomplete().iter().map(ToString::to_string).collect(),
            excerpt: overview.is_excerpt,
            tool: overview.tool,
            providers: overview.providers,
            notices: overview.notices.iter().map(ToString::to_string).collect(),
            changes: Vec::new(),
            outputs: Vec::new(),
            drift: Vec::new(),
            resources: (basis == "state").then(Vec::new),
            unread: Vec::new(),
            sets: Vec::new(),
            warnings: overview.warnings.iter().map(config::warning).collect(),
            faults: overview.faults.iter().map(config::fault).collect(),
        }
    }

    fn text(&self) -> String {
        // Serialising fails only for a map with odd keys, and there is no map here.
        serde_json::to_string_pretty(self).unwrap_or_default() + "\n"
    }

    fn add(&mut self, unit: &'a Unit) {
        let (explanation, context) = (&unit.explanation, &unit.explanation.context);
        self.changes.extend(
            explanation.groups.iter().flat_map(|group| &group.rows).filter_map(|&(id, _)| change(unit, id)),
        );
        self.outputs.extend(unit.changed_outputs().filter_map(|id| change(unit, id)));
        for drifted in &explanation.drift {
            self.drift.extend(drifted.entries.iter().map(|entry| Drift {
                key: key(unit, drifted.id),
                path: entry.delta.map(|at| context.subject(drifted.id).drift()[at].path.to_string()),
                effect: entry.effect,
                reason: entry.reason.to_string(),
            }));
        }
        if let Some(resources) = &mut self.resources {
            resources.extend(
                unit.existing().filter(|&id| !context.instance(id).is_output()).map(|id| key(unit, id)),
            );
        }
        let has_drifted = |id: usize| context.instance(id).stored.is_some();
        let is_printed = |id: &usize| {
            !context.instance(*id).is_output()
                && (self.basis == "state" || explanation.change(*id).is_some() || has_drifted(*id))
        };
        let printed: Vec<usize> = context.ids().filter(is_printed).collect();
        self.sets.extend(printed.into_iter().flat_map(|id| {
            sets::of(&key(unit, id), context.instance(id).action, unit.identities(id, Extent::All))
        }));
        let runs = context.plan.unread.iter();
        self.unread.extend(runs.map(|run| Unread {
            input: &unit.source,
            lines: &run.numbers,
            inside: run.is_inside,
        }));
    }
}

fn key(unit: &Unit, id: usize) -> Key<'_> {
    let context = &unit.explanation.context;
    Key {
        address: Some(context.address(id)).filter(|address| address != Address::NONE),
        unit: unit.name.as_deref(),
        deposed: context.instance(id).deposed.as_deref().filter(|key| !key.is_empty()).map(show::visible),
    }
}

fn change(unit: &Unit, id: usize) -> Option<Change<'_>> {
    let (context, change) = (&unit.explanation.context, unit.explanation.change(id)?);
    let subject = context.subject(id);
    Some(Change {
        key: key(unit, id),
        action: subject.instance.action,
        forced_by: subject.replace_paths().iter().map(ToString::to_string).collect(),
        roots: change.chain.roots.iter().map(|&root| context.address(root)).collect(),
        recurs: change.recurs,
        findings: change
            .findings
            .iter()
            .map(|one| finding(&report::Finding::new(subject, one, None)))
            .collect(),
        remarks: subject.instance.remarks.iter().map(ToString::to_string).collect(),
    })
}

fn fix(fix: &report::Fix) -> Fix {
    Fix {
        title: fix.title.to_string(),
        code: fix.code.clone(),
        note: fix.note.as_ref().map(ToString::to_string),
        place: fix.place.clone(),
    }
}

fn finding(finding: &report::Finding) -> Finding {
    Finding {
        path: finding.path.clone(),
        cause: finding.cause,
        form: finding.form.clone(),
        certainty: finding.certainty,
        summary: finding.summary.to_string(),
        evidence: finding.evidence.iter().map(ToString::to_string).collect(),
        lines: finding.lines.iter().map(config::line).collect(),
        fixes: finding.fixes.iter().map(fix).collect(),
    }
}
