//! States up to Terraform 0.11, whose attributes are flat.

use whyplan_model::plan::{Address, Instance};
use whyplan_model::value::{Kind, Lazy, Value, json};

use super::{File, PULL};
use crate::read::Refusal;
use crate::read::flatmap::{self, Entry, Expander};

pub(super) fn read(text: &str) -> Result<File, Refusal> {
    let state = json::parse(text).unwrap_or_else(Value::hidden);
    let mut instances = Vec::new();
    for module in state.get("modules").elements() {
        let calls = module.get("path").elements().iter().skip(1).filter_map(Value::as_str);
        let prefix: String = calls.map(|call| format!("module.{call}.")).collect();
        for (key, resource) in module.get("resources").members() {
            let deposed = resource.get("deposed").elements().iter().zip(1..);
            let objects = deposed.map(|(object, number)| (object, Some(format!("{number:08}"))));
            for (object, deposed) in [(resource.get("primary"), None)].into_iter().chain(objects) {
                if object.is_mapping() {
                    instances.push(Instance { deposed, ..instance(&prefix, key, resource, object)? });
                }
            }
        }
        if prefix.is_empty() {
            for (name, output) in module.get("outputs").members().iter() {
                let value = if output.is_mapping() { output.get("value") } else { output };
                let value =
                    Value { marked: output.get("sensitive").kind == Kind::Bool(true), ..value.clone() };
                instances.push(Instance {
                    refreshed: Some(Lazy::Ready(value)),
                    ..Instance::new(Address::output(name))
                });
            }
        }
    }
    let backend = state.get("backend");
    let mut file = File {
        version: state.get("terraform_version").as_str().map(str::to_owned),
        lineage: state.get("lineage").as_str().map(str::to_owned),
        serial: state.get("serial").scalar_text().and_then(|serial| serial.parse().ok()),
        instances,
        inputs: Vec::new(),
    };
    if backend.is_mapping() && file.instances.is_empty() {
        return Err(Refusal::new(
            "This is the file in .terraform that names the backend. The state itself is in that backend.",
        )
        .instead("Fetch it:", PULL));
    }
    file.inputs.push(("backend".into(), backend.clone()));
    Ok(file)
}

fn instance(prefix: &str, key: &str, resource: &Value, object: &Value) -> Result<Instance, Refusal> {
    let address = match key.rsplit_once('.').filter(|(_, index)| index.parse::<usize>().is_ok()) {
        Some((name, index)) => format!("{prefix}{name}[{index}]"),
        None => format!("{prefix}{key}"),
    };
    let names = resource.get("depends_on").elements().iter().filter_map(Value::as_str);
    let dependency = |name: &str| format!("{prefix}{}", name.trim_end_matches(".*"));
    let mut expander = Expander::default();
    Ok(Instance {
        refreshed: Some(Lazy::Ready(expand(object.get("attributes"), &mut expander)?)),
        is_flat: true,
        collections: expander.collections,
        tainted: object.get("tainted").kind == Kind::Bool(true),
        dependencies: Some(names.map(dependency).collect()),
        ..Instance::new(Address::parse(address))
    })
}

pub(super) fn expand(attributes: &Value, expander: &mut Expander) -> Result<Value, Refusal> {
    let mut entries = Vec::new();
    for (key, value) in attributes.members() {
        flatmap::check_depth(key)?;
        let value = value.as_str().map_or_else(|| value.clone(), flatmap::typed);
        entries.push(Entry { key, sides: [value.clone(), value], forces: false });
    }
    let [value, _] = expander.expand(&entries);
    Ok(value)
}
