//! What the page and its worker say to each other. Both are of one build, so none of this is stable.
//!
//! A message to the worker is an array of a [`Request`] in JSON and, for [`Request::Add`], a blob. The
//! worker answers each with one [`Response`] in JSON, in order.

use serde::{Deserialize, Serialize};
use whyplan_engine::Refusal;
use whyplan_engine::report::{Detail, Input, Listing, Overview, Query};

/// The worker's first message. It hears nothing before it has sent this.
pub const READY: &str = "ready";
/// Its last, after a panic or when memory runs out.
pub const CRASHED: &str = "crashed";

#[derive(Serialize, Deserialize)]
pub enum Request {
    Add { name: String },
    Remove { id: usize },
    List(Query),
    Detail { row: usize },
}

#[derive(Serialize, Deserialize)]
pub enum Response {
    Loaded(Loaded),
    Refused(Refusal),
    /// The browser would not hand over the file's bytes.
    Unreadable,
    Listing(Listing),
    Detail(Option<Box<Detail>>),
}

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Loaded {
    pub inputs: Vec<Input>,
    pub overview: Option<Overview>,
}
