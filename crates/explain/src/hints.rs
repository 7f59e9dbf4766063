//! Whether an array is a list or a set. A schema decides, then what the input shows, then a catalog.

use whyplan_eval::diff::{Hints, Nature};
use whyplan_eval::identity::{order, recipes};
use whyplan_eval::redact::Sides;
use whyplan_model::plan::config::Block;
use whyplan_model::plan::{Collection, Instance};
use whyplan_model::schema::Shape;
use whyplan_model::value::{Kind, Path, Step, Value};

use super::respelling;
use crate::PlanContext;

/// A reordered set shows in its first few elements.
const MAX_COMPARED: usize = 16;

pub(super) fn all<'a>(
    instance: &'a Instance,
    context: &'a PlanContext,
    block: Option<&'a Block>,
    sides: &'a Sides,
    replace_paths: &'a [Path],
    in_place: bool,
) -> Hints<'a> {
    let knowledge = context.knowledge(instance);
    let known = move |path: &Path| {
        let values = [&sides.refreshed, &sides.planned].map(|side| side.at(path));
        let nature =
            stated(path, instance, knowledge.declared).or_else(|| nature(path, sides, replace_paths, block));
        // A recipe and a catalog are of versions far apart. What both have as a set is one, in whatever order.
        let has_recipe = || recipes::is_known_set(instance.address.resource_type(), path, values);
        let may_be_set = || {
            !context.plan.coverage.unchanged
                || has_recipe()
                || !values.iter().any(|side| order::rules_out_set(side.elements()))
        };
        match knowledge
            .listed_collection(path)
            .filter(|_| nature.is_none_or(|nature| nature == Nature::MaybeSet))
        {
            Some(Collection::Set) if may_be_set() => return Some(Nature::Set),
            Some(_) => return Some(Nature::List),
            None => {}
        }
        let is_open = || {
            nature.map_or_else(
                || !values.iter().any(|side| order::rules_out_set(side.elements())),
                |nature| nature == Nature::MaybeSet,
            )
        };
        if has_recipe() && is_open() { Some(Nature::Set) } else { nature }
    };
    let canonical = move |path: &Path, set: &Value| respelling::canonical(instance, knowledge, path, set);
    Hints { known: Box::new(known), canonical: Box::new(canonical), in_place }
}

/// What a schema or the input says outright.
pub(super) fn stated(path: &Path, instance: &Instance, shape: Option<&Shape>) -> Option<Nature> {
    let printed = || instance.collections.get(&path.without_indices()).copied();
    Some(match shape.and_then(|shape| shape.collection(path)).or_else(printed)? {
        Collection::List => Nature::List,
        Collection::Set => Nature::Set,
        Collection::Either => Nature::MaybeSet,
    })
}

fn nature(path: &Path, sides: &Sides, replace_paths: &[Path], block: Option<&Block>) -> Option<Nature> {
    let planned = sides.planned.at(path).elements();
    // A replace path never enters a set, and nearly always enters a list whose length stays.
    let enters = |forced: &Path| {
        forced.is_within(path) && matches!(forced.steps().get(path.steps().len()), Some(Step::Index(_)))
    };
    if replace_paths.iter().any(enters) {
        return Some(Nature::List);
    }
    let written = block.and_then(|block| block.body().at(path)?.written_elements()).unwrap_or_default();
    if planned.is_empty() || order::rules_out_set(planned) {
        return None;
    }
    if planned.len() < written.len() || is_reordered(&written, planned) {
        return Some(Nature::Set);
    }
    // Blocks that a plan records as one constant, with a null for each member that is left out, are the
    // SDK's "attributes as blocks". Providers use those for sets of rules.
    let is_attribute_mode = || {
        written
            .iter()
            .any(|element| element.children().filter(|member| member.kind == Kind::Null).count() > 1)
    };
    let is_lone = planned.len() == 1 && sides.refreshed.at(path).elements().len() == 1;
    (is_lone && (replace_paths.contains(path) || is_attribute_mode())).then_some(Nature::MaybeSet)
}

/// A list keeps the order that it was written in.
fn is_reordered(written: &[Value], planned: &[Value]) -> bool {
    let fits = |written: &Value, planned: &Value| {
        let mut constants =
            written.members().iter().filter_map(|(key, member)| Some((key, member.scalar_text()?)));
        constants.all(|(key, text)| planned.get(key).scalar_text() == Some(text))
    };
    let is_elsewhere = |(written, there): (&Value, &Value)| {
        !fits(written, there) && planned.iter().any(|other| fits(written, other))
    };
    written.len() == planned.len() && written.iter().zip(planned).take(MAX_COMPARED).any(is_elsewhere)
}
