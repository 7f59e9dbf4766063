//! Phrases that several findings share. Each is marked up for use inside `prose!`.

use super::attribute::Attribute;
use crate::diff::{self, Diff, Item};
use crate::value::{Kind, Value, show};
use crate::vocabulary::{code, count, listed};

/// The most characters of a value that a sentence quotes.
const QUOTED: usize = 48;

pub(super) fn value(value: &Value) -> String {
    code(show::gist(value, QUOTED))
}

/// Whether a sentence can quote all of `value`.
pub(super) fn is_short(value: &Value) -> bool {
    !value.any(&|part| matches!(part.kind, Kind::Secret(_) | Kind::Hidden))
        && !show::line(value, QUOTED).ends_with('…')
}

/// A verb phrase for what happens to an attribute, such as "changes from `1` to `2`".
pub(super) fn what_happens(attribute: &Attribute) -> String {
    match &attribute.document {
        Some((syntax, inner)) if !inner.is_same() => {
            let paths = diff::deltas(inner.clone()).into_iter().filter(|delta| !delta.path.is_root());
            let places = listed(paths.map(|delta| code(delta.path)));
            let at = if places.is_empty() { String::new() } else { format!(", at {places}") };
            format!("changes inside its {}{at}", syntax.name())
        }
        _ => change(attribute.diff),
    }
}

pub(super) fn change(diff: &Diff) -> String {
    let (before, after) = (&diff.before, &diff.after);
    let is_secret = |value: &Value| matches!(value.kind, Kind::Secret(_));
    if let Some(phrase) = membership(diff.items()) {
        phrase
    } else if after.is_unknown() {
        "is not known until apply".into()
    } else if after.is_null() {
        if is_short(before) { format!("loses its value {}", value(before)) } else { "is removed".into() }
    } else if before.is_null() {
        if is_short(after) { format!("is set to {}", value(after)) } else { "is added".into() }
    } else if is_short(before) && is_short(after) && show::line(before, QUOTED) != show::line(after, QUOTED) {
        format!("changes from {} to {}", value(before), value(after))
    } else if is_secret(before) || is_secret(after) {
        "gets another sensitive value".into()
    } else {
        "changes".into()
    }
}

/// "gains …", "loses …" or both, when no element was edited or moved.
fn membership(items: &[Item]) -> Option<String> {
    if items.iter().any(|item| item.is_edit() || item.moved) {
        return None;
    }
    let phrase = |verb: &str, elements: Vec<&Value>| match elements[..] {
        [] => None,
        [one] if is_short(one) => Some(format!("{verb} {}", value(one))),
        _ => Some(format!("{verb} {}", count(elements.len(), "element"))),
    };
    let added =
        items.iter().filter(|item| item.before.is_none() && !item.is_noise()).map(|item| &item.diff.after);
    let removed = items.iter().filter(|item| item.after.is_none()).map(|item| &item.diff.before);
    let phrases = [phrase("gains", added.collect()), phrase("loses", removed.collect())];
    Some(listed(phrases.into_iter().flatten())).filter(|phrase| !phrase.is_empty())
}

/// The names of the members that differ in the edited elements of a collection.
pub(super) fn edited_members(diff: &Diff) -> Vec<&str> {
    let edits = diff.items().iter().filter(|item| item.is_edit());
    let mut names: Vec<&str> =
        edits.flat_map(|item| item.diff.real_members()).map(|(name, _)| &**name).collect();
    names.sort_unstable();
    names.dedup();
    names
}

pub(super) fn names<'a>(names: impl IntoIterator<Item = &'a str>) -> String {
    listed(names.into_iter().map(code))
}
