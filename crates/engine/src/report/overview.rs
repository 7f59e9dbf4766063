//! The plan at a glance.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::{Action, Prose, Recurs, Report};
use crate::explain::Scene;
use crate::plan::Address;
use crate::vocabulary::{code, count, listed, prose};

/// A file or paste that was added.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Input {
    /// What [`Analysis::remove`](crate::Analysis::remove) takes.
    pub id: usize,
    /// The name that it was added under.
    pub name: String,
    /// False for a plan that a later one has taken the place of.
    pub is_used: bool,
}

/// The totals of a plan, and what to know before reading it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Overview {
    /// Such as "81 changes from 9 causes".
    pub headline: String,
    /// Such as "Terraform 1.15.5".
    pub tool: Option<String>,
    /// How many resource instances have each action, the most destructive first.
    pub actions: Vec<(Action, usize)>,
    /// How many changes will likely be planned again after an apply.
    pub returning: usize,
    /// How many instances drifted in more than null against empty.
    pub drifted: usize,
    /// What limits the plan or its explanation.
    pub notices: Vec<Prose>,
}

impl Report {
    pub(crate) fn overview(&self) -> Overview {
        let explanation = &self.explanation;
        let (mut actions, mut returning) = (BTreeMap::new(), 0);
        for &(id, _) in explanation.groups.iter().flat_map(|group| &group.rows) {
            *actions.entry(explanation.scene.instance(id).action).or_insert(0) += 1;
            returning +=
                usize::from(explanation.change(id).is_some_and(|change| change.recurs == Recurs::Likely));
        }
        let headline = match (actions.values().sum(), self.changed_outputs().count()) {
            (0, 0) if explanation.scene.plan.errored => "Planning failed".to_owned(),
            (0, 0) => "No changes".to_owned(),
            (0, _) => "Only outputs change".to_owned(),
            (changes, _) => {
                format!("{} from {}", count(changes, "change"), count(explanation.groups.len(), "cause"))
            }
        };
        Overview {
            headline,
            tool: explanation.scene.plan.tool.clone(),
            actions: actions.into_iter().collect(),
            returning,
            drifted: explanation.drift.iter().filter(|drifted| !drifted.entries[0].is_noise).count(),
            notices: notices(&explanation.scene),
        }
    }

    pub(crate) fn changed_outputs(&self) -> impl Iterator<Item = usize> {
        let scene = &self.explanation.scene;
        scene.ids().filter(|&id| scene.instance(id).is_output() && scene.instance(id).acts())
    }
}

fn notices(scene: &Scene) -> Vec<Prose> {
    let plan = &scene.plan;
    let about = |addresses: &[Address]| {
        (!addresses.is_empty())
            .then(|| listed(addresses.iter().map(|address| code(scene.redactor.address(address.as_str())))))
    };
    let is_partial = plan.incomplete && !plan.errored && !plan.is_refresh_only;
    let notices = [
        plan.errored.then(|| prose!("Planning stopped with an error, so these changes are partial and cannot be applied. The error is only in the plan's text.")),
        is_partial.then(|| prose!("This plan is incomplete, as with {}. More may change in the next one.", code("-target"))),
        plan.is_refresh_only.then(|| prose!("This looks like a refresh-only plan: it records drift in the state, and changes no object.")),
        plan.is_destroy.then(|| prose!("This looks like a destroy plan.")),
        (!plan.is_modern).then(|| prose!("Plans from before Terraform 0.15.5 record neither drift nor what forces a replacement, and may mark no secrets.")),
        about(&plan.deferred).map(|names| prose!("Deferred to a later plan: {names}.")),
        about(&plan.failed_checks).map(|names| prose!("A check fails for {names}.")),
        about(&plan.invocations).map(|names| prose!("The apply also invokes {names}.")),
    ];
    notices.into_iter().flatten().chain(plan.remarks.iter().cloned()).collect()
}
