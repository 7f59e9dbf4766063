//! The proposed state: the configuration, in which a computed attribute that is left out keeps its prior value.
//!
//! Blocks of a list are paired by position. One of a set takes the first prior element that differs from it only
//! in computed members which it leaves out. Null is not `""` here, so that is enough to lose the partner.

use std::collections::HashMap;

use whyplan_model::schema::{Field, Setter, Shape};
use whyplan_model::value::{ABSENT, Step, Value};

use super::fits;

pub(super) fn object(shape: &Shape, prior: &Value, config: &Value) -> Value {
    config.map_children(|step, new| {
        let Step::Key(name) = step else { return new.clone() };
        let (field, old) = (shape.field(&name), prior.get(&name));
        match field {
            Some(field) if new.is_null() && field.is_computed() && !was_configured(field, old) => {
                old.or_null()
            }
            Some(field) if field.behaviour.is_inferred && fits(&field.shape, new, old) => old.or_null(),
            Some(field) if is_merged(field) => nested(&field.shape, old, new),
            _ => new.clone(),
        }
    })
}

/// A plain attribute is taken as it is written, even if it holds objects.
fn is_merged(field: &Field) -> bool {
    field.shape.has_blocks() && (field.setter.is_none() || field.is_nested || field.behaviour.is_inferred)
}

/// A nested attribute that holds what only a configuration can set was once written, and is now taken out.
fn was_configured(field: &Field, prior: &Value) -> bool {
    let objects =
        if matches!(field.shape, Shape::Object(_)) { vec![prior] } else { prior.children().collect() };
    let is_set = |(name, member): (&String, &Field)| {
        !member.is_computed() && objects.iter().any(|object| !object.get(name).is_null())
    };
    field.is_nested && field.setter == Some(Setter::Either) && field.shape.element().fields().any(is_set)
}

fn nested(shape: &Shape, prior: &Value, config: &Value) -> Value {
    let Shape::Set(element) = shape else {
        return match shape {
            Shape::Object(_) => object(shape, prior, config),
            _ => config.map_children(|step, new| object(shape.element(), prior.child(&step), new)),
        };
    };
    let firm = |object: &Value| -> Vec<Value> {
        let members = element.fields().filter(|(_, field)| !field.is_computed() && !field.shape.has_blocks());
        members.map(|(name, _)| object.get(name).or_null()).collect()
    };
    let mut unused = HashMap::<Vec<Value>, Vec<&Value>>::new();
    prior.elements().iter().for_each(|old| unused.entry(firm(old)).or_default().push(old));
    config.map_children(|_, new| {
        let partner = unused.get_mut(&firm(new)).and_then(|candidates| {
            let at = candidates.iter().position(|old| is_compatible(element, old, new))?;
            Some(candidates.remove(at))
        });
        object(element, partner.unwrap_or(&ABSENT), new)
    })
}

fn is_compatible(shape: &Shape, prior: &Value, config: &Value) -> bool {
    shape.fields().all(|(name, field)| {
        let (old, new) = (prior.get(name).or_null(), config.get(name));
        match &field.shape {
            _ if old == *new || (field.is_computed() && new.is_null()) => true,
            Shape::Object(_) => {
                old.is_mapping() && new.is_mapping() && is_compatible(&field.shape, &old, new)
            }
            Shape::List(inner) if is_merged(field) => {
                old.elements().len() == new.elements().len()
                    && old
                        .elements()
                        .iter()
                        .zip(new.elements())
                        .all(|(old, new)| is_compatible(inner, old, new))
            }
            _ => false,
        }
    })
}
