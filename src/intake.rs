//! The ways in: a drop anywhere, a paste anywhere, the file picker and the examples.

use gloo::net::http::Request;
use js_sys::Array;
use leptos::ev;
use leptos::prelude::*;
use wasm_bindgen::JsCast;
use web_sys::{Blob, DataTransfer, FileList, HtmlInputElement};

use crate::state::Page;

/// Takes drops and pastes for the whole window. The signal tells whether files are being dragged over it.
pub fn listen(page: Page) -> RwSignal<bool> {
    let is_dragging = RwSignal::new(false);
    window_event_listener(ev::dragover, move |event| {
        if event.data_transfer().is_some_and(|data| data.types().includes(&"Files".into(), 0)) {
            event.prevent_default();
            is_dragging.set(true);
        }
    });
    window_event_listener(ev::dragleave, move |event| {
        is_dragging.set(is_dragging.get_untracked() && event.related_target().is_some())
    });
    window_event_listener(ev::drop, move |event| {
        is_dragging.set(false);
        if add_files(page, event.data_transfer().and_then(|data| data.files())) {
            event.prevent_default();
        }
    });
    window_event_listener(ev::paste, move |event| {
        let is_in_search = event.target().is_some_and(|target| target.has_type::<HtmlInputElement>());
        if let Some(data) = event.clipboard_data().filter(|_| !is_in_search) {
            event.prevent_default();
            paste(page, &data);
        }
    });
    is_dragging
}

fn paste(page: Page, data: &DataTransfer) {
    match data.get_data("text/plain") {
        _ if add_files(page, data.files()) => {}
        Ok(text) if !text.is_empty() => add_text(page, "Pasted text", &text),
        _ => {}
    }
}

/// Whether there was any file.
pub fn add_files(page: Page, files: Option<FileList>) -> bool {
    let files = files.iter().flat_map(|files| (0..files.length()).filter_map(|at| files.get(at)));
    let inputs: Vec<(String, Blob)> = files.map(|file| (file.name(), file.into())).collect();
    let has_files = !inputs.is_empty();
    if has_files {
        page.add(inputs);
    }
    has_files
}

pub fn add_text(page: Page, name: &str, text: &str) {
    match Blob::new_with_str_sequence(&Array::of1(&text.into())) {
        Ok(blob) => page.add(vec![(name.to_owned(), blob)]),
        Err(_) => page.report(
            format!("{name} was not loaded"),
            "The browser could not hold it. Save it as a file, and drop that.",
        ),
    }
}

pub fn open_example(page: Page, file: &'static str) {
    leptos::task::spawn_local(async move {
        let fetch = async {
            Request::get(&format!("examples/{file}"))
                .send()
                .await
                .ok()
                .filter(|response| response.ok())?
                .text()
                .await
                .ok()
        };
        match fetch.await {
            Some(text) => add_text(page, file, &text),
            None => page.report(
                format!("{file} was not loaded"),
                "The example could not be fetched from this site. Check the connection.",
            ),
        }
    });
}
