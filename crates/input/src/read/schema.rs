//! The output of `terraform providers schema -json`.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde::Deserialize;
use serde_json::value::RawValue;
use whyplan_model::schema::{Field, Schemas, Setter, Shape};
use whyplan_model::value::{Kind, Member, Snippet, Value};

#[derive(Deserialize)]
struct Document<'a> {
    #[serde(borrow)]
    provider_schemas: BTreeMap<String, Provider<'a>>,
}

#[derive(Deserialize)]
#[serde(bound(deserialize = "'de: 'a"))]
struct Provider<'a> {
    resource_schemas: Option<BTreeMap<String, &'a RawValue>>,
    data_source_schemas: Option<BTreeMap<String, &'a RawValue>>,
}

/// `json` must be a part of `source`.
pub(super) fn read(source: &Arc<String>, json: &str) -> serde_json::Result<Schemas> {
    let mut schemas = Schemas::default();
    for provider in serde_json::from_str::<Document>(json)?.provider_schemas.into_values() {
        for (prefix, types) in [("", provider.resource_schemas), ("data.", provider.data_source_schemas)] {
            for (name, raw) in types.into_iter().flatten() {
                schemas.insert(format!("{prefix}{name}"), Snippet::new(source, raw.get()), |json| {
                    object(json.get("block"))
                });
            }
        }
    }
    Ok(schemas)
}

/// A block, or the inside of a nested attribute.
fn object(json: &Value) -> Shape {
    let attributes =
        json.get("attributes").members().iter().map(|(name, json)| (name.to_string(), attribute(json)));
    let block =
        |(name, json): &Member| (name.to_string(), Field::unflagged(nested(json, object(json.get("block")))));
    Shape::Object(attributes.chain(json.get("block_types").members().iter().map(block)).collect())
}

fn attribute(json: &Value) -> Field {
    let is = |flag: &str| json.get(flag).kind == Kind::Bool(true);
    let shape = match json.get("nested_type") {
        inner if inner.is_mapping() => nested(inner, object(inner)),
        _ => of_type(json.get("type")),
    };
    Field {
        setter: Some(Setter::of(is("optional"), is("computed"))),
        is_sensitive: is("sensitive"),
        is_nested: json.get("nested_type").is_mapping(),
        is_write_only: is("write_only"),
        ..Field::unflagged(shape)
    }
}

fn nested(json: &Value, inner: Shape) -> Shape {
    inner.nested(json.get("nesting_mode").as_str())
}

/// A type as cty writes it in JSON, such as `["set", "string"]`.
pub(super) fn of_type(json: &Value) -> Shape {
    let [kind, inner] = json.elements() else {
        return match json.as_str() {
            Some("string") => Shape::Text,
            Some("number") => Shape::Number,
            Some("bool") => Shape::Bool,
            _ => Shape::Other,
        };
    };
    match kind.as_str() {
        Some("list") => Shape::List(of_type(inner).into()),
        Some("set") => Shape::Set(of_type(inner).into()),
        Some("map") => Shape::Map(of_type(inner).into()),
        Some("object") => Shape::Object(
            inner
                .members()
                .iter()
                .map(|(name, json)| (name.to_string(), Field::unflagged(of_type(json))))
                .collect(),
        ),
        _ => Shape::Other,
    }
}
