//! The elements of a set as the provider's hash reads them, where `"6"` and `"tcp"` may be one protocol.

use whyplan_eval::identity::recipes;
use whyplan_model::plan::{Collection, Instance};
use whyplan_model::schema::{Knowledge, Spelling};
use whyplan_model::value::{Path, Step, Value};

/// The set at `path` with each value in one spelling. `None` unless a recipe or a catalog knows of others.
pub(super) fn canonical(
    instance: &Instance,
    knowledge: Knowledge,
    path: &Path,
    set: &Value,
) -> Option<Value> {
    if knowledge.shape().and_then(|shape| shape.collection(path)) == Some(Collection::List) {
        return None;
    }
    let element = knowledge.listed.and_then(|listed| listed.shape().at(&path.join(Step::Index(0))));
    let recipe = recipes::current(instance.address.resource_type(), path, element);
    let ignores_case = |name: &str| {
        element
            .and_then(|shape| shape.field(name))
            .is_some_and(|field| field.behaviour.equal.contains(&Spelling::Case))
    };
    if recipe.is_none() && !element?.fields().any(|(name, _)| ignores_case(name)) {
        return None;
    }
    let respelled = |name: &str, value: &Value| {
        let Some(text) = value.as_str() else { return value.clone() };
        let text = if ignores_case(name) { text.to_lowercase() } else { text.to_owned() };
        Value::string(&recipe.map_or_else(|| text.clone(), |recipe| recipe.respell(name, &text)))
    };
    Some(set.map_children(|_, element| {
        if !element.is_mapping() {
            return respelled("", element);
        }
        element.map_children(|step, member| match step {
            Step::Key(name) => respelled(&name, member),
            Step::Index(_) => member.clone(),
        })
    }))
}
