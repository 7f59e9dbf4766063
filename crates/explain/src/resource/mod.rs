//! Causes that apply to a whole resource.

mod added;
mod deferred_read;
mod index_shift;
mod removed;
mod renamed;
mod replace_triggered;
mod stated;

use std::collections::{HashMap, HashSet};

pub(super) use stated::invisible_change;
use whyplan_base::{Action, code};
use whyplan_model::plan::segments;

use super::finding::{Finding, ranked};
use super::{PlanContext, Relations, Subject};

/// Why the action is planned, the most specific first.
const RULES: &[fn(Subject, &Relations) -> Option<Finding>] = &[
    stated::deposed,
    stated::forgotten,
    stated::tainted,
    stated::replace_requested,
    replace_triggered::find,
    stated::deleted_outside,
    deferred_read::find,
    |subject, relations| relations.patterns.found.get(&subject.id).cloned(),
    added::find,
    removed::find,
];

pub(super) fn findings(subject: Subject, relations: &Relations) -> Vec<Finding> {
    let mut findings = ranked(RULES.iter().filter_map(|rule| rule(subject, relations)).collect(), None);
    findings.iter_mut().for_each(|finding| finding.is_decisive = !finding.is_alternative);
    findings.extend([stated::imported(subject), stated::moved(subject)].into_iter().flatten());
    findings
}

/// What shows only when instances are seen together.
pub(super) struct Patterns {
    found: HashMap<usize, Finding>,
    /// The created instances that too many destroyed ones look like.
    partly_compared: HashSet<usize>,
    /// Each resource type with each action that it has in this plan.
    actions: HashSet<(String, Action)>,
}

impl Patterns {
    /// `ids` are all that there are.
    pub fn new(context: &PlanContext, ids: &[usize]) -> Self {
        let mut patterns = Self::without_renames(context, ids);
        let renamed::Renames { found, partly_compared } = renamed::find(context, &patterns.found);
        patterns.found.extend(found);
        Self { partly_compared, ..patterns }
    }

    /// Those that any of `ids` is in, which are in order.
    pub fn without_renames(context: &PlanContext, ids: &[usize]) -> Self {
        let found = index_shift::find(context, ids);
        let acting =
            context.plan.instances.iter().filter(|instance| instance.acts() && instance.deposed.is_none());
        Self {
            found,
            partly_compared: HashSet::new(),
            actions: acting
                .map(|instance| (instance.address.resource_type().to_owned(), instance.action))
                .collect(),
        }
    }

    /// Whether another instance of the subject's type has one of `actions`, and so might be its other half.
    fn has_counterpart(&self, subject: Subject, actions: [Action; 3]) -> bool {
        actions.into_iter().any(|action| {
            self.actions.contains(&(subject.instance.address.resource_type().to_owned(), action))
        })
    }
}

/// " in `module.app`", for the outermost module, or nothing.
fn in_module(subject: Subject) -> String {
    let parts = segments(subject.instance.address.module());
    parts.get(1).map_or(String::new(), |call| format!(" in {}", code(format!("module.{}", call.name))))
}
