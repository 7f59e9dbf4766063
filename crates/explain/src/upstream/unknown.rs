//! Where an unknown comes from.

use std::collections::HashMap;

use whyplan_base::{Certainty, StableSort};
use whyplan_eval::diff::Delta;
use whyplan_model::conventions::CONVENTIONS;
use whyplan_model::plan::config::Setting;
use whyplan_model::schema::Setter;
use whyplan_model::value::{Path, Value};

use super::holders::{Holder, contains, is_distinctive, nearness};
use super::ownership::is_own_name;
use super::trace::Target;
use super::{Basis, MAX_SOURCES, Source, Trace, Upstream};
use crate::Subject;

impl<'a> Upstream<'a> {
    /// The sources of the unknown parts of `delta`, which the configuration sets as `setting` says.
    pub(crate) fn unknown_sources(
        &self,
        subject: Subject<'a>,
        delta: &Delta,
        setting: &Setting,
        forces: bool,
    ) -> (Trace, Vec<Source>) {
        let trace = self
            .trace_unknown(subject, &delta.path)
            .unwrap_or_else(|| self.trace(subject, setting.references()));
        let old: Vec<&Value> =
            delta.diff.leaves().into_iter().flat_map(|leaf| leaf.before.leaves()).collect();
        let holders: Vec<&Holder> = (old.iter().flat_map(|value| self.holders.of(value)))
            .filter(|holder| holder.next.is_unknown() && holder.id != subject.id)
            .collect();

        // An expression for a whole map does not say which key a reference feeds.
        let is_own_expression = trace.is_evaluated || subject.written(&delta.path).is_some();
        let mut sources = self.by_reference(subject, &trace, &holders, is_own_expression);
        let is_open = trace.is_open() || matches!(setting, Setting::NoBlock | Setting::Unrecorded);
        if is_open && sources.iter().all(|source| source.certainty != Certainty::Proven) {
            let joined = self.by_value(subject, &delta.path, forces, holders);
            sources = if joined.is_empty() { sources } else { joined };
        }
        // A block that is unknown as a whole is far more often computed than dynamic.
        let may_be_computed = *setting == Setting::NoBlock && delta.diff.after.is_unknown();
        if is_open && sources.is_empty() && !may_be_computed {
            sources = self.by_dependency(subject, &delta.diff.before);
        }
        if sources.is_empty()
            && (*setting == Setting::Unrecorded || trace.gap.is_some())
            && subject.instance.dependencies.is_none()
        {
            sources = self.guessed(subject, delta, forces);
        }
        (trace, sources)
    }

    /// The sources of whatever is unknown in an instance that has no old value to go by.
    pub(crate) fn unknown_inputs(&self, subject: Subject<'a>) -> Vec<Source> {
        let references = subject.block.map(|block| block.body().references()).unwrap_or_default();
        let trace =
            self.trace_unknown(subject, &Path::default()).unwrap_or_else(|| self.trace(subject, &references));
        let sources = self.by_reference(subject, &trace, &[], true);
        if sources.is_empty() && !trace.is_all_known() {
            self.by_dependency(subject, subject.refreshed())
        } else {
            sources
        }
    }

