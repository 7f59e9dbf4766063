//! Terraform follows each path of `ignore_changes` in the state and in the config, and passes over one that
//! either lacks, without a word.
//!
//! ```text
//! ignore_changes = [rule[2]]     the config has two rules, so the third is still planned away
//! ignore_changes = [rule]        works
//! ```

use std::collections::HashSet;

use whyplan_base::{Action, Cause, Certainty, Fix, code, prose};
use whyplan_eval::evaluate::{Configured, Data};
use whyplan_model::config::ignored::Ignored;
use whyplan_model::plan::{Collection, Instance};
use whyplan_model::value::{Path, Step, Value};

use super::{Warning, ignore_miswritten};
use crate::{PlanContext, Subject, ignoring};

pub(super) fn find(context: &PlanContext) -> Vec<Warning> {
    let has_deep_path = |instance: &Instance| {
        let paths = || {
            context.evaluator.block(&instance.address).map(|block| block.ignored_paths()).unwrap_or_default()
        };
        instance.refreshed.is_some()
            && instance.action != Action::Delete
            && paths().iter().any(|path| path.steps().len() > 1)
    };
    let (mut found, mut seen) = (Vec::new(), HashSet::new());
    for subject in context.subjects(has_deep_path) {
        let Some(configured) = subject.configured() else { continue };
        let Some(list) = configured.block.lifecycle("ignore_changes") else { continue };
        let warnings = configured.block.ignored().into_iter().filter_map(|entry| {
            warning(subject, configured, &entry)
                .or_else(|| ignore_miswritten::find(subject, &entry, &list.place))
        });
        found.extend(
            warnings.filter(|warning| seen.insert((subject.instance.address.config(), warning.path.clone()))),
        );
    }
    found
}

fn warning(subject: Subject, configured: &Configured, entry: &Ignored) -> Option<Warning> {
    let path = &subject.context.redactor.path(&entry.path, &[]);
    let (length, why) = (1..path.steps().len())
        .find_map(|length| Some((length, obstacle(subject, configured, path, length)?)))?;
    let is_planned = subject.plans_change_of(path);
    let (name, whole) = (code(ignoring::spelled(subject, entry)), path.prefix(length));
    let so = if is_planned { ", and the plan changes it" } else { "" };
    let wider = ignoring::entry_for(subject, &whole);
    let fix =
        Fix::new(prose!("Ignore all of {}", code(&wider.path))).code(ignoring::snippet(subject, &wider));
    Some(Warning {
        address: subject.instance.address.to_string(),
        path: Some(path.to_string()),
        cause: Cause::IgnoreSkipped,
        certainty: if is_planned { Certainty::Proven } else { Certainty::Likely },
        summary: prose!(
            "{name} in {} does nothing, because {} {why}{so}.",
            code("ignore_changes"),
            code(&whole)
        ),
        place: configured.block.lifecycle("ignore_changes")?.place.clone(),
        steps: Vec::new(),
        fix: Some(fix.note(prose!("Your own edits of it are then not planned either."))),
        correction: Vec::new(),
    })
}

/// Why the path cannot go on after `length` steps. A last key is the exception: a map need not have it.
fn obstacle(subject: Subject, configured: &Configured, path: &Path, length: usize) -> Option<&'static str> {
    let (outer, next) = (path.prefix(length), path.prefix(length + 1));
    let (held, (written, is_written)) = (subject.refreshed().at(&outer), configured.value.at(&outer));
    let printed = subject.instance.collections.get(&outer.without_indices()).copied();
    let is_last_key = next == *path && matches!(path.steps()[length], Step::Key(_));
    let is_seen =
        |value: &Value| !value.partial && !value.is_opaque() && subject.context.plan.coverage.unchanged;
    match path.steps()[length] {
        _ if subject.knowledge().declared.and_then(|shape| shape.collection(&outer)).or(printed)
            == Some(Collection::Set) =>
        {
            Some("is a set, which can only be ignored whole")
        }
        _ if is_written && written.is_unknown() => Some("is unknown as a whole in this plan"),
        _ if is_last_key || written.first_gap().is_some_and(|_| !written.has_outline()) => None,
        Step::Index(_)
            if !is_written
                || (matches!(written.data, Data::Sequence(..) | Data::Null)
                    && !configured.value.at(&next).1) =>
        {
            Some("has no such element in the config")
        }
        Step::Index(at) if is_seen(held) && at >= held.elements().len() => {
            Some("has no such element in the state")
        }
        _ => None,
    }
}
