//! What the page and its worker say to each other. Both are of one build, so none of this is stable.
//!
//! A message to the worker is an array of a [`Request`] in JSON and, for some, blobs. The
//! worker answers each with one [`Response`] in JSON, in order.

use serde::{Deserialize, Serialize};
use whyplan_engine::lab::{Run, Scenario};
use whyplan_engine::report::{
    Detail, Evaluation, Graph, Hashing, Identity, Input, Listing, Lookup, Overview, Query, Survey, UnreadLine,
};
use whyplan_engine::{Refusal, Shared, Sharing};

/// The worker's first message. It hears nothing before it has sent this.
pub const READY: &str = "ready";
/// Its last, after a panic or when memory runs out.
pub const CRASHED: &str = "crashed";

#[derive(Serialize, Deserialize)]
pub enum Request {
    /// The inputs come together. With `is_previous`, the last is the previous plan.
    Add {
        names: Vec<String>,
        is_previous: bool,
        replaces: Option<usize>,
    },
    Remove {
        ids: Vec<usize>,
    },
    SetPrevious {
        id: Option<usize>,
    },
    /// Its blob is one of the shipped catalogs.
    Supply,
    LookUp(String),
    Unread,
    List(Query),
    Detail {
        row: usize,
    },
    Rehash {
        row: usize,
        identity: usize,
        hashing: Hashing,
    },
    Share(Sharing),
    ToLab {
        row: usize,
    },
    RunLab(Scenario),
    ShareLab(Scenario, Sharing),
    Graph,
    Survey,
    Evaluate {
        expression: String,
        module: String,
    },
}

#[derive(Serialize, Deserialize)]
pub enum Response {
    /// With the outcome for each input that was to be added.
    Loaded(Box<Loaded>, Vec<Result<usize, Failure>>),
    Unread(Vec<UnreadLine>),
    Listing(Listing),
    Detail(Option<Box<Detail>>),
    Identity(Option<Box<Identity>>),
    Shared(Result<Shared, Refusal>),
    Graph(Graph),
    Lookup(Lookup),
    Scenario(Option<Scenario>),
    Run(Run),
    Survey(Option<Survey>),
    Evaluation(Option<Evaluation>),
}

#[derive(Serialize, Deserialize)]
pub enum Failure {
    Refused(Refusal),
    /// The browser would not hand over the file's bytes.
    Unreadable,
    /// It is no input of its own, but the configuration reads it.
    PartOfConfig,
    /// It is no input of the analysis, and opens in the lab.
    Lab(Scenario),
}

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Loaded {
    pub inputs: Vec<Input>,
    pub overview: Option<Overview>,
    /// The files of the catalogs that would add to it.
    pub wanted: Vec<String>,
}
