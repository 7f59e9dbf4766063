//! Hands the user a file.

use gloo::timers::callback::Timeout;
use js_sys::Array;
use leptos::prelude::document;
use wasm_bindgen::JsCast;
use web_sys::{Blob, HtmlAnchorElement, Url};

/// How long the browser has to start saving, in milliseconds.
const FILE_KEPT: u32 = 60_000;

pub fn save(name: &str, text: &str) -> Option<()> {
    let url = Url::create_object_url_with_blob(&Blob::new_with_str_sequence(&Array::of1(&text.into())).ok()?)
        .ok()?;
    let anchor: HtmlAnchorElement = document().create_element("a").ok()?.unchecked_into();
    anchor.set_href(&url);
    anchor.set_download(name);
    anchor.click();
    Timeout::new(FILE_KEPT, move || _ = Url::revoke_object_url(&url)).forget();
    Some(())
}
