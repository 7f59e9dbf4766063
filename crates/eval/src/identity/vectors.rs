//! Holds the hash functions against codes that real providers computed.

use unicode_normalization::UnicodeNormalization;
use whyplan_model::value::{Kind, Value, json};

use super::hash::{Function, Sdk};
use super::layout::{Layout, Member};
use super::recipes;
use super::search::Scheme;

fn function(name: &Value) -> Function {
    match name.as_str().unwrap_or("default") {
        "string" => Function::String,
        "int" => Function::Int,
        name => recipes::all()
            .iter()
            .find(|recipe| recipe.name == name)
            .map_or(Function::Default, Function::Recipe),
    }
}

fn layout(schema: &Value) -> Layout {
    let inner = || Box::new(layout(schema.get("elem")));
    let member = |schema: &Value| Member {
        layout: layout(schema),
        counts: !schema.get("required").is_empty() || !schema.get("optional").is_empty(),
        default: Some(schema.get("default").clone()).filter(|default| !default.is_null()),
    };
    match schema.get("type").as_str().unwrap_or("string") {
        "int" => Layout::Int,
        "float" => Layout::Float,
        "bool" => Layout::Bool,
        "list" => Layout::List(inner()),
        "set" => Layout::Set(inner(), function(schema.get("hash"))),
        "map" => Layout::Map(inner()),
        "object" => Layout::Block(
            schema
                .get("attributes")
                .members()
                .iter()
                .map(|(name, schema)| (name.to_string(), member(schema)))
                .collect(),
        ),
        _ => Layout::Text,
    }
}

/// A configured value as Terraform hands it on. From 0.12 on it normalises strings, so plans hold them so.
fn handed_on(written: &Value, sdk: Sdk) -> Value {
    match (written.get("$unknown"), written.as_str(), sdk) {
        (source, _, Sdk::V1) if !source.is_null() => source.clone(),
        (source, ..) if !source.is_null() => Kind::Unknown.into(),
        (_, Some(text), Sdk::V2) => Value::string(&text.nfc().collect::<String>()),
        _ => written.map_children(|_, child| handed_on(child, sdk)),
    }
}

#[test]
fn every_recorded_code_and_its_bytes_are_reproduced() {
    let vectors = json::parse(include_str!("../../../../tests/cases/hash-vectors.json")).unwrap();
    let mut misses = Vec::new();
    for vector in vectors.elements() {
        let sdk = if vector.get("sdk").scalar_text() == Some("1") { Sdk::V1 } else { Sdk::V2 };
        let name = if vector.get("recipe").is_null() { vector.get("function") } else { vector.get("recipe") };
        let scheme = Scheme::new(function(name), &layout(vector.get("schema")));
        let hashed = sdk.hash(&handed_on(vector.get("element"), sdk), &scheme.layout, scheme.function);
        let got =
            (hashed.code.to_string(), hashed.parts.into_iter().map(|part| part.text).collect::<String>());
        let want = ["code", "preimage"].map(|key| vector.get(key).as_str().unwrap_or_default().to_owned());
        misses.extend(
            (got != want.clone().into())
                .then(|| format!("{want:?} {got:?} {}", json::write(vector.get("element")))),
        );
    }
    assert_eq!((vectors.elements().len(), misses), (389, Vec::new()));
}
