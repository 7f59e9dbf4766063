//! What the page and its worker say to each other. Both are of one build, so none of this is stable.
//!
//! A message to the worker is an array of an [`AnyRequest`]'s bytes and, for some, blobs. The worker sends the bytes of
//! a [`Message`], and answers each request once, in order.

mod opened;
pub mod requests;

use js_sys::Uint8Array;
pub use opened::Opened;
pub use requests::AnyRequest;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Deserializer, Serialize, Serializer, de, ser};
use wasm_bindgen::{JsCast, JsValue};
use whyplan_base::scenario::Scenario;
use whyplan_report::{Input, Overview, Refusal, Report};

/// The name of the input that comes from the address bar.
pub const LINK_NAME: &str = "The link";

/// Something that the page asks, with the type of its answer.
pub trait Request: Into<AnyRequest> {
    type Response: Serialize + DeserializeOwned + 'static;

    /// The answer when only a link is loaded, if the page can give it without the worker.
    fn answer_from_link(&self, _: &Report) -> Option<Self::Response> {
        None
    }
}

#[derive(Serialize, Deserialize)]
pub enum Message {
    /// The first. The worker hears nothing before it has sent this.
    Ready,
    /// What part of the blobs of the request at hand, from 0 to 1.
    HasRead(f32),
    Answer(Answer),
    /// The last, after a panic.
    Crashed,
}

/// The bytes of a response.
#[derive(Serialize, Deserialize)]
pub struct Answer(Vec<u8>);

impl Answer {
    pub fn to<R: Request>(_: &R, response: R::Response) -> Self {
        Self(postcard::to_allocvec(&response).unwrap_or_default())
    }

    pub fn read<R: Request>(&self) -> Option<R::Response> {
        postcard::from_bytes(&self.0).ok()
    }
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
    Lab(AsJson<Scenario>),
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
pub struct AsJson<T>(pub T);

impl<T: Serialize> Serialize for AsJson<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(&serde_json::to_string(&self.0).map_err(ser::Error::custom)?)
    }
}

impl<'de, T: DeserializeOwned> Deserialize<'de> for AsJson<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        serde_json::from_str(<&str>::deserialize(deserializer)?).map(Self).map_err(de::Error::custom)
    }
}
