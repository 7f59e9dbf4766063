//! The strings of a payload, and which parts of them come from the user.

use std::ops::Range;

use serde_json::Value;
use whyplan_base::show;

use crate::share::link::v1::{CODE_KEYS, MARK, SENTENCE_KEYS};

/// Where a string stands in a payload.
#[derive(Clone, Copy)]
pub(super) struct Place<'a> {
    /// The path or name that it is the value of.
    pub name: &'a str,
    /// Whether it is a sentence of ours, in which only the code spans come from the user.
    pub is_sentence: bool,
}

/// Visits each string that may hold the user's text.
pub(super) fn each(payload: &mut Value, visit: &mut dyn FnMut(Place, &mut String)) {
    walk(payload, Place { name: "", is_sentence: false }, visit);
}

fn walk(value: &mut Value, outer: Place, visit: &mut dyn FnMut(Place, &mut String)) {
    const MAX_NAME_LENGTH: usize = 200;
    let name = value.get("path").or(value.get(0)).and_then(Value::as_str);
    let name = name.map(|name| show::head(name, MAX_NAME_LENGTH).to_owned());
    let place = Place { name: name.as_deref().unwrap_or(outer.name), ..outer };
    match value {
        Value::String(text) => visit(place, text),
        Value::Array(elements) => match &mut elements[..] {
            // A line of a diff is a sign, an indent and a text. A remark is ours, unless it starts with a member's name.
            [Value::String(sign), Value::Number(_), Value::String(text)] if sign.len() == 1 => {
                visit(Place { is_sentence: sign == "#" && !text.contains(" = ("), ..outer }, text);
            }
            elements => elements.iter_mut().for_each(|element| walk(element, place, visit)),
        },
        Value::Object(members) => {
            for (key, member) in members.iter_mut().filter(|(key, _)| !CODE_KEYS.contains(&key.as_str())) {
                walk(member, Place { is_sentence: SENTENCE_KEYS.contains(&key.as_str()), ..place }, visit);
            }
        }
        _ => {}
    }
}

/// The stretches of `marked` that may come from the user, as places in the text without its marks.
pub(super) fn from_user(marked: &str, is_sentence: bool) -> Vec<Range<usize>> {
    let (mut spans, mut start) = (Vec::new(), 0);
    for (at, stretch) in marked.split(MARK).enumerate() {
        if at % 2 == 1 {
            spans.push(start..start + stretch.len());
        }
        start += stretch.len();
    }
    if is_sentence { spans } else { Vec::from_iter(Some(0..start)) }
}
