//! Something in the resource's `replace_triggered_by` changes.
//!
//! The config says what, and the plan does not. Without the config: a trigger is a dependency in the same module that is updated or
//! replaced, so those are the candidates, and first among them those that no argument refers to.

use crate::config::syntax::{Access, Node, Op, Term};
use crate::explain::links::{Basis, Source};
use crate::explain::{Context, Finding, Subject};
use crate::plan::{Instance, Reason};
use crate::value::{Path, Step};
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
    let Term::Traversal(_, ops) = &entry.term else { return Vec::new() };
    let step = |op: &Op| match &op.kind {
        Access::Attribute(name) => Some(Step::Key(name.as_str().into())),
        Access::Index(key) | Access::Dotted(key) => {
            let key = scene.evaluator.in_instance(address, key)?.to_value();
            key.as_str()
                .map(|key| Step::Key(key.into()))
                .or_else(|| key.scalar_text()?.parse().ok().map(Step::Index))
        }
        _ => None,
    };
    let steps: Vec<Step> = ops.iter().skip(1).map_while(step).collect();
    let has_key = ops.get(1).is_some_and(|op| !matches!(op.kind, Access::Attribute(_))) && !steps.is_empty();
    let (key, attribute) = steps.split_at(usize::from(has_key));
    let (key, attribute) = (
        Path::from_iter(key.to_vec()).to_hcl(),
        scene.redactor.path(&attribute.iter().cloned().collect(), &[]),
    );
    let is_chosen = |other: &Instance| {
        key.is_empty()
            || other.address.key().trim_matches(['[', ']', '"']) == key.trim_matches(['[', ']', '"'])
    };
    let fires = |id: &usize| {
        let other = scene.subject(*id);
        matches!(other.instance.action, Action::Update | Action::Replace)
            && (attribute.is_root() || other.deltas_at(&attribute).next().is_some())
    };
    let ids = entry
        .path()
        .map(|path| context.links.instances_at(address.module(), &path.prefix(2).to_string()))
        .unwrap_or_default();
    let source = |id: usize| Source {
        attribute: attribute.clone(),
        ..Source::new(id, Basis::Reference, Certainty::Proven)
    };
    ids.iter()
        .copied()
        .filter(|&id| is_chosen(scene.instance(id)))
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
