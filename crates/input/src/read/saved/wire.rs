//! The protobuf messages of a saved plan, with the fields that we use.
//!
//! These numbers are the same in Terraform from 1.1 on and in OpenTofu, but for those that say otherwise.

use prost::Message;

#[derive(Message)]
pub(super) struct Plan {
    #[prost(message, repeated, tag = "2")]
    pub variables: Vec<Variable>,
    #[prost(message, repeated, tag = "3")]
    pub changes: Vec<Resource>,
    #[prost(message, repeated, tag = "4")]
    pub outputs: Vec<Output>,
    #[prost(string, repeated, tag = "5")]
    pub targets: Vec<String>,
    /// OpenTofu only.
    #[prost(string, repeated, tag = "6")]
    pub excludes: Vec<String>,
    #[prost(message, optional, tag = "13")]
    pub backend: Option<Backend>,
    #[prost(message, repeated, tag = "15")]
    pub relevant: Vec<Relevant>,
    #[prost(int32, tag = "17")]
    pub mode: i32,
    #[prost(message, repeated, tag = "18")]
    pub drift: Vec<Resource>,
    #[prost(message, repeated, tag = "19")]
    pub checks: Vec<Check>,
    #[prost(bool, tag = "20")]
    pub errored: bool,
    #[prost(string, tag = "21")]
    pub timestamp: String,
    /// This and all below are Terraform's only, from 1.8 on.
    #[prost(bool, tag = "25")]
    pub applyable: bool,
    #[prost(bool, tag = "26")]
    pub complete: bool,
    #[prost(message, repeated, tag = "27")]
    pub deferred: Vec<Deferred>,
    /// In place of the backend.
    #[prost(message, optional, tag = "29")]
    pub state_store: Option<Backend>,
    #[prost(message, repeated, tag = "30")]
    pub invocations: Vec<Invocation>,
    #[prost(message, repeated, tag = "31")]
    pub deferred_invocations: Vec<DeferredInvocation>,
}

/// What every version has in the same place, which is read before the rest is trusted.
#[derive(Message)]
pub(super) struct Versions {
    #[prost(uint64, tag = "1")]
    pub format: u64,
    #[prost(string, tag = "14")]
    pub tool: String,
}

#[derive(Message)]
pub(super) struct Backend {
    #[prost(string, tag = "1")]
    pub kind: String,
    #[prost(message, optional, tag = "2")]
    pub settings: Option<Packed>,
    #[prost(string, tag = "3")]
    pub workspace: String,
}

#[derive(Message)]
pub(super) struct Variable {
    #[prost(string, tag = "1")]
    pub name: String,
    #[prost(message, optional, tag = "2")]
    pub value: Option<Packed>,
}

#[derive(Message)]
pub(super) struct Packed {
    #[prost(bytes = "vec", tag = "1")]
    pub msgpack: Vec<u8>,
}

#[derive(Message)]
pub(super) struct Resource {
    #[prost(string, tag = "7")]
    pub deposed: String,
    #[prost(string, tag = "8")]
    pub provider: String,
    #[prost(message, optional, tag = "9")]
    pub change: Option<Change>,
    #[prost(message, repeated, tag = "11")]
    pub replace_paths: Vec<Path>,
    #[prost(int32, tag = "12")]
    pub reason: i32,
    #[prost(string, tag = "13")]
    pub address: String,
    #[prost(string, tag = "14")]
    pub previous_address: String,
}

#[derive(Message)]
pub(super) struct Change {
    #[prost(int32, tag = "1")]
    pub action: i32,
    /// One for each side that the action has. A no-op has one for both.
    #[prost(message, repeated, tag = "2")]
    pub values: Vec<Packed>,
    #[prost(message, repeated, tag = "3")]
    pub before_sensitive: Vec<Path>,
    #[prost(message, repeated, tag = "4")]
    pub after_sensitive: Vec<Path>,
    #[prost(message, optional, tag = "5")]
    pub importing: Option<Importing>,
}

#[derive(Message)]
pub(super) struct Importing {}

#[derive(Message)]
pub(super) struct Output {
    #[prost(string, tag = "1")]
    pub name: String,
    #[prost(message, optional, tag = "2")]
    pub change: Option<Change>,
    #[prost(bool, tag = "3")]
    pub sensitive: bool,
}

#[derive(Message)]
pub(super) struct Relevant {
    #[prost(string, tag = "1")]
    pub address: String,
    #[prost(message, optional, tag = "2")]
    pub path: Option<Path>,
}

#[derive(Message)]
pub(super) struct Path {
    #[prost(message, repeated, tag = "1")]
    pub steps: Vec<Step>,
}

#[derive(Message)]
pub(super) struct Step {
    #[prost(string, optional, tag = "1")]
    pub attribute: Option<String>,
    #[prost(message, optional, tag = "2")]
    pub key: Option<Packed>,
}

#[derive(Message)]
pub(super) struct Check {
    #[prost(string, tag = "2")]
    pub address: String,
    /// 2 is a failure and 3 an error.
    #[prost(int32, tag = "3")]
    pub status: i32,
}

#[derive(Message)]
pub(super) struct Deferred {
    #[prost(message, optional, tag = "2")]
    pub change: Option<Resource>,
}

#[derive(Message)]
pub(super) struct Invocation {
    #[prost(string, tag = "1")]
    pub address: String,
}

#[derive(Message)]
pub(super) struct DeferredInvocation {
    #[prost(message, optional, tag = "2")]
    pub invocation: Option<Invocation>,
}
