//! Maps that a provider fills from a resource's own entries and the defaults in its `provider` block.

use whyplan_model::value::{Kind, Member, Path, Value};

use super::Case;
use crate::evaluate::Val;

struct Mirror {
    provider: &'static str,
    own: &'static str,
    merged: &'static str,
    /// The steps to the defaults in the provider's block.
    defaults: &'static [&'static str],
    /// Whether it holds entries from elsewhere too.
    has_others: bool,
}

const MIRRORS: [Mirror; 4] = [
    Mirror {
        provider: "aws",
        own: "tags",
        merged: "tags_all",
        defaults: &["default_tags", "tags"],
        has_others: false,
    },
    Mirror {
        provider: "google",
        own: "labels",
        merged: "terraform_labels",
        defaults: &["default_labels"],
        has_others: true,
    },
    Mirror {
        provider: "google",
        own: "labels",
        merged: "effective_labels",
        defaults: &["default_labels"],
        has_others: true,
    },
    Mirror {
        provider: "google",
        own: "annotations",
        merged: "effective_annotations",
        defaults: &["default_annotations"],
        has_others: true,
    },
];

pub(super) fn apply(case: &Case, prior: &Value, config: &Value, planned: Value) -> Value {
    let is_there = |mirror: &&Mirror| {
        case.model.resource_type.split('_').next() == Some(mirror.provider)
            && [mirror.own, mirror.merged].iter().all(|name| case.model.shape.field(name).is_some())
            && config.get(mirror.merged).is_null()
    };
    MIRRORS.iter().filter(is_there).fold(planned, |planned, mirror| {
        let (held, own, defaults) =
            (prior.get(mirror.merged), planned.get(mirror.own), defaults(case, mirror));
        if own.has_unknown() || defaults.as_ref().is_some_and(Value::has_unknown) {
            return planned.with(mirror.merged, Kind::Unknown.into());
        }
        let is_other = |(key, _): &&Member| {
            (mirror.has_others || defaults.is_none()) && prior.get(mirror.own).get(key).is_null()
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
        let is_stuck = !case.model.is_of_framework && own == prior.get(mirror.own);
        let is_same = merged == *held || (merged.is_empty() && (held.is_empty() || is_stuck));
        if is_same && prior.is_mapping() {
            planned.with(mirror.merged, held.clone())
        } else if merged.is_empty() && !prior.is_mapping() {
            planned
        } else {
            planned.with(mirror.merged, merged)
        }
    })
}

/// `None` where the block is not loaded or not evaluated, or a module may have been given another one.
fn defaults(case: &Case, mirror: &Mirror) -> Option<Value> {
    let chosen = case.block.body.argument("provider").and_then(|provider| provider.node.references().pop());
    let alias = chosen.as_deref().and_then(|chosen| Some(chosen.split_once('.')?.1));
    let blocks = case.evaluator.providers(mirror.provider);
    let is_sure = case.instance.address.module().is_empty() || (blocks.len() == 1 && alias.is_none());
    let block = blocks.iter().find(|block| is_sure && block.get("alias").and_then(Val::as_str) == alias)?;
    let (found, is_there) =
        block.at(&mirror.defaults.iter().fold(Path::default(), |path, key| path.key(key)));
    if is_there { found.first_gap().is_none().then(|| found.to_value()) } else { Some(Kind::Null.into()) }
}
