//! The plan at a glance.

mod headline;
mod shortfalls;
mod ticks;

use std::collections::{BTreeMap, BTreeSet, HashSet};

use serde::{Deserialize, Serialize};
pub(super) use shortfalls::missing_modules;
use whyplan_base::prose;

use super::{Action, Cause, Fault, InputHint, InputKind, Prose, Recurs, Report, Tab, Unit, Warning};

/// The totals of a plan, and what to know before reading it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Overview {
    /// Such as "81 changes from 9 causes". It starts with "Incomplete" when there are shortfalls.
    pub headline: String,
    /// The list that says the most.
    pub first_tab: Tab,
    /// The row to open at once, in an excerpt of only one.
    pub first_row: Option<usize>,
    /// Whether it comes from a link, and is shown as it was shared.
    pub is_excerpt: bool,
    /// False when there are only states or a configuration.
    pub has_plan: bool,
    /// Whether whyplan worked the plan out from a configuration and a state.
    pub is_predicted: bool,
    /// Whether there is a configuration, and no plan or state.
    pub is_config_only: bool,
    /// Whether the files of a configuration are loaded.
    pub has_config: bool,
    /// Such as "Terraform 1.15.5".
    pub tool: Option<String>,
    /// Such as "hashicorp/aws 6.46.0", where the input records them.
    pub providers: Vec<String>,
    /// How many resource instances have each action, the most destructive first.
    pub actions: Vec<(Action, usize)>,
    /// The causes that answer some change, or that a warning has. Other readings are not among them.
    pub causes: Vec<Cause>,
    /// How many changes the previous plan made too.
    pub returned: usize,
    /// How many others will likely be planned again after an apply.
    pub returning: usize,
    /// How many instances drifted in more than null against empty.
    pub drifted: usize,
    /// Whether the input records all drift, so that none listed means none found.
    pub has_all_drift: bool,
    /// How many resource instances exist, where the input holds them all.
    pub resources: usize,
    /// What is missing from the input or out of date, a sentence for each reason.
    pub shortfalls: Vec<Prose>,
    /// What limits the plan or its explanation.
    pub notices: Vec<Prose>,
    /// What is wrong in the configuration.
    pub warnings: Vec<Warning>,
    /// Its files that do not parse.
    pub faults: Vec<Fault>,
    /// How many lines of text were not understood.
    pub unread: usize,
    /// What another input would add, the most useful first.
    pub hints: Vec<InputHint>,
}

impl Overview {
    /// Whether this is a whole plan, so that a change which it does not list is not planned.
    pub fn is_complete(&self) -> bool {
        self.why_incomplete().is_empty()
    }

    /// The shortfalls, and before them that the input is of a kind which is never a whole plan.
    pub fn why_incomplete(&self) -> Vec<Prose> {
        let kind = if self.is_excerpt {
            Some(prose!("A link holds only what was shared, and anyone can write one."))
        } else if self.is_config_only {
            Some(prose!("This is a config, with no plan or state."))
        } else {
            (!self.has_plan).then(|| prose!("This is a state, with no plan or config."))
        };
        kind.into_iter().chain(self.shortfalls.iter().cloned()).collect()
    }

    pub(super) fn new(report: &Report) -> Self {
        let (mut actions, mut recurs, mut topics) = (BTreeMap::new(), Vec::new(), HashSet::new());
        let mut causes = BTreeSet::new();
        for unit in &report.units {
            let explanation = &unit.explanation;
            topics.extend(explanation.groups.iter().map(|group| &group.topic));
            for &(id, _) in explanation.groups.iter().flat_map(|group| &group.rows) {
                *actions.entry(explanation.context.instance(id).action).or_insert(0) += 1;
                recurs.push(unit.recurs(id));
                let findings = explanation.change(id).into_iter().flat_map(|change| &change.findings);
                causes
                    .extend(findings.filter(|finding| !finding.is_alternative).map(|finding| finding.cause));
            }
        }
        let plans = || report.units.iter().map(|unit| &unit.explanation.context.plan);
        let sum = |of: fn(&Unit) -> usize| report.units.iter().map(of).sum::<usize>();
        let drifted =
            sum(|unit| unit.explanation.drift.iter().filter(|drifted| !drifted.entries[0].is_noise).count());
        let resources = sum(|unit| {
            unit.existing().filter(|&id| !unit.explanation.context.instance(id).is_output()).count()
        });
        let outputs = sum(|unit| unit.changed_outputs().count());
        let has_all_drift = plans().all(|plan| plan.coverage.drift);
        let warnings: Vec<Warning> = report.units.iter().flat_map(Unit::warnings).cloned().collect();
        let is_config_only = report.units[0].kind == InputKind::Config;
        let first_tab = match recurs.len() + outputs {
            0 if drifted > 0 => Tab::Drift,
            _ if report.is_state() => Tab::State,
            _ => Tab::Changes,
        };
        let answers: Vec<Cause> = causes.iter().copied().collect();
        causes.extend(warnings.iter().map(|warning| warning.cause));
        let causes = causes.into_iter().collect();
        let overview = Self {
            headline: String::new(),
            is_predicted: report.is_predicted(),
            first_tab,
            first_row: None,
            is_excerpt: false,
            causes,
            has_plan: !report.is_state() && !is_config_only,
            is_config_only,
            has_config: plans().any(|plan| plan.sources.is_some()),
            warnings,
            faults: report.faults(),
            tool: plans().find_map(|plan| plan.tool.clone()),
            providers: plans()
                .flat_map(|plan| plan.providers.clone())
                .collect::<BTreeSet<_>>()
                .into_iter()
                .collect(),
            actions: actions.into_iter().collect(),
            returned: recurs.iter().filter(|recurs| **recurs == Recurs::Yes).count(),
            returning: recurs.iter().filter(|recurs| **recurs == Recurs::Likely).count(),
            drifted,
            has_all_drift,
            resources,
            shortfalls: report.of_all_units(shortfalls::of_unit, "more reason"),
            notices: report.notices(),
            unread: plans().flat_map(|plan| &plan.unread).map(|run| run.numbers.len()).sum(),
            hints: report.hints(),
        };
        Self { headline: headline::of(report, &overview, topics.len(), &answers), ..overview }
    }
}
