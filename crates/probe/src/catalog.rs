//! The catalog file, which docs/probing.md describes. Users store these, so keys may be added but never changed.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::fs;
use std::num::NonZeroU64;
use std::ops::Not;
use std::path::Path;

use anyhow::{Context, Result};
use serde::Serialize;
use serde_json::Value as Json;
use serde_json::value::{RawValue, to_raw_value};

use crate::locate::Identity;
use crate::schema::{Block, Field, Nesting, Syntax};

const FORMAT: u32 = 1;
const ZOPFLI_ROUNDS: NonZeroU64 = NonZeroU64::MIN.saturating_add(4);

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Kind {
    Sdk,
    Framework,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Change {
    Replace,
    InPlace,
    Conditional,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Spelling {
    Case,
    Json,
    Whitespace,
    TrailingDot,
    QualifiedName,
}

/// A sort of change to one value.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Move {
    Set,
    Unset,
    Grow,
    Shrink,
    Swap,
    /// From null to an empty collection.
    Empty,
}

pub type Moves = BTreeMap<Move, Change>;

/// A boolean beside a field. While it has this value, these outcomes take the place of the field's own.
#[derive(Serialize)]
pub struct Switch {
    pub name: String,
    pub is: bool,
    pub when: Moves,
}

/// What was measured of one field.
#[derive(Default, Serialize)]
pub struct Finding {
    #[serde(rename = "c", skip_serializing_if = "Option::is_none")]
    pub change: Option<Change>,
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub when: Moves,
    #[serde(rename = "if", skip_serializing_if = "Option::is_none")]
    pub switch: Option<Switch>,
    #[serde(rename = "via", skip_serializing_if = "Option::is_none")]
    pub through: Option<String>,
    #[serde(rename = "v", skip_serializing_if = "Not::not")]
    pub only_moves_code: bool,
    #[serde(rename = "k", skip_serializing_if = "Not::not")]
    pub is_kept: bool,
    #[serde(rename = "d", skip_serializing_if = "Option::is_none")]
    pub default: Option<Json>,
    #[serde(rename = "e", skip_serializing_if = "BTreeSet::is_empty")]
    pub equal: BTreeSet<Spelling>,
    #[serde(rename = "w", skip_serializing_if = "Not::not")]
    pub is_rewritten: bool,
    #[serde(rename = "h", skip_serializing_if = "Option::is_none")]
    pub is_hashed: Option<bool>,
}

/// By the id of the field.
pub type Findings = HashMap<usize, Finding>;

/// What was measured of one resource type.
#[derive(Default)]
pub struct Measured {
    pub kind: Option<Kind>,
    pub is_capped: bool,
    pub findings: Findings,
    /// How many plain attributes can be set, at any depth, and for how many the effect of a change is known.
    pub attributes: usize,
    pub answered: usize,
}

#[derive(Serialize)]
pub struct Catalog {
    whyplan_catalog: u32,
    #[serde(flatten)]
    identity: Identity,
    resources: BTreeMap<String, Entry>,
    data_sources: BTreeMap<String, Entry>,
    blocks: Vec<Box<RawValue>>,
    #[serde(skip)]
    indices: HashMap<String, usize>,
}

#[derive(Serialize)]
struct Entry {
    block: usize,
    #[serde(skip_serializing_if = "Option::is_none")]
    kind: Option<Kind>,
    #[serde(skip_serializing_if = "Not::not")]
    capped: bool,
}

#[derive(Serialize)]
struct FieldEntry<'a> {
    #[serde(rename = "t", skip_serializing_if = "Option::is_none")]
    ty: Option<&'a Json>,
    #[serde(rename = "b", skip_serializing_if = "Option::is_none")]
    block: Option<usize>,
    #[serde(rename = "n", skip_serializing_if = "Option::is_none")]
    nesting: Option<Nesting>,
    #[serde(skip_serializing_if = "Option::is_none")]
    max: Option<usize>,
    #[serde(rename = "f", skip_serializing_if = "String::is_empty")]
    flags: String,
    #[serde(flatten)]
    finding: Option<&'a Finding>,
}

