//! Maps that a provider fills from a resource's own entries and the defaults in its `provider` block.

use whyplan_model::conventions::{CONVENTIONS, ProviderDefaults};
use whyplan_model::value::{Kind, Member, Path, Value};

use super::Case;
use crate::evaluate::Val;

pub(super) fn apply(case: &Case, prior: &Value, config: &Value, planned: Value) -> Value {
    let provider = case.model.resource_type.split('_').next();
    let mirrors = CONVENTIONS.provider_defaults.iter().filter(|rule| provider == Some(rule.provider));
    let with_originals = mirrors.filter_map(|rule| Some((rule, CONVENTIONS.original_of(rule.mirror)?)));
    let is_there = |&(rule, original): &(&ProviderDefaults, &str)| {
        [original, rule.mirror].iter().all(|name| case.model.shape.field(name).is_some())
            && config.get(rule.mirror).is_null()
    };
    with_originals.filter(is_there).fold(planned, |planned, (rule, original)| {
        let (held, own, defaults) = (prior.get(rule.mirror), planned.get(original), defaults(case, rule));
        if own.has_unknown() || defaults.as_ref().is_some_and(Value::has_unknown) {
            return planned.with(rule.mirror, Kind::Unknown.into());
        }
        let is_other = |(key, _): &&Member| {
            (rule.is_shared || defaults.is_none()) && prior.get(original).get(key).is_null()
        };
        let entries = held
            .members()
            .iter()
            .filter(is_other)
            .chain(defaults.iter().flat_map(Value::members))
            .chain(own.members());
        let text = |(key, entry): &Member| {
            let entry = entry.flat_text().map_or(entry.clone(), |text| Value {
                marked: entry.marked || own.marked,
                ..Value::string(text)
            });
            (key.clone(), if entry == *held.get(key) { held.get(key).clone() } else { entry })
        };
        let merged = Value::mapping(entries.filter(|(_, entry)| !entry.is_null()).map(text).collect());
        // The SDK cannot empty a computed map, unless the resource's own entries go with it.
        let is_stuck = !case.model.is_of_framework && own == prior.get(original);
        let is_same = merged == *held || (merged.is_empty() && (held.is_empty() || is_stuck));
        if is_same && prior.is_mapping() {
            planned.with(rule.mirror, held.clone())
        } else if merged.is_empty() && !prior.is_mapping() {
            planned
        } else {
            planned.with(rule.mirror, merged)
        }
    })
}

/// `None` where the block is not loaded or not evaluated, or a module may have been given another one.
fn defaults(case: &Case, rule: &ProviderDefaults) -> Option<Value> {
    let chosen = case.block.body.argument("provider").and_then(|provider| provider.node.references().pop());
    let alias = chosen.as_deref().and_then(|chosen| Some(chosen.split_once('.')?.1));
    let blocks = case.evaluator.providers(rule.provider);
    let is_sure = case.instance.address.module().is_empty() || (blocks.len() == 1 && alias.is_none());
    let block = blocks.iter().find(|block| is_sure && block.get("alias").and_then(Val::as_str) == alias)?;
    let (found, is_there) = block.at(&rule.path.split('.').fold(Path::default(), |path, key| path.key(key)));
    if is_there { found.first_gap().is_none().then(|| found.to_value()) } else { Some(Kind::Null.into()) }
}
