//! A catalog, as `whyplan-probe` writes it. `docs/probing.md` describes the format.

use std::collections::{BTreeMap, HashMap};
use std::sync::{Arc, OnceLock};

use serde::Deserialize;
use serde_json::value::RawValue;
use whyplan_base::OnChange;
use whyplan_model::schema::{
    Behaviour, Catalog, Field, Moves, Origin, Setter, Shape, Spelling, Switch, Toolkit, Type,
};
use whyplan_model::value::{Kind, Snippet, Value, show};

use super::Refusal;
use super::schema::of_type;

pub(super) const PROBE: &str = "whyplan-probe .terraform --out catalogs";
const FORMAT: &str = "1";
/// Equal blocks are stored once, so a small catalog can describe a tree of any size. Deeper levels than
/// these allow are left without a shape.
const MAX_FIELDS: usize = 20_000;
const MAX_LEVELS: usize = 24;

#[derive(Deserialize)]
struct Document<'a> {
    provider: String,
    version: String,
    #[serde(default)]
    described: bool,
    resources: BTreeMap<String, Entry>,
    #[serde(default)]
    data_sources: BTreeMap<String, Entry>,
    #[serde(borrow)]
    blocks: Vec<&'a RawValue>,
}

#[derive(Deserialize)]
struct Entry {
    block: usize,
    kind: Option<Toolkit>,
    #[serde(default)]
    capped: bool,
}

/// `json` must be a part of `source`.
pub(super) fn read(source: &Arc<String>, json: &str, format: &str) -> Result<Catalog, Refusal> {
    if format != FORMAT {
        return Err(Refusal::new("This is a catalog of a later format than this whyplan reads."));
    }
    let document: Document = serde_json::from_str(json).map_err(|error| {
        Refusal::new(format!(
            "This is a catalog, but a key is missing or of the wrong type before line {}, column {}.",
            error.line(),
            error.column()
        ))
        .instead("Measure the provider again:", PROBE)
    })?;
    let data_sources = document.data_sources.into_iter().map(|(name, entry)| (format!("data.{name}"), entry));
    let types =
        document.resources.into_iter().chain(data_sources).map(|(name, Entry { block, kind, capped })| {
            (name, Type { block, toolkit: kind, is_capped: capped, shape: OnceLock::new() })
        });
    let plain = |text: &str| {
        show::head(text, 40).replace(|c: char| !c.is_ascii_alphanumeric() && !".+-_".contains(c), "?")
    };
    Ok(Catalog {
        provider: plain(&document.provider),
        version: plain(&document.version),
        origin: if document.described { Origin::Described } else { Origin::Measured },
        types: types.collect(),
        blocks: document.blocks.into_iter().map(|raw| Snippet::new(source, raw.get())).collect(),
        expand,
    })
}

fn expand(blocks: &[Snippet], top: usize) -> Shape {
    let (mut parsed, mut level, mut levels, mut fields) = (HashMap::new(), vec![top], 0, 0);
    while !level.is_empty() && levels < MAX_LEVELS {
        let mut next = Vec::new();
        for &at in &level {
            let block: &Value =
                parsed.entry(at).or_insert_with(|| blocks.get(at).map_or_else(Value::hidden, Snippet::parse));
            fields += block.members().len();
            if fields > MAX_FIELDS && levels > 0 {
                return object(&parsed, top, levels);
            }
            next.extend(block.children().filter_map(inner_block));
        }
        (level, levels) = (next, levels + 1);
    }
    object(&parsed, top, levels)
}

fn inner_block(field: &Value) -> Option<usize> {
    field.get("b").scalar_text()?.parse().ok()
}

fn object(parsed: &HashMap<usize, Value>, at: usize, levels: usize) -> Shape {
    let Some(block) = parsed.get(&at).filter(|block| levels > 0 && block.is_mapping()) else {
        return Shape::Other;
    };
    let field = |json: &Value| {
        let inner = inner_block(json).map(|at| object(parsed, at, levels - 1));
        let shape =
            inner.map_or_else(|| of_type(json.get("t")), |inner| inner.nested(json.get("n").as_str()));
        let has = |letter: char| json.get("f").as_str().is_some_and(|letters| letters.contains(letter));
        Field {
            shape,
            setter: "roc".chars().any(has).then(|| Setter::of(has('o'), has('c'))),
            is_sensitive: has('s'),
            is_nested: has('n'),
            is_write_only: has('w'),
            behaviour: behaviour(json),
        }
    };
    Shape::Object(block.members().iter().map(|(name, json)| (name.to_string(), field(json))).collect())
}

fn behaviour(json: &Value) -> Behaviour {
    let flag = |key: &str| if let Kind::Bool(flag) = json.get(key).kind { Some(flag) } else { None };
    let switch = json.get("if");
    Behaviour {
        on_change: json.get("c").as_str().and_then(OnChange::from_code).unwrap_or_default(),
        via: json.get("via").as_str().map(str::to_owned),
        only_moves_code: flag("v") == Some(true),
        is_kept: flag("k") == Some(true),
        default: Some(json.get("d").clone()).filter(|default| !default.is_null()),
        equal: json
            .get("e")
            .elements()
            .iter()
            .filter_map(Value::as_str)
            .filter_map(Spelling::parse)
            .collect(),
        is_rewritten: flag("w") == Some(true),
        is_hashed: flag("h"),
        when: moves(json.get("when")),
        switch: switch.get("name").as_str().map(|name| Switch {
            name: name.into(),
            is: switch.get("is").kind == Kind::Bool(true),
            when: moves(switch.get("when")),
        }),
        unknown_after: json
            .get("u")
            .is_sequence()
            .then(|| json.get("u").elements().iter().filter_map(Value::as_str).map(String::from).collect()),
        ..Behaviour::default()
    }
}

fn moves(json: &Value) -> Moves {
    json.members()
        .iter()
        .filter_map(|(sort, outcome)| Some((sort.to_string(), OnChange::from_code(outcome.as_str()?)?)))
        .collect()
}
