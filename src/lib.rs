//! What the page and its worker say to each other. Both are of one build, so none of this is stable.
//!
//! A message to the worker is an array of a [`Request`]'s bytes and, for some, blobs. The worker sends the
//! bytes of a [`Message`], and answers each request once, in order.

mod opened;
mod site;

use js_sys::Uint8Array;
pub use opened::Opened;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
pub use site::fetch;
use wasm_bindgen::{JsCast, JsValue};
use whyplan_engine::lab::{Run, Scenario};
use whyplan_engine::report::{
    Evaluation, Graph, Hashing, Identity, Input, Listing, Lookup, Overview, Query, Survey, UnreadLine,
};
use whyplan_engine::{Refusal, Shared, Sharing};

#[derive(Serialize, Deserialize)]
pub enum Message {
    /// The first. The worker hears nothing before it has sent this.
    Ready,
    /// What part of the blobs of the request at hand, from 0 to 1.
    HasRead(f32),
    Answer(Response),
    /// The last, after a panic.
    Crashed,
}

#[derive(Serialize, Deserialize)]
pub enum Request {
    /// The inputs come together. With `is_previous`, the last is the previous plan.
    Add {
        names: Vec<String>,
        is_previous: bool,
        /// Whether they were found in a folder, where Terraform's rules say which of them count.
        is_found: bool,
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
    RunLab(#[serde(with = "as_json")] Scenario),
    ShareLab(#[serde(with = "as_json")] Scenario, Sharing),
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
    Detail(Option<Box<Opened>>),
    Identity(Option<Box<Identity>>),
    Shared(Result<Shared, Refusal>),
    Graph(Graph),
    Lookup(Lookup),
    Scenario(#[serde(with = "as_json")] Option<Scenario>),
    Run(Run),
    Survey(Option<Survey>),
    Evaluation(Option<Evaluation>),
}

#[derive(Serialize, Deserialize)]
pub enum Failure {
    Refused(Refusal),
    /// The browser would not hand over the file's bytes.
    Unreadable,
    /// The browser would not give the worker the memory to hold the file.
    NoRoom,
    /// It is no input of its own, but the configuration reads it.
    PartOfConfig,
    /// It is no input of the analysis, and opens in the lab.
    Lab(#[serde(with = "as_json")] Scenario),
}

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Loaded {
    pub inputs: Vec<Input>,
    pub overview: Option<Overview>,
    /// The files of the catalogs that would add to it.
    pub wanted: Vec<String>,
}

/// Postcard takes a fraction of the code that JSON would.
pub fn pack(message: &impl Serialize) -> JsValue {
    Uint8Array::from(&postcard::to_allocvec(message).unwrap_or_default()[..]).into()
}

pub fn unpack<T: DeserializeOwned>(message: &JsValue) -> Option<T> {
    postcard::from_bytes(&message.dyn_ref::<Uint8Array>()?.to_vec()).ok()
}

/// For a scenario, which leaves out its empty fields and so needs a format that names them.
mod as_json {
    use serde::de::DeserializeOwned;
    use serde::{Deserialize, Deserializer, Serialize, Serializer, de, ser};

    pub fn serialize<T: Serialize, S: Serializer>(value: &T, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(&serde_json::to_string(value).map_err(ser::Error::custom)?)
    }

    pub fn deserialize<'de, T: DeserializeOwned, D: Deserializer<'de>>(
        deserializer: D,
    ) -> Result<T, D::Error> {
        serde_json::from_str(<&str>::deserialize(deserializer)?).map_err(de::Error::custom)
    }
}
