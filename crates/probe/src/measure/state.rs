//! Terraform's side of a plan: merging a configuration with the prior state, and pretending to apply.

use crate::catalog::Kind;
use crate::sandbox::MARK;
use crate::schema::{Block, Field, Nested, Nesting, Shape, Syntax, split_type};
use crate::value::Value;

/// A resource as it would be after applying `config`.
#[derive(Clone)]
pub struct State {
    pub config: Value,
    pub value: Value,
}

impl State {
    /// Nothing is applied, so what the plan left unknown is made up. Strings take `filler`, if there is one.
    pub fn after(
        schema: &Block,
        kind: Option<Kind>,
        filler: Option<&Value>,
        config: Value,
        mut value: Value,
    ) -> Self {
        settle(schema, &mut value, &|field| match filler {
            Some(filler) if field.has_type("string") => filler.clone(),
            _ if kind == Some(Kind::Sdk) => zero(field),
            // The framework's own types, such as times, would refuse a zero value.
            _ => field.absent(),
        });
        // The SDK takes a prior state with an empty id for none.
        if let (Some(Kind::Sdk), Value::Map(members)) = (kind, &mut value)
            && let Some(id) = members.get_mut("id").filter(|id| id.is_empty())
        {
            *id = Value::text(format!("{MARK}-id"));
        }
        Self { config, value }
    }
}

fn settle(block: &Block, object: &mut Value, made_up: &dyn Fn(&Field) -> Value) {
    let Value::Map(members) = object else { return };
    for field in &block.fields {
        let Some(value) = members.get_mut(&field.name) else { continue };
        match field.nested() {
            _ if value.is_known() => {}
            Some(nested) if *value != Value::Unknown => {
                nested
                    .elements_mut(value)
                    .into_iter()
                    .for_each(|element| settle(&nested.block, element, made_up));
            }
            _ => *value = made_up(field),
        }
    }
}

fn zero(field: &Field) -> Value {
    match &field.shape {
        Shape::Nested(nested) => nested.wrap(Vec::new()),
        Shape::Plain(ty) => match split_type(ty).0 {
            "string" => Value::text(""),
            "number" => Value::Int(0),
            "bool" => Value::Bool(false),
            "list" | "set" => Value::Seq(Vec::new()),
            "map" => Value::Map([].into()),
            _ => Value::Null,
        },
    }
}

/// The proposed new state: the configuration, in which an unset computed attribute keeps its prior value.
pub fn propose(block: &Block, prior: &Value, config: &Value) -> Value {
    block.object(|field| {
        let (prior, config) = (prior.member(&field.name), config.member(&field.name));
        match field.nested() {
            _ if field.flags.write_only => Value::Null,
            _ if field.flags.computed && *config == Value::Null => prior.clone(),
            Some(nested) if nested.syntax != Syntax::Objects && *config != Value::Null => {
                propose_elements(nested, prior, config)
            }
            _ => config.clone(),
        }
    })
}

fn propose_elements(nested: &Nested, prior: &Value, config: &Value) -> Value {
    let priors = nested.elements(prior);
    let merged = nested.elements(config).into_iter().enumerate().map(|(index, element)| {
        let merge = |prior: &Value| propose(&nested.block, prior, element);
        let partner = match nested.nesting {
            Nesting::Set => priors.iter().find(|prior| merge(prior) == ***prior),
            _ => priors.get(index),
        };
        merge(partner.unwrap_or(&&Value::Null))
    });
    nested.wrap(merged.collect())
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use crate::schema::example;

    #[test]
    fn a_set_element_keeps_its_computed_members_only_while_the_rest_is_equal() {
        let prior = Value::from(&json!({"tier": "a", "zone": "z", "rule": [{"note": "n", "port": "80"}]}));
        let config = Value::from(&json!({"name": "x", "rule": [{"port": "80"}, {"port": "81"}]}));
        let rule = json!([{"note": "n", "port": "80"}, {"note": null, "port": "81"}]);
        let expected = json!({"name": "x", "rule": rule, "tier": null, "zone": "z"});
        assert_eq!(propose(&example(), &prior, &config).to_json(), Some(expected));
    }

    #[test]
    fn unknowns_become_zero_for_the_sdk_and_null_for_the_framework() {
        let planned = Value::Map([("zone".into(), Value::Unknown), ("id".into(), Value::Null)].into());
        let after =
            |kind| State::after(&example(), Some(kind), None, Value::Null, planned.clone()).value.to_json();
        assert_eq!(after(Kind::Sdk), Some(json!({"id": "whyplan-id", "zone": ""})));
        assert_eq!(after(Kind::Framework), Some(json!({"id": null, "zone": null})));
    }
}