    fn by_reference(
        &self,
        subject: Subject,
        trace: &Trace,
        holders: &[&Holder],
        is_own_expression: bool,
    ) -> Vec<Source> {
        let (mut sources, mut unconfirmed) = (self.confirmed(trace, holders), Vec::new());
        for target in &trace.targets {
            if holders.iter().any(|holder| self.is_at(holder, target)) {
                continue;
            }
            let (ids, is_chosen) = self.instances_of(subject, target);
            let is_sure = is_chosen && is_own_expression && !target.attribute.is_root();
            let certainty = if is_sure { Certainty::Proven } else { Certainty::Likely };
            let is_unknown = |id: &usize| {
                self.context.instance(*id).acts()
                    && self.context.subject(*id).planned().at(&target.attribute).has_unknown()
            };
            let unknown = ids.into_iter().filter(is_unknown).take(MAX_SOURCES);
            unconfirmed.extend(unknown.map(|id| target.source(id, &target.attribute, certainty)));
        }
        // An equal value speaks for one route over the others. With none, several routes are only candidates.
        let is_route = |source: &Source| source.basis == Basis::Route;
        let block = |source: &Source| self.context.instance(source.id).address.config();
        let mut routes = unconfirmed.iter().filter(|source| is_route(source));
        let has_rival_routes = !trace.is_evaluated
            && routes.next().is_some_and(|first| {
                routes.any(|other| other.via != first.via && block(other) != block(first))
            });
        if !sources.is_empty() {
            unconfirmed.retain(|source| source.certainty == Certainty::Proven);
        } else if has_rival_routes {
            unconfirmed
                .iter_mut()
                .filter(|source| is_route(source))
                .for_each(|source| source.certainty = Certainty::Possible);
        }
        sources.extend(unconfirmed);
        best_of(sources)
    }

    /// The holders of our old value that a reference leads to. Where references leave it open which of them feeds
    /// it, only those count that made the value.
    pub(super) fn confirmed(&self, trace: &Trace, holders: &[&Holder]) -> Vec<Source> {
        let mut found: Vec<(&Target, &Holder)> = (trace.targets.iter())
            .flat_map(|target| {
                holders
                    .iter()
                    .filter(|holder| self.is_at(holder, target))
                    .map(move |holder| (target, *holder))
            })
            .collect();
        let is_named = |target: &Target| target.exact && !target.attribute.is_root();
        let rank = |&(target, holder): &(&Target, &Holder)| {
            (is_named(target), holder.is_identifier(), !self.is_derived(holder))
        };
        let mut best = HashMap::new();
        for pair in &found {
            let known = best.entry(pair.1.old).or_insert(rank(pair));
            *known = rank(pair).max(*known);
        }
        found.retain(|pair| is_named(pair.0) || rank(pair) == best[pair.1.old]);
        found.stable_sort_by_key(|(_, holder)| (holder.id, holder.attribute.attribute() != "id"));
        let source = |(target, holder): (&Target, &Holder)| {
            let is_sure = is_named(target) || holder.is_identifier();
            target.source(
                holder.id,
                &holder.attribute,
                if is_sure { Certainty::Proven } else { Certainty::Likely },
            )
        };
        found.into_iter().map(source).collect()
    }

    fn is_at(&self, holder: &Holder, target: &Target) -> bool {
        let address = &self.context.instance(holder.id).address;
        address.resource() == target.resource
            && (target.key.is_empty() || address.key() == target.key)
            && holder.attribute.overlaps(&target.attribute)
    }

    /// The instances that a target may stand for, and whether it names just that one.
    pub(super) fn instances_of(&self, subject: Subject, target: &Target) -> (Vec<usize>, bool) {
        let find = |key: &str| self.by_address.get(&*format!("{}{key}", target.resource)).copied();
        if let Some(id) = find(&target.key) {
            return (vec![id], true);
        }
        if !target.key.is_empty() {
            return (Vec::new(), true);
        }
        // Two resources with the same keys nearly always go key by key.
        let ids = find(subject.instance.address.key()).map(|id| vec![id]);
        (ids.or_else(|| self.by_resource.get(&*target.resource).cloned()).unwrap_or_default(), false)
    }

