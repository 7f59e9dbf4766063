//! States from Terraform 0.12 on. An instance's values are parsed only when they are needed.

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

use serde::Deserialize;
use serde_json::value::RawValue;
use whyplan_model::plan::{Address, Instance};
use whyplan_model::value::{ABSENT, Kind, Lazy, Snippet, Step, Value, json, show};

use super::{File, malformed, v3};
use crate::read::Refusal;
use crate::read::flatmap::Expander;

#[derive(Deserialize)]
#[serde(bound(deserialize = "'de: 'a"))]
struct Document<'a> {
    terraform_version: Option<String>,
    lineage: Option<String>,
    serial: Option<u64>,
    outputs: Option<BTreeMap<String, Output<'a>>>,
    resources: Option<Vec<Resource<'a>>>,
}

#[derive(Deserialize)]
struct Output<'a> {
    #[serde(borrow)]
    value: Option<&'a RawValue>,
    sensitive: Option<bool>,
}

#[derive(Deserialize)]
struct Resource<'a> {
    module: Option<String>,
    mode: Option<String>,
    r#type: Option<String>,
    name: Option<String>,
    #[serde(borrow)]
    instances: Option<Vec<&'a RawValue>>,
}

pub(super) fn read(source: &Arc<String>, text: &str) -> Result<File, Refusal> {
    let document: Document = serde_json::from_str(text).map_err(malformed)?;
    let mut instances = Vec::new();
    for Resource { module, mode, r#type, name, instances: objects } in
        document.resources.into_iter().flatten()
    {
        let parts = [module, mode.filter(|mode| mode != "managed"), r#type, name];
        let resource =
            parts.into_iter().flatten().filter(|part| !part.is_empty()).collect::<Vec<_>>().join(".");
        for raw in objects.into_iter().flatten() {
            instances.push(instance(source, &resource, raw));
        }
    }
    for (name, output) in document.outputs.into_iter().flatten() {
        let value = output.value.and_then(|raw| json::parse(raw.get())).unwrap_or(Kind::Null.into());
        let value = Value { marked: output.sensitive == Some(true), ..value };
        instances
            .push(Instance { refreshed: Some(Lazy::Ready(value)), ..Instance::new(Address::output(&name)) });
    }
    let Document { terraform_version: version, lineage, serial, .. } = document;
    Ok(File { version, lineage, serial, instances, inputs: Vec::new() })
}

/// Terraform lets a key repeat here, which a derived reader would not.
fn instance(source: &Arc<String>, resource: &str, raw: &RawValue) -> Instance {
    let members: HashMap<&str, &RawValue> = serde_json::from_str(raw.get()).unwrap_or_default();
    let get = |name: &str| members.get(name).and_then(|raw| json::parse(raw.get())).unwrap_or(ABSENT.clone());
    let has_marks = !get("sensitive_attributes").is_empty();
    Instance {
        deposed: get("deposed").as_str().filter(|key| !key.is_empty()).map(str::to_owned),
        tainted: get("status").as_str() == Some("tainted"),
        was_created_first: get("create_before_destroy").kind == Kind::Bool(true),
        dependencies: Some(
            get("dependencies").elements().iter().filter_map(Value::as_str).map(str::to_owned).collect(),
        ),
        refreshed: Some(Lazy::Encoded { source: Snippet::new(source, raw.get()), has_marks, decode }),
        ..Instance::new(Address::parse(format!("{resource}{}", key(&get("index_key")))))
    }
}

/// As an address writes it, which is not quite as JSON does.
fn key(index: &Value) -> String {
    match &index.kind {
        Kind::String(key) => format!("[{}]", show::hcl_string(key)),
        Kind::Number(index) => format!("[{}]", index.text()),
        _ => String::new(),
    }
}

fn decode(object: &Value) -> Value {
    let attributes = match object.get("attributes") {
        attributes if attributes.is_mapping() => unwrapped(attributes),
        _ => v3::expand(object.get("attributes_flat"), &mut Expander::default())
            .unwrap_or_else(|_| Value::hidden()),
    };
    let paths = object.get("sensitive_attributes").elements().iter();
    let paths: Vec<Vec<Step>> = paths.map(|path| path.elements().iter().map_while(step).collect()).collect();
    attributes.marked_at(&paths.iter().map(Vec::as_slice).collect::<Vec<_>>())
}

/// `None` for a step into a set, which names its element by value.
fn step(json: &Value) -> Option<Step> {
    let key = json.get("value");
    match &(if key.is_mapping() { key.get("value") } else { key }).kind {
        Kind::String(key) => Some(Step::Key(key.clone())),
        Kind::Number(index) => index.text().parse().ok().map(Step::Index),
        _ => None,
    }
}

/// An attribute of any type is stored as `{"value": …, "type": …}`. A block in a list can have just
/// those two members as well, and is left alone.
fn unwrapped(value: &Value) -> Value {
    value.map_children(|step, child| {
        let kind = child.get("type").elements().first().unwrap_or(child.get("type")).as_str();
        let is_type =
            matches!(kind, Some("string" | "number" | "bool" | "list" | "set" | "map" | "tuple" | "object"));
        match child.members() {
            [_, (key, inner)] if &**key == "value" && is_type && matches!(step, Step::Key(_)) => {
                inner.clone()
            }
            _ => unwrapped(child),
        }
    })
}
