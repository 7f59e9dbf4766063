//! Sensitive marks, which Terraform stores, and plans an update for when only they change.

use whyplan_model::plan::Instance;
use whyplan_model::schema::Shape;
use whyplan_model::value::{Lazy, Step, Value};

use super::Case;
use crate::evaluate::{End, SENSITIVE, Val};

/// With the marks that a reference gets from the provider's schema.
pub(super) fn as_seen(instance: &Instance, shape: &Shape) -> Instance {
    let marked = |side: &Option<Lazy>| side.as_ref().map(|side| Lazy::Ready(shape.marked(&side.load())));
    Instance {
        stored: None,
        refreshed: marked(&instance.refreshed),
        planned: marked(&instance.planned),
        ..instance.clone()
    }
}

/// `planned` with the configuration's marks, if those of some plain argument are not the state's.
pub(super) fn changed(case: &Case, planned: &Value) -> Option<Value> {
    let tool = case.predictor.state.tool.as_deref().unwrap_or_default();
    if tool.starts_with("Terraform 0.") || case.model.is_legacy {
        return None;
    }
    let mut is_changed = false;
    let remarked = planned.map_children(|step, value| {
        let Step::Key(name) = step else { return value.clone() };
        let is_ours = |name: &str| {
            case.model.shape.field(name).is_some_and(|field| {
                !field.is_sensitive && !field.behaviour.is_inferred && !field.shape.has_blocks()
            })
        };
        let written = case
            .written
            .get(&name)
            .filter(|written| written.is_settled() && is_ours(&name) && !value.is_empty());
        let (was, is) = (
            case.prior.get(&name).any(&|part| part.marked),
            written.is_some_and(|written| written.all_marks() & SENSITIVE != 0),
        );
        match written {
            // What another provider calls sensitive may not be known to us.
            Some(written)
                if was != is && (is || !is_from_resource(written)) && value == case.prior.get(&name) =>
            {
                is_changed = true;
                as_written(value, written)
            }
            _ => value.clone(),
        }
    });
    is_changed.then_some(remarked)
}

fn is_from_resource(written: &Val) -> bool {
    written
        .parts()
        .iter()
        .flat_map(|part| part.provenances.iter())
        .any(|provenance| matches!(provenance.end, End::Attribute(..)))
}

fn as_written(value: &Value, written: &Val) -> Value {
    if !value.is_mapping() || written.marks & SENSITIVE != 0 {
        return Value { marked: written.all_marks() & SENSITIVE != 0, ..value.clone() };
    }
    let inner = value.map_children(|step, child| match &step {
        Step::Key(key) if let Some(written) = written.get(key) => as_written(child, written),
        _ => child.clone(),
    });
    Value { marked: false, ..inner }
}
