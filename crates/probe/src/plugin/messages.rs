//! The parts of plugin protocols 5 and 6 that are used. Their field numbers differ only in `Attribute`.

use std::collections::BTreeMap;

use prost::Message;

use crate::value::Value;

#[derive(Clone, Message)]
pub struct Empty {}

#[derive(Clone, Message)]
pub struct SchemaReply {
    #[prost(message, optional, tag = "1")]
    pub provider: Option<Schema>,
    #[prost(btree_map = "string, message", tag = "2")]
    pub resources: BTreeMap<String, Schema>,
    #[prost(btree_map = "string, message", tag = "3")]
    pub data_sources: BTreeMap<String, Schema>,
    #[prost(message, repeated, tag = "4")]
    pub diagnostics: Vec<Diagnostic>,
}

#[derive(Clone, PartialEq, Message)]
pub struct Schema {
    #[prost(message, optional, tag = "2")]
    pub block: Option<Block>,
}

#[derive(Clone, PartialEq, Message)]
pub struct Block {
    /// Encoded, as an `Attribute` and the extras of the protocol's version.
    #[prost(bytes = "vec", repeated, tag = "2")]
    pub attributes: Vec<Vec<u8>>,
    #[prost(message, repeated, tag = "3")]
    pub blocks: Vec<NestedBlock>,
}

#[derive(Clone, Message)]
pub struct Attribute {
    #[prost(string, tag = "1")]
    pub name: String,
    #[prost(bytes = "vec", tag = "2")]
    pub ty: Vec<u8>,
    #[prost(bool, tag = "4")]
    pub required: bool,
    #[prost(bool, tag = "5")]
    pub optional: bool,
    #[prost(bool, tag = "6")]
    pub computed: bool,
    #[prost(bool, tag = "7")]
    pub sensitive: bool,
}

#[derive(Clone, Message)]
pub struct AttributeExtras5 {
    #[prost(bool, tag = "10")]
    pub write_only: bool,
}

#[derive(Clone, Message)]
pub struct AttributeExtras6 {
    #[prost(message, optional, tag = "10")]
    pub nested: Option<NestedType>,
    #[prost(bool, tag = "11")]
    pub write_only: bool,
}

#[derive(Clone, Message)]
pub struct NestedType {
    #[prost(bytes = "vec", repeated, tag = "1")]
    pub attributes: Vec<Vec<u8>>,
    #[prost(int32, tag = "3")]
    pub nesting: i32,
}

#[derive(Clone, PartialEq, Message)]
pub struct NestedBlock {
    #[prost(string, tag = "1")]
    pub name: String,
    #[prost(message, optional, tag = "2")]
    pub block: Option<Block>,
    #[prost(int32, tag = "3")]
    pub nesting: i32,
    #[prost(int64, tag = "4")]
    pub min: i64,
    #[prost(int64, tag = "5")]
    pub max: i64,
}

/// Configures the provider, given Terraform's version, or validates a resource, given its type.
#[derive(Clone, Message)]
pub struct ConfigRequest {
    #[prost(string, tag = "1")]
    pub subject: String,
    #[prost(message, optional, tag = "2")]
    pub config: Option<DynamicValue>,
}

#[derive(Clone, Message)]
pub struct ConfigReply {
    #[prost(message, repeated, tag = "1")]
    pub diagnostics: Vec<Diagnostic>,
}

#[derive(Clone, Message)]
pub struct PlanRequest {
    #[prost(string, tag = "1")]
    pub type_name: String,
    #[prost(message, optional, tag = "2")]
    pub prior: Option<DynamicValue>,
    #[prost(message, optional, tag = "3")]
    pub proposed: Option<DynamicValue>,
    #[prost(message, optional, tag = "4")]
    pub config: Option<DynamicValue>,
}

#[derive(Clone, Message)]
pub struct PlanReply {
    #[prost(message, optional, tag = "1")]
    pub planned: Option<DynamicValue>,
    #[prost(message, repeated, tag = "2")]
    pub requires_replace: Vec<Path>,
    #[prost(message, repeated, tag = "4")]
    pub diagnostics: Vec<Diagnostic>,
    #[prost(bool, tag = "5")]
    pub legacy_type_system: bool,
}

#[derive(Clone, Message)]
pub struct DynamicValue {
    #[prost(bytes = "vec", tag = "1")]
    pub msgpack: Vec<u8>,
}

#[derive(Clone, Message)]
pub struct Diagnostic {
    #[prost(int32, tag = "1")]
    severity: i32,
    #[prost(string, tag = "2")]
    pub summary: String,
    #[prost(string, tag = "3")]
    detail: String,
    #[prost(message, optional, tag = "4")]
    pub path: Option<Path>,
}

#[derive(Clone, Message)]
pub struct Path {
    #[prost(message, repeated, tag = "1")]
    steps: Vec<Step>,
}

#[derive(Clone, Message)]
struct Step {
    #[prost(string, optional, tag = "1")]
    name: Option<String>,
}

impl From<&Value> for DynamicValue {
    fn from(value: &Value) -> Self {
        Self { msgpack: value.encode() }
    }
}

impl Diagnostic {
    pub fn is_error(&self) -> bool {
        self.severity == 1
    }

    pub fn text(&self) -> String {
        format!("{}\n{}", self.summary, self.detail).trim().to_owned()
    }
}

impl Path {
    /// The attribute names, without indices and keys.
    pub fn names(&self) -> Vec<String> {
        self.steps.iter().filter_map(|step| step.name.clone()).collect()
    }
}

/// The text of all errors, or `None` when there are only warnings.
pub fn errors(diagnostics: &[Diagnostic]) -> Option<String> {
    let mut texts: Vec<String> =
        diagnostics.iter().filter(|one| one.is_error()).map(Diagnostic::text).collect();
    // Providers gather them from Go maps, in an order that changes from run to run.
    texts.sort();
    (!texts.is_empty()).then(|| texts.join("\n"))
}
