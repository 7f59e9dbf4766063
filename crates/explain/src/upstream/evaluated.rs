//! The trace of one attribute, from the provenances of its evaluated value. It is exact per attribute and instance.

use std::collections::HashSet;

use whyplan_base::{Gap, StableSort};
use whyplan_eval::diff::Diff;
use whyplan_eval::evaluate::{End, Provenance, Val};
use whyplan_model::value::{Path, Value, show};

use super::trace::Target;
use super::{Trace, Upstream};
use crate::Subject;

/// A collection of more parts than this is told by its first ones.
const MAX_PROVENANCES: usize = 256;

impl Upstream<'_> {
    /// What makes the value at `path` unknown. `None` when the sources do not have the instance.
    pub(crate) fn trace_unknown(&self, subject: Subject, path: &Path) -> Option<Trace> {
        let (value, is_there) = subject.configured()?.value.at(path);
        let parts = if is_there { value.parts() } else { Vec::new() };
        let pending = parts.into_iter().filter(|part| !part.has_outline());
        Some(
            self.traced(
                pending.map(|part| (part, part.is_unknown())),
                value.first_gap().filter(|_| is_there),
            ),
        )
    }

    /// Where the value at `path` comes from. Only its parts that are new in `diff` are exact.
    pub(crate) fn trace_known(&self, subject: Subject, path: &Path, diff: &Diff) -> Option<Trace> {
        let (value, is_there) = subject.configured()?.value.at(path);
        let parts = if is_there { by_novelty(value, diff) } else { Vec::new() };
        Some(self.traced(parts.into_iter(), value.first_gap().filter(|_| is_there)))
    }

    fn traced<'v>(&self, parts: impl Iterator<Item = (&'v Val, bool)>, gap: Option<Gap>) -> Trace {
        let mut trace = Trace { is_evaluated: true, gap, ..Trace::default() };
        for (provenance, is_exact) in parts
            .flat_map(|(part, is_exact)| {
                part.provenances.iter().map(move |provenance| (provenance, is_exact))
            })
            .take(MAX_PROVENANCES)
        {
            match &provenance.end {
                End::Attribute(id, attribute) => {
                    let address = &self.context.instance(*id).address;
                    trace.targets.push(Target {
                        resource: address.resource().into(),
                        key: address.key().into(),
                        attribute: self
                            .context
                            .redactor
                            .path(attribute, &[self.context.subject(*id).planned()]),
                        via: via(provenance),
                        exact: is_exact && !provenance.is_aside,
                    });
                }
                End::Function(name) => trace.functions.push((name, is_exact, via(provenance))),
                End::Input(name) if is_exact || trace.root_variables.is_empty() => {
                    trace.root_variables.push(name.to_string())
                }
                End::Input(_) | End::Written => {}
            }
        }
        trace
    }
}

fn via(provenance: &Provenance) -> Vec<String> {
    provenance.hops().filter(|hop| !hop.name.is_empty()).map(|hop| hop.name.to_string()).collect()
}

/// The innermost parts of `value`, each with whether the old value lacks it. Those come first.
pub(crate) fn by_novelty<'a>(value: &'a Val, diff: &Diff) -> Vec<(&'a Val, bool)> {
    let text = |value: &Value| show::line(value, 200).trim_matches('"').to_owned();
    let changed = diff.leaves();
    let texts = |side: fn(&Diff) -> &Value| {
        changed.iter().flat_map(|leaf| side(leaf).leaves()).map(text).collect::<HashSet<_>>()
    };
    let (old, new) = (texts(|diff| &diff.before), texts(|diff| &diff.after));
    let is_new = |part: &Val| {
        let text = text(&part.to_value());
        std::ptr::eq(part, value) || (part.is_settled() && new.contains(&text) && !old.contains(&text))
    };
    let innermost =
        value.parts().into_iter().filter(|part| part.children().next().is_none() || !part.has_outline());
    let mut parts: Vec<(&Val, bool)> =
        innermost.map(|part| (part, is_new(part) && part.first_gap().is_none())).collect();
    parts.stable_sort_by_key(|(_, is_new)| !is_new);
    parts
}