impl Catalog {
    pub fn new(identity: Identity) -> Self {
        let (resources, data_sources, blocks, indices) = Default::default();
        Self { whyplan_catalog: FORMAT, identity, resources, data_sources, blocks, indices }
    }

    pub fn add_resource(&mut self, name: &str, schema: &Block, measured: &Measured) -> Result<()> {
        let block = self.store(schema, &measured.findings)?;
        self.resources.insert(name.into(), Entry { block, kind: measured.kind, capped: measured.is_capped });
        Ok(())
    }

    pub fn add_data_source(&mut self, name: &str, schema: &Block) -> Result<()> {
        let block = self.store(schema, &Findings::new())?;
        self.data_sources.insert(name.into(), Entry { block, kind: None, capped: false });
        Ok(())
    }

    /// Gzipped if the name ends in `.gz`.
    pub fn write(&self, path: &Path) -> Result<()> {
        let mut bytes = serde_json::to_vec(self)?;
        bytes.push(b'\n');
        if path.extension().is_some_and(|extension| extension == "gz") {
            // The page fetches these, and zopfli packs the largest some 6% tighter than gzip does.
            let options = zopfli::Options { iteration_count: ZOPFLI_ROUNDS, ..zopfli::Options::default() };
            zopfli::compress(options, zopfli::Format::Gzip, &std::mem::take(&mut bytes)[..], &mut bytes)?;
        }
        fs::write(path, bytes).with_context(|| format!("cannot write {}", path.display()))
    }

    /// Inner blocks are stored first, so a block refers only to lower indices.
    fn store(&mut self, block: &Block, findings: &Findings) -> Result<usize> {
        let mut fields = BTreeMap::new();
        for field in &block.fields {
            let nested = field.nested();
            let entry = FieldEntry {
                ty: field.plain(),
                block: nested.map(|nested| self.store(&nested.block, findings)).transpose()?,
                nesting: nested.map(|nested| nested.nesting),
                max: nested.map(|nested| nested.max).filter(|max| *max > 0),
                flags: letters(field),
                finding: findings.get(&field.id),
            };
            fields.insert(&field.name, entry);
        }
        let json = to_raw_value(&fields)?;
        Ok(*self.indices.entry(json.get().into()).or_insert_with(|| {
            self.blocks.push(json);
            self.blocks.len() - 1
        }))
    }
}

fn letters(field: &Field) -> String {
    let flags = field.flags;
    let is_nested_attribute = field.nested().is_some_and(|nested| nested.syntax == Syntax::NestedAttribute);
    let held = [
        flags.required,
        flags.optional,
        flags.computed,
        flags.sensitive,
        flags.write_only,
        is_nested_attribute,
    ];
    "rocswn".chars().zip(held).filter_map(|(letter, is_held)| is_held.then_some(letter)).collect()
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use crate::schema::example;

    #[test]
    fn equal_blocks_are_stored_once_and_inner_ones_first() {
        let mut catalog =
            Catalog::new(Identity { name: "x".into(), source: "y/x".into(), version: "1.0.0".into() });
        let findings = [(0, Finding { change: Some(Change::InPlace), ..Finding::default() })].into();
        let measured = Measured { kind: Some(Kind::Sdk), findings, ..Measured::default() };
        catalog.add_resource("x_a", &example(), &measured).unwrap();
        catalog.add_data_source("x_a", &example()).unwrap();

        let text = serde_json::to_string(&catalog).unwrap();
        assert!(text.starts_with(r#"{"whyplan_catalog":1,"provider":"x","source":"y/x","version":"1.0.0","#));
        let json: Json = serde_json::from_str(&text).unwrap();
        assert_eq!(json["resources"], json!({"x_a": {"block": 1, "kind": "sdk"}}));
        assert_eq!(json["data_sources"], json!({"x_a": {"block": 2}}));
        assert_eq!(json["blocks"][1]["name"], json!({"t": "string", "f": "r", "c": "in-place"}));
        assert_eq!(json["blocks"][2]["rule"], json!({"b": 0, "n": "set"}));
    }
}
