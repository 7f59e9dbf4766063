//! What a provider on the plugin framework plans. It compares values exactly, so null differs from empty.

use std::collections::HashSet;

use whyplan_model::schema::{Field, Shape};
use whyplan_model::value::{ABSENT, Kind, Value};

use super::typed::as_set;

/// `prior` is absent for a new object.
pub(super) fn object(shape: &Shape, prior: &Value, config: &Value, proposed: &Value) -> Value {
    if !proposed.is_mapping() {
        return proposed.clone();
    }
    let member = |(name, field): (&String, &Field)| {
        let (old, written, new) = (prior.get(name), config.get(name), proposed.get(name));
        let value = match &field.behaviour.default {
            _ if field.is_write_only => Kind::Null.into(),
            Some(default) if written.is_null() && !(field.behaviour.is_kept && prior.is_mapping()) => {
                default.clone()
            }
            _ if written.is_null() && field.is_computed() && !prior.is_mapping() => Kind::Unknown.into(),
            _ if written.is_null() && field.behaviour.is_kept && prior.is_mapping() => old.or_null(),
            _ if written.is_null() || !field.shape.has_blocks() => new.clone(),
            _ => nested(&field.shape, old, written, new),
        };
        // An attribute that is newer than the state has no key there.
        (*old != ABSENT || !prior.is_mapping() || !value.is_empty())
            .then(|| (name.as_str().into(), if value == *old { old.clone() } else { value }))
    };
    Value { marked: proposed.marked, ..Value::mapping(shape.fields().filter_map(member).collect()) }
}

fn nested(shape: &Shape, prior: &Value, config: &Value, proposed: &Value) -> Value {
    match shape {
        Shape::Object(_) => object(shape, prior, config, proposed),
        Shape::Set(element) if proposed.is_sequence() => {
            let held: HashSet<&Value> = prior.elements().iter().collect();
            let planned = config.elements().iter().zip(proposed.elements());
            let planned = planned.map(|(written, new)| {
                object(element, if held.contains(new) { new } else { &ABSENT }, written, new)
            });
            Value { marked: proposed.marked, ..Value::sequence(as_set(planned.collect())) }
        }
        _ => proposed
            .map_children(|step, new| object(shape.element(), prior.child(&step), config.child(&step), new)),
    }
}
