//! Something that the resource lists in `replace_triggered_by` changes.
//!
//! ```text
//! lifecycle {
//!   replace_triggered_by = [aws_vpc.main]
//! }
//! ```
//!
//! If that is too eager, name one attribute and not a whole resource. Only the config says which entry fires. Without it,
//! the candidates are the dependencies in the same module that are updated or replaced.

use whyplan_base::{Action, Certainty, code, listed, prose};
use whyplan_model::config::syntax::Node;
use whyplan_model::plan::Reason;

use crate::upstream::{Basis, Source};
use crate::{Axis, Cause, Find, Finding, Fix, FixKind, Relations, Rule, Site, Subject};

pub static CAUSE: Cause = Cause {
    fixes: &[FixKind::KeepsIntent],
    ..Cause::new("replace-triggered", "replacement triggered", Axis::Resource)
};

pub(super) const RULES: &[Rule] = &[Rule { rank: 50, find: Find::Resource(find) }];

const MAX_TRIGGERS: usize = 16;

fn find(subject: Subject, relations: &Relations) -> Option<Finding> {
    if subject.instance.reason != Some(Reason::Triggered) {
        return None;
    }
    let (context, list) = (subject.context, code("replace_triggered_by"));
    if let Some(finding) = from_config(subject, relations) {
        return Some(finding);
    }
    let ids = candidates(subject, relations);
    let names = listed(ids.iter().map(|&id| code(context.address(id))));
    let (certainty, summary, brief) = match ids[..] {
        [] => (
            Certainty::Possible,
            prose!("It is replaced because something in its {list} changes."),
            prose!("something in {list} changes"),
        ),
        [only] => (
            Certainty::Likely,
            prose!("It is replaced because something in its {list} changes, most likely {names}."),
            prose!("{list} fires, likely on {}", context.subject(only).short_name()),
        ),
        _ => (
            Certainty::Possible,
            prose!("It is replaced because something in its {list} changes. The candidates are {names}."),
            prose!("something in {list} changes"),
        ),
    };
    let finding = Finding::new(&CAUSE, Certainty::Proven, summary)
        .brief(brief)
        .topic(prose!("Triggered by {list}"))
        .because(prose!(
            "The plan gives this reason, but not the trigger. We infer that from what else changes, and \
             from any dependencies in the state."
        ))
        .sources(ids.into_iter().map(|id| Source::new(id, Basis::Dependency, certainty)).collect());
    let narrow = Fix::new(
        FixKind::KeepsIntent,
        prose!("If this is too eager, name one attribute in {list} rather than a whole resource"),
    );
    Some(finding.fix(narrow))
}

fn from_config(subject: Subject, relations: &Relations) -> Option<Finding> {
    let (context, list) = (subject.context, subject.configured()?.block.lifecycle("replace_triggered_by")?);
    let mut sources: Vec<Source> =
        list.listed().iter().flat_map(|entry| fired(subject, relations, entry)).collect();
    sources.dedup_by_key(|source| source.id);
    let (first, name) = (sources.first()?, code("replace_triggered_by"));
    let summary = prose!(
        "It is replaced because its {name} names {}, where a change is planned.",
        listed(sources.iter().map(|source| source.name(context, true)))
    );
    let narrow = first.attribute.is_root().then(|| {
        Fix::new(
            FixKind::KeepsIntent,
            prose!("If this is too eager, name one attribute in {name} rather than a whole resource"),
        )
        .at(Site::Last)
    });
    let finding = Finding::new(&CAUSE, Certainty::Proven, summary)
        .brief(prose!("{name} fires on {}", first.name(context, false)))
        .topic(prose!("Triggered by {name}"));
    Some(finding.at(Some(&list.place)).sources(sources.clone()).fix(narrow))
}

/// The instances that make one entry of the list fire: they are updated or replaced, at its attribute if it has one.
fn fired(subject: Subject, relations: &Relations, entry: &Node) -> Vec<Source> {
    let (context, address) = (subject.context, &subject.instance.address);
    let Some(trigger) = context.evaluator.trigger(address, entry) else { return Vec::new() };
    let attribute = context.redactor.path(&trigger.attribute, &[]);
    let fires = |id: &usize| {
        let other = context.subject(*id);
        other.instance.is_edited() && (attribute.is_root() || other.deltas_at(&attribute).next().is_some())
    };
    let ids = relations.upstream.instances_at(address.module(), &trigger.resource);
    let source = |id: usize| Source {
        attribute: attribute.clone(),
        ..Source::new(id, Basis::Reference, Certainty::Proven)
    };
    ids.iter()
        .copied()
        .filter(|&id| trigger.names(context.instance(id)))
        .filter(fires)
        .take(MAX_TRIGGERS)
        .map(source)
        .collect()
}

fn candidates(subject: Subject, relations: &Relations) -> Vec<usize> {
    let (context, address) = (subject.context, &subject.instance.address);
    let is_recorded = subject.instance.dependencies.is_some();
    let mut ids = if is_recorded {
        relations.upstream.acting_dependencies(subject)
    } else {
        relations.upstream.edited_beside(subject)
    };
    ids.retain(|&id| {
        let other = context.instance(id);
        other.address.module() == address.module() && matches!(other.action, Action::Update | Action::Replace)
    });
    let references = subject
        .block
        .map(|block| [block.body().references(), block.depends_on.clone()].concat())
        .unwrap_or_default();
    let referred: Vec<usize> = references
        .iter()
        .flat_map(|reference| relations.upstream.acting_at(address.module(), reference))
        .collect();
    let mut ids = relations.upstream.nearest(ids);
    for prefer in [&(|id: &usize| !referred.contains(id)) as &dyn Fn(&usize) -> bool, &|id| {
        context.instance(*id).address.key() == address.key()
    }] {
        if ids.iter().any(prefer) {
            ids.retain(prefer);
        }
    }
    ids
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::*;

    #[test]
    fn the_plan_gives_a_trigger_as_its_reason() {
        assert_eq!(
            Example::new([Instance {
                reason: Some(Reason::Triggered),
                ..change("example_thing.this", Action::Replace, r#"{"size": 1}"#, r#"{"size": 1}"#)
            }])
            .finds(&CAUSE),
            Some(Certainty::Proven)
        );
    }

    #[test]
    fn a_requested_replacement_was_not_triggered() {
        assert_eq!(
            Example::new([Instance {
                reason: Some(Reason::Requested),
                ..change("example_thing.this", Action::Replace, r#"{"size": 1}"#, r#"{"size": 1}"#)
            }])
            .finds(&CAUSE),
            None
        );
    }
}
