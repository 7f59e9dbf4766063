//! The `configuration` and `variables` of plan JSON.

use std::sync::Arc;

use whyplan_model::plan::Plan;
use whyplan_model::plan::config::{Block, Expr, Module};
use whyplan_model::value::{ABSENT, Snippet, Value, json};

use super::document::{ConfigBlock, ConfigModule, Configuration, Map, Raw, Variable};

type Inputs = Vec<(String, Value)>;

pub(super) fn read(
    source: &Arc<String>,
    config: Option<Configuration>,
    variables: Map<Variable>,
    plan: &mut Plan,
) {
    let Configuration { provider_config, root_module } = config.unwrap_or_default();
    for (name, variable) in variables.into_iter().flatten() {
        let marked = root_module.as_ref().is_some_and(|root| is_sensitive(root, &name));
        let Some(value) = parsed(variable.value) else { continue };
        plan.variables.get_or_insert_default().insert(name.clone(), value.clone());
        plan.inputs.push((name, Value { marked, ..value }));
    }
    for provider in provider_config.into_iter().flat_map(|providers| providers.into_values()) {
        block(source, provider, body).body().constants("", &mut plan.inputs);
    }
    plan.config = root_module.map(|root| Arc::new(module(source, root, &mut plan.inputs)));
}

fn module(source: &Arc<String>, written: ConfigModule, inputs: &mut Inputs) -> Module {
    let mut read = Module::default();
    for (name, variable) in written.variables.iter().flatten() {
        let marked = is_sensitive(&written, name);
        inputs.extend(parsed(variable.default).map(|value| (name.clone(), Value { marked, ..value })));
    }
    for mut resource in written.resources.into_iter().flatten() {
        read.resources.insert(resource.address.take().unwrap_or_default(), block(source, resource, body));
    }
    for (name, output) in written.outputs.into_iter().flatten() {
        let as_body = |json: &Value| Expr::Body([("value".to_owned(), expression(json))].into());
        read.outputs.insert(name, block(source, output, as_body));
    }
    for (name, mut call) in written.module_calls.into_iter().flatten() {
        let child = call.module.take().unwrap_or_default();
        let call = block(source, call, body);
        for variable in child.variables.iter().flat_map(|variables| variables.keys()) {
            if let Some(Expr::Constant(value)) = call.body().argument(variable) {
                inputs.push((
                    variable.clone(),
                    Value { marked: is_sensitive(&child, variable), ..value.clone() },
                ));
            }
        }
        read.calls.insert(name, (call, module(source, child, inputs)));
    }
    read
}

fn is_sensitive(module: &ConfigModule, variable: &str) -> bool {
    let declared = module.variables.as_ref().and_then(|variables| variables.get(variable));
    declared.and_then(|declared| declared.sensitive).is_some_and(|flag| flag.get() == "true")
}

fn parsed(raw: Raw) -> Option<Value> {
    json::parse(raw?.get())
}

fn block(source: &Arc<String>, written: ConfigBlock, read: fn(&Value) -> Expr) -> Block {
    let mut block = Block::new(written.expressions.map(|raw| Snippet::new(source, raw.get())), read);
    block.for_each =
        parsed(written.for_each_expression).map_or(Vec::new(), |json| expression(&json).references());
    block.depends_on = written.depends_on.unwrap_or_default();
    block
}

fn body(json: &Value) -> Expr {
    Expr::Body(
        json.members().iter().map(|(name, argument)| (name.to_string(), expression(argument))).collect(),
    )
}

fn expression(json: &Value) -> Expr {
    let references: Vec<&str> = json.get("references").elements().iter().filter_map(Value::as_str).collect();
    if json.is_sequence() {
        Expr::Blocks(json.elements().iter().map(body).collect())
    } else if *json.get("constant_value") != ABSENT {
        Expr::Constant(json.get("constant_value").clone())
    } else if !references.is_empty() || json.members().is_empty() {
        Expr::Dynamic(without_prefixes(&references))
    } else {
        body(json)
    }
}

/// Terraform follows each reference with its own prefixes: `a.b[0].id`, `a.b[0]`, `a.b`.
fn without_prefixes(references: &[&str]) -> Vec<String> {
    let is_prefix = |at: usize| {
        at > 0
            && references[at - 1]
                .strip_prefix(references[at])
                .is_some_and(|rest| rest.starts_with(['.', '[']))
    };
    (0..references.len()).filter(|&at| !is_prefix(at)).map(|at| references[at].to_owned()).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn prefixes_go_and_whole_references_stay() {
        let listed = ["a.b[0].id", "a.b[0]", "a.b", "a.b", "count.index", "var.ab", "var.a"];
        assert_eq!(without_prefixes(&listed), ["a.b[0].id", "a.b", "count.index", "var.ab", "var.a"]);
    }
}