    /// Of all that held the value, the one that made it, and not those that refer to it as we do.
    pub(super) fn by_value(
        &self,
        subject: Subject,
        path: &Path,
        forces: bool,
        mut holders: Vec<&Holder>,
    ) -> Vec<Source> {
        let dependencies = subject.instance.dependencies.as_ref().filter(|names| !names.is_empty());
        let rank = |holder: &Holder| {
            (holder.is_identifier(), !self.is_derived(holder), nearness(self.context, subject.id, holder.id))
        };
        // Two resources that change one attribute alike were edited alike, and neither follows the other.
        let stands_out = |holder: &Holder| {
            let is_name = is_own_name(self.context.instance(holder.id), holder.attribute.attribute())
                && holder.attribute.steps().len() == 1;
            let has_drifted =
                self.context.instance(holder.id).stored.is_some() && !self.context.instance(holder.id).acts();
            let is_other = holder.attribute != *path
                && !is_own_name(subject.instance, path.attribute())
                && !CONVENTIONS.user_maps.has_word_of(path.attribute());
            let is_computed = holder.next.is_unknown() && (forces || holder.attribute != *path);
            !self.context.plan.has_config()
                && rank(holder).1
                && (is_computed || has_drifted || (is_name && is_other))
        };
        holders.retain(|holder| match dependencies {
            Some(names) => names.contains(&self.context.instance(holder.id).address.config()),
            None => {
                self.may_have_made(holder)
                    && ((holder.next.is_unknown() && holder.is_identifier()) || stands_out(holder))
            }
        });
        holders.retain(|holder| !self.refuted.contains(&(subject.id, holder.id)));
        let best = holders.iter().map(|holder| rank(holder)).max();
        holders.retain(|holder| Some(rank(holder)) == best);
        let source = |holder: &Holder| {
            // Two with one attribute, such as `vpc_id`, may both have it from a third.
            let other = self.context.subject(holder.id);
            let may_be_peer = dependencies.is_none()
                && holder.attribute == *path
                && holder.next.is_unknown()
                && other.setter(path) != Some(Setter::Provider)
                && (path.attribute() == "name" || !is_own_name(other.instance, path.attribute()));
            let certainty = if may_be_peer { Certainty::Possible } else { Certainty::Likely };
            Source { attribute: holder.attribute.clone(), ..Source::new(holder.id, Basis::Value, certainty) }
        };
        best_of(holders.into_iter().map(source).collect())
    }

    fn by_dependency(&self, subject: Subject, old: &Value) -> Vec<Source> {
        let unknown_attribute = |id: usize| {
            let other = self.context.subject(id);
            let relevant = other
                .instance
                .relevant
                .iter()
                .map(|path| self.context.redactor.path(path, &[other.planned()]));
            let mut used = relevant.filter(|path| other.planned().at(path).has_unknown());
            if self.has_relevant_attributes {
                used.next()
            } else {
                other.planned().has_unknown().then(Path::default)
            }
        };
        let mut ids = self.acting_dependencies(subject);
        ids.retain(|&id| unknown_attribute(id).is_some());
        let is_spelled_out = |id: &usize| {
            let mut lost = self.context.subject(*id).deltas().iter().map(|delta| &delta.diff);
            lost.any(|diff| {
                diff.after.is_unknown() && is_distinctive(&diff.before) && contains(old, &diff.before)
            })
        };
        let has_match = ids.iter().any(is_spelled_out);
        ids.retain(|id| !has_match || is_spelled_out(id));
        let ids = self.nearest(ids);
        let is_one_block = ids.windows(2).all(|pair| {
            self.context.instance(pair[0]).address.config() == self.context.instance(pair[1]).address.config()
        });
        let certainty = if has_match || is_one_block { Certainty::Likely } else { Certainty::Possible };
        let source = |id| Source {
            attribute: unknown_attribute(id).unwrap_or_default(),
            ..Source::new(id, Basis::Dependency, certainty)
        };
        ids.into_iter().map(source).collect()
    }
}

/// The surest sources, each instance once.
pub(super) fn best_of(mut sources: Vec<Source>) -> Vec<Source> {
    let best = sources.iter().map(|source| source.certainty).min();
    sources.retain(|source| Some(source.certainty) == best);
    sources.stable_sort_by_key(|source| source.id);
    sources.dedup_by_key(|source| source.id);
    sources.truncate(MAX_SOURCES);
    sources
}
