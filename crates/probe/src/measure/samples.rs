//! The values to try for each field, and the least configuration that can be made of them.

use std::collections::HashMap;

use serde_json::Value as Json;

use super::field_path::FieldPath;
use super::forms;
use crate::schema::{Block, Field, Shape, keyed, split_type};
use crate::value::Value;

/// How many of an enum's values are tried. Some have hundreds.
const MAX_CHOICES: usize = 6;

/// Strings and numbers that the provider accepts, by field. For a collection they are its elements.
#[derive(Default)]
pub struct Samples(HashMap<usize, Vec<Value>>);

impl Samples {
    pub fn learn(&mut self, field: &Field, scalars: Vec<Value>) {
        self.0.insert(field.id, scalars);
    }

    pub fn learned(&self, field: &Field) -> &[Value] {
        self.0.get(&field.id).map_or(&[], Vec::as_slice)
    }

    /// At least one value for the field, each unlike the others.
    pub fn values(&self, field: &Field) -> Vec<Value> {
        match &field.shape {
            Shape::Plain(ty) => values_of(ty, self.learned(field)),
            Shape::Nested(nested) => vec![nested.wrap(vec![self.least(&nested.block)])],
        }
    }

    pub fn first(&self, field: &Field) -> Value {
        self.values(field).swap_remove(0)
    }

    /// An object with only what is required.
    pub fn least(&self, block: &Block) -> Value {
        block.object(|field| if field.is_required() { self.first(field) } else { field.absent() })
    }

    /// Like `least`, with other values where there are any.
    pub fn other(&self, block: &Block) -> Value {
        block.object(|field| match field.nested() {
            _ if !field.is_required() => field.absent(),
            Some(nested) => nested.wrap(vec![self.other(&nested.block)]),
            None => self.values(field).into_iter().take(2).next_back().unwrap_or(Value::Null),
        })
    }

    pub fn place(&self, resource: &mut Value, field_path: &FieldPath, value: Value) {
        field_path.write(resource, value, &|block| self.least(block));
    }
}

/// The type of a plain attribute, or of the elements of its collections.
pub fn scalar_type(field: &Field) -> Option<&str> {
    let mut ty = field.plain()?;
    while let ("list" | "set" | "map", element) = split_type(ty) {
        ty = element;
    }
    ty.as_str()
}

/// Values of a type, built from these scalars or else from stock ones. Collections get one of two elements too.
pub fn values_of(ty: &Json, scalars: &[Value]) -> Vec<Value> {
    let (kind, argument) = split_type(ty);
    let first_and_last = |ty| {
        let values = values_of(ty, &[]);
        [values[0].clone(), values[values.len() - 1].clone()]
    };
    match kind {
        "string" | "number" if !scalars.is_empty() => scalars.iter().take(MAX_CHOICES).cloned().collect(),
        "string" => forms::PLAIN.values(),
        "number" => vec![Value::Int(2), Value::Int(3)],
        "bool" => vec![Value::Bool(true), Value::Bool(false)],
        "list" | "set" | "map" => {
            let collect = |elements: &[Value]| match kind {
                "map" => keyed(elements.to_vec()),
                _ => Value::Seq(elements.to_vec()),
            };
            let elements = values_of(argument, scalars);
            elements.chunks(1).take(2).chain(elements.get(..2)).map(collect).collect()
        }
        "object" => {
            let members = |side: usize| {
                let types = argument.as_object().into_iter().flatten();
                Value::Map(types.map(|(name, ty)| (name.clone(), first_and_last(ty)[side].clone())).collect())
            };
            vec![members(0), members(1)]
        }
        "dynamic" => {
            let typed = |text| Value::Seq(vec![Value::Bytes(br#""string""#.to_vec()), text]);
            forms::PLAIN.values().into_iter().map(typed).collect()
        }
        _ => vec![Value::Null],
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use crate::schema::example;

    #[test]
    fn a_collection_changes_and_grows() {
        let values = Value::Seq(values_of(&json!(["list", "number"]), &[]));
        assert_eq!(values.to_json(), Some(json!([[2], [3], [2, 3]])));
        assert_eq!(values_of(&json!(["set", "string"]), &[Value::text("only")]).len(), 1);
    }

    #[test]
    fn the_least_config_holds_what_is_required() {
        let (schema, mut samples) = (example(), Samples::default());
        samples.learn(&schema.fields[0], vec![Value::text("a"), Value::text("b")]);
        let named = |name| Some(json!({"name": name, "rule": [], "tier": null, "zone": null}));
        assert_eq!(samples.least(&schema).to_json(), named("a"));
        assert_eq!(samples.other(&schema).to_json(), named("b"));
    }
}
