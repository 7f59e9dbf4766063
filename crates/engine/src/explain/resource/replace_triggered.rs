//! Something in the resource's `replace_triggered_by` changes.
//!
//! The config says what, and the plan does not. Without the config: a trigger is a dependency in the same module that is updated or
//! replaced, so those are the candidates, and first among them those that no argument refers to.

use crate::config::syntax::Node;
use crate::explain::links::{Basis, Source};
use crate::explain::{Context, Finding, Subject};
use crate::plan::Reason;
use crate::vocabulary::{Action, Cause, Certainty, Fix, Site, code, listed, prose};

const MOST_TRIGGERS: usize = 16;

pub(super) fn find(subject: Subject, context: &Context) -> Option<Finding> {
    if subject.instance.reason != Some(Reason::Triggered) {
        return None;
    }
    let (scene, list) = (subject.scene, code("replace_triggered_by"));
    if let Some(finding) = from_config(subject, context) {
        return Some(finding);
    }
    let ids = candidates(subject, context);
    let names = listed(ids.iter().map(|&id| code(scene.address(id))));
    let (certainty, summary, brief) = match ids[..] {
        [] => (
            Certainty::Possible,
            prose!("It is replaced because something in its {list} changes."),
            prose!("something in {list} changes"),
        ),
        [only] => (
            Certainty::Likely,
            prose!("It is replaced because something in its {list} changes, most likely {names}."),
            prose!("{list} fires, likely on {}", scene.subject(only).short_name()),
        ),
        _ => (
            Certainty::Possible,
            prose!("It is replaced because something in its {list} changes. The candidates are {names}."),
            prose!("something in {list} changes"),
        ),
    };
    let finding = Finding::new(Cause::ReplaceTriggered, Certainty::Proven, summary)
        .brief(brief)
        .topic(prose!("Triggered by {list}"))
        .because(prose!("The plan gives this reason, but not the trigger. We infer that from what else changes, and from any dependencies in the state."))
        .sources(ids.into_iter().map(|id| Source::new(id, Basis::Dependency, certainty)).collect());
    let narrow =
        Fix::new(prose!("If this is too eager, name one attribute in {list} rather than a whole resource"));
    Some(finding.fix(narrow))
}

fn from_config(subject: Subject, context: &Context) -> Option<Finding> {
    let (scene, list) = (subject.scene, subject.configured()?.block.lifecycle("replace_triggered_by")?);
    let mut sources: Vec<Source> =
        list.listed().iter().flat_map(|entry| fired(subject, context, entry)).collect();
    sources.dedup_by_key(|source| source.id);
    let (first, name) = (sources.first()?, code("replace_triggered_by"));
    let summary = prose!(
        "It is replaced because its {name} names {}, where a change is planned.",
        listed(sources.iter().map(|source| source.name(scene, true)))
    );
    let narrow = first.attribute.is_root().then(|| {
        Fix::new(prose!("If this is too eager, name one attribute in {name} rather than a whole resource"))
            .at(Site::Last)
    });
    let finding = Finding::new(Cause::ReplaceTriggered, Certainty::Proven, summary)
        .brief(prose!("{name} fires on {}", first.name(scene, false)))
        .topic(prose!("Triggered by {name}"));
    Some(finding.at(Some(&list.place)).sources(sources.clone()).fix(narrow))
}

/// The instances that make one entry of the list fire: they are updated or replaced, at its attribute if it has one.
fn fired(subject: Subject, context: &Context, entry: &Node) -> Vec<Source> {
    let (scene, address) = (subject.scene, &subject.instance.address);
    let Some(trigger) = scene.evaluator.trigger(address, entry) else { return Vec::new() };
    let attribute = scene.redactor.path(&trigger.attribute, &[]);
    let fires = |id: &usize| {
        let other = scene.subject(*id);
        other.instance.is_edited() && (attribute.is_root() || other.deltas_at(&attribute).next().is_some())
    };
    let ids = context.links.instances_at(address.module(), &trigger.resource);
    let source = |id: usize| Source {
        attribute: attribute.clone(),
        ..Source::new(id, Basis::Reference, Certainty::Proven)
    };
    ids.iter()
        .copied()
        .filter(|&id| trigger.names(scene.instance(id)))
        .filter(fires)
        .take(MOST_TRIGGERS)
        .map(source)
        .collect()
}

fn candidates(subject: Subject, context: &Context) -> Vec<usize> {
    let (scene, address) = (subject.scene, &subject.instance.address);
    let is_recorded = subject.instance.dependencies.is_some();
    let mut ids = if is_recorded {
        context.links.acting_dependencies(subject)
    } else {
        context.links.edited_beside(subject)
    };
    ids.retain(|&id| {
        let other = scene.instance(id);
        other.address.module() == address.module() && matches!(other.action, Action::Update | Action::Replace)
    });
    let references = subject
        .block
        .map(|block| [block.body().references(), block.depends_on.clone()].concat())
        .unwrap_or_default();
    let referred: Vec<usize> = references
        .iter()
        .flat_map(|reference| context.links.acting_at(address.module(), reference))
        .collect();
    let mut ids = context.links.nearest(ids);
    for prefer in [&(|id: &usize| !referred.contains(id)) as &dyn Fn(&usize) -> bool, &|id| {
        scene.instance(*id).address.key() == address.key()
    }] {
        if ids.iter().any(prefer) {
            ids.retain(prefer);
        }
    }
    ids
}
