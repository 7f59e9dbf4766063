//! Tells a shortcut from typing.

use leptos::prelude::*;
use web_sys::{Element, KeyboardEvent};

/// The key, unless it is meant for a field, a dialog or the browser.
pub fn shortcut(event: &KeyboardEvent) -> Option<String> {
    let field = event_target::<Element>(event).closest("input:not([type=file]), textarea, select");
    let is_taken =
        [field, document().query_selector("dialog[open]")].iter().any(|found| matches!(found, Ok(Some(_))));
    (!is_taken && !event.ctrl_key() && !event.meta_key() && !event.alt_key()).then(|| event.key())
}
