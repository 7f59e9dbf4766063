//! `ignore_changes` copies the prior value over the configured one, where its path can be followed in both.

use crate::schema::Shape;
use crate::value::{Path, Step, Value};

/// The empty path stands for `all`.
pub(super) fn apply(config: &Value, prior: &Value, shape: &Shape, paths: &[Path]) -> Value {
    paths
        .iter()
        .fold(config.clone(), |config, path| copied(&config, prior, shape, path.steps()).unwrap_or(config))
}

fn copied(config: &Value, prior: &Value, shape: &Shape, steps: &[Step]) -> Option<Value> {
    let [step, rest @ ..] = steps else { return Some(prior.or_null()) };
    match (shape, step) {
        _ if config.is_unknown() => None,
        // A last key need be in neither map.
        (Shape::Map(_) | Shape::Other, Step::Key(key)) if rest.is_empty() => {
            (config.get(key) != prior.get(key)).then(|| config.with(key, prior.get(key).clone()))
        }
        (Shape::Object(_) | Shape::Map(_) | Shape::Other, Step::Key(key))
            if config.is_mapping() && prior.is_mapping() =>
        {
            let inner = shape.field(key).map_or(shape.element(), |field| &field.shape);
            let is_there = !matches!(shape, Shape::Object(_)) || shape.field(key).is_some();
            Some(config.with(key, copied(config.get(key), prior.get(key), inner, rest).filter(|_| is_there)?))
        }
        (Shape::List(_) | Shape::Other, Step::Index(at)) => {
            let mut elements = config.elements().to_vec();
            *elements.get_mut(*at)? =
                copied(config.elements().get(*at)?, prior.elements().get(*at)?, shape.element(), rest)?;
            Some(Value { marked: config.marked, ..Value::sequence(elements) })
        }
        _ => None,
    }
}
