//! Who answers the page's questions, and how far they have got.
//!
//! That is a worker, but for the link that the page was opened with. The page answers for that itself, and
//! fetches the worker only when more is asked than the link holds.

use gloo::timers::callback::Timeout;
use leptos::prelude::*;
use leptos::task::spawn_local;
use web_sys::Blob;
use whyplan_engine::Preview;
use whyplan_web::{Loaded, Opened, Request, Response};

use crate::bridge::{Bridge, Callback, News};
use crate::state::{Batch, Page};

/// After so many milliseconds without an answer, the page shows that it waits.
const PATIENCE: u32 = 400;
/// A longer link would hold up the page while it is unpacked.
const MAX_PREVIEW_LENGTH: usize = 50_000;

#[derive(Clone, Copy, Default, PartialEq)]
pub enum Stage {
    #[default]
    Starting,
    /// With the part that is read, from 0 to 1.
    Reading(f32),
    Working,
}

#[derive(Clone, Copy)]
pub struct Engine {
    pub stage: RwSignal<Stage>,
    pub is_slow: RwSignal<bool>,
    bridge: StoredValue<Option<Bridge>, LocalStorage>,
    /// With the input that it was opened from.
    preview: StoredValue<Option<(Preview, String, Blob)>, LocalStorage>,
    clock: StoredValue<Option<Timeout>, LocalStorage>,
}

impl Engine {
    pub fn new() -> Self {
        Self {
            stage: RwSignal::default(),
            is_slow: RwSignal::default(),
            bridge: StoredValue::new_local(None),
            preview: StoredValue::new_local(None),
            clock: StoredValue::new_local(None),
        }
    }

    /// Takes a link in the worker's stead, if it is the first input of all.
    pub fn preview(self, batch: &Batch) {
        let is_first = self.bridge.with_value(Option::is_none) && self.preview.with_value(Option::is_none);
        if let (Some(payload), [(name, blob)]) = (&batch.payload, &batch.files[..])
            && is_first
            && payload.len() <= MAX_PREVIEW_LENGTH
        {
            let preview = Preview::open(name, &format!("#{payload}"));
            self.preview.set_value(preview.map(|preview| (preview, name.clone(), blob.clone())));
        }
    }

    pub fn ask(self, page: Page, request: &Request, blobs: &[Blob], then: Callback) {
        if let Some(response) = self.answer_from_preview(request, blobs) {
            return spawn_local(async move { then(response) });
        }
        self.start(page);
        let Some(bridge) = &*self.bridge.read_value() else { return };
        let answered = move |response| {
            self.stage.set(Stage::Working);
            if self.bridge.with_value(|bridge| bridge.as_ref().is_none_or(Bridge::is_idle)) {
                self.rest();
            }
            then(response);
        };
        bridge.ask(request, blobs, Box::new(answered));
        self.clock
            .write_value()
            .get_or_insert_with(|| Timeout::new(PATIENCE, move || self.is_slow.set(true)));
    }

    fn answer_from_preview(self, request: &Request, blobs: &[Blob]) -> Option<Response> {
        let preview = self.preview.read_value();
        let (preview, _, link) = preview.as_ref()?;
        Some(match request {
            Request::Add { .. } if blobs.first() == Some(link) => {
                let (inputs, overview) = (preview.inputs(), Some(preview.overview()));
                let ids = inputs.iter().map(|input| Ok(input.id)).collect();
                Response::Loaded(Box::new(Loaded { inputs, overview, wanted: Vec::new() }), ids)
            }
            Request::List(query) => Response::Listing(preview.list(query)),
            Request::Detail { row } => Response::Detail(preview.detail(*row).map(Opened::new)),
            _ => return None,
        })
    }

    /// Starts the worker, unless it runs.
    pub fn start(self, page: Page) {
        if self.bridge.with_value(Option::is_some) {
            return;
        }
        let tell = move |news| match news {
            News::Started => self.stage.set(Stage::Working),
            News::HasRead(part) => {
                self.stage.set(if part < 1.0 { Stage::Reading(part) } else { Stage::Working })
            }
            // The failing bridge is dropped from a task of its own, not from inside its listener.
            News::FailedToStart => spawn_local(async move { page.give_up() }),
            News::Died => spawn_local(async move { page.recover() }),
        };
        self.stage.set(Stage::Starting);
        let Some(bridge) = Bridge::start(tell) else { return tell(News::FailedToStart) };
        if let Some((_, name, link)) = self.preview.write_value().take() {
            let add = Request::Add { names: vec![name], is_previous: false, is_found: false, replaces: None };
            bridge.ask(&add, &[link], Box::new(|_| {}));
        }
        self.bridge.set_value(Some(bridge));
    }

    /// Ends the worker, and with it whatever it holds or does.
    pub fn stop(self) {
        self.bridge.set_value(None);
        self.rest();
    }

    fn rest(self) {
        self.clock.set_value(None);
        self.is_slow.set(false);
    }
}
