//! Where a new value that is already known comes from.

use whyplan_base::{Action, Certainty};
use whyplan_eval::diff::{Delta, Diff, alike};
use whyplan_model::plan::Mode;
use whyplan_model::plan::config::Setting;
use whyplan_model::value::{Path, Step, Value};

use super::holders::{Holder, contains, is_distinctive};
use super::trace::Target;
use super::unknown::best_of;
use super::{Basis, MAX_SOURCES, Source, Trace, Upstream};
use crate::Subject;

impl<'a> Upstream<'a> {
    pub(crate) fn known_sources(
        &self,
        subject: Subject<'a>,
        delta: &Delta,
        setting: &Setting,
        trace: &Trace,
    ) -> Vec<Source> {
        let is_open = trace.is_open() || matches!(setting, Setting::NoBlock | Setting::Unrecorded);
        if trace.targets.is_empty() && !is_open {
            return Vec::new();
        }
        let diff = &delta.diff;
        let leaves = diff.leaves();
        let arrives = |value: &Value| leaves.iter().any(|leaf| leaf.after.any(&|new| new == value));
        let old = leaves.iter().flat_map(|leaf| leaf.before.leaves());
        let holders: Vec<&Holder> = (old.flat_map(|value| self.holders.of(value)))
            .filter(|holder| {
                holder.id != subject.id
                    && !holder.next.is_unknown()
                    && !holder.next.is_null()
                    && arrives(holder.next)
            })
            .collect();

        let is_own_expression =
            trace.is_evaluated || (subject.written(&delta.path).is_some() && !diff.after.is_collection());
        let mut sources = self.confirmed(trace, &holders);
        for target in &trace.targets {
            for id in self.instances_of(subject, target).0.into_iter().take(MAX_SOURCES) {
                let certainty = follows(self.context.subject(id), target, diff, is_own_expression);
                sources.extend(certainty.map(|certainty| target.source(id, &target.attribute, certainty)));
            }
        }
        if is_open && sources.is_empty() {
            let holders = holders.into_iter().filter(|holder| !is_same_entry(&holder.attribute, &delta.path));
            sources = self.by_value(subject, &delta.path, false, holders.collect());
        }
        if is_open && sources.is_empty() {
            sources = self.spelled_out(subject, delta);
        }
        best_of(sources)
    }

    /// The dependencies whose old and new value both stand inside ours.
    fn spelled_out(&self, subject: Subject, delta: &Delta) -> Vec<Source> {
        let source = |id: usize| {
            let carried = self
                .context
                .subject(id)
                .deltas()
                .iter()
                .filter(|theirs| !is_same_entry(&theirs.path, &delta.path))
                .find(|theirs| carries(&delta.diff, &theirs.diff.before, &theirs.diff.after))?;
            Some(Source {
                attribute: carried.path.clone(),
                ..Source::new(id, Basis::Value, Certainty::Likely)
            })
        };
        self.acting_dependencies(subject).into_iter().filter_map(source).take(MAX_SOURCES).collect()
    }
}

/// One key in the maps of two resources, as a shared tag is. Both get it from one place, and not from each other.
fn is_same_entry(a: &Path, b: &Path) -> bool {
    matches!((a.steps(), b.steps()), ([_, Step::Key(a)], [_, Step::Key(b)]) if a == b)
}

fn carries(diff: &Diff, old: &Value, new: &Value) -> bool {
    is_distinctive(old) && !new.is_unknown() && contains(&diff.before, old) && contains(&diff.after, new)
}

/// How surely `diff` follows from what happened to `other` at the target's attribute.
fn follows(other: Subject, target: &Target, diff: &Diff, is_own_expression: bool) -> Option<Certainty> {
    let at = |side: &Value| side.at(&target.attribute).clone();
    let new = at(if other.instance.acts() { other.planned() } else { other.refreshed() });
    if target.attribute.is_root() || new.has_unknown() {
        return None;
    }
    let is_news = contains(&diff.after, &new) && !contains(&diff.before, &new);
    // The plan has no earlier value of a data source, or of an object that it creates.
    if other.instance.address.mode() == Mode::Data {
        return (is_news && !diff.before.is_empty()).then_some(Certainty::Likely);
    }
    if other.instance.action == Action::Create && other.instance.stored.is_none() {
        return is_news.then_some(Certainty::Possible);
    }
    let old = at(if other.instance.stored.is_some() { other.stored() } else { other.refreshed() });
    if alike(&old, &new) {
        None
    } else if target.exact && old == diff.before && new == diff.after {
        Some(Certainty::Proven)
    } else if carries(diff, &old, &new) || (target.exact && is_own_expression) {
        Some(Certainty::Likely)
    } else {
        target.exact.then_some(Certainty::Possible)
    }
}
