//! What an old value says about the function that made it. A plan records no function names.
//!
//! ```text
//! 2026-01-02T09:00:00Z                       timestamp()
//! 6d147404-96a2-f1c8-30b5-1c7e5d0a9b42       uuid(), which fills every digit at random
//! 1f2e3d4c-5b6a-4789-8abc-def012345678       has a version and a variant, as the ids of APIs do
//! /subscriptions/1f2e3d4c-…/resourceGroups   an id, whatever it holds
//! ```

use whyplan_eval::redact::has_uuid_version;
use whyplan_model::conventions::CONVENTIONS;
use whyplan_model::value::{Path, Step, Value};

#[derive(Clone)]
pub(crate) struct Clue {
    /// Such as `uuid()`.
    pub function: &'static str,
    pub path: Path,
    /// Whether little else gives such a value.
    pub is_strong: bool,
}

/// In these patterns `9` is a digit and `f` a hexadecimal one in lower case.
const TIMES: [&str; 3] = ["9999-99-99T99:99", "9999-99-99 99:99", "20999999999999"];
const UUID: &str = "ffffffff-ffff-ffff-ffff-ffffffffffff";

/// The first part of `old` that looks like a function's result. `path` is where `old` stands.
pub(crate) fn find(old: &Value, path: &Path) -> Option<Clue> {
    let own = |text: &str| {
        let clue = |function, is_strong| Clue { function, path: path.clone(), is_strong };
        if holds_time(text) {
            return Some(clue("timestamp()", true));
        }
        let uuid = stretch(text, UUID).filter(|_| !text.contains(['/', ':']))?;
        Some(clue("uuid()", !has_uuid_version(uuid) && !is_named_as_id(path)))
    };
    let in_elements = || old.elements().iter().find_map(|element| find(element, path));
    (old.as_str().and_then(own))
        .or_else(|| in_elements().map(|clue| Clue { path: path.clone(), ..clue }))
        .or_else(|| old.members().iter().find_map(|(key, member)| find(member, &path.key(key))))
}

/// A time inside an ARN or a resource path is part of another object's name.
pub(crate) fn holds_time(text: &str) -> bool {
    let is_id = CONVENTIONS.id_starts.has_start_of(text);
    !is_id && TIMES.iter().filter_map(|form| stretch(text, form)).any(is_date)
}

/// The first stretch of `text` that has the form, and is no part of a longer number.
fn stretch<'a>(text: &'a str, form: &str) -> Option<&'a str> {
    let bytes = text.as_bytes();
    let fits = |(byte, wanted): (&u8, u8)| match wanted {
        b'9' => byte.is_ascii_digit(),
        b'f' => matches!(byte, b'0'..=b'9' | b'a'..=b'f'),
        _ => *byte == wanted,
    };
    let is_digit = |at: Option<usize>| at.and_then(|at| bytes.get(at)).is_some_and(u8::is_ascii_digit);
    let (start, _) = bytes.windows(form.len()).enumerate().find(|(at, window)| {
        window.iter().zip(form.bytes()).all(fits)
            && !is_digit(at.checked_sub(1))
            && !is_digit(Some(at + form.len()))
    })?;
    text.get(start..start + form.len())
}

fn is_date(time: &str) -> bool {
    let digits: String = time.chars().filter(char::is_ascii_digit).collect();
    let field = |at: usize| digits.get(at..at + 2).unwrap_or_default();
    ("01"..="12").contains(&field(4))
        && ("01"..="31").contains(&field(6))
        && field(8) < "24"
        && field(10) < "60"
}

fn is_named_as_id(path: &Path) -> bool {
    let name =
        path.steps().iter().rev().find_map(|step| if let Step::Key(key) = step { Some(key) } else { None });
    name.is_some_and(|name| matches!(name.rsplit('_').next(), Some("id" | "ids")))
}
