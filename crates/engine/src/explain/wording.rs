//! Phrases that several findings share. Each is marked up for use inside `prose!`.

use super::attribute::{Attribute, has_known_change};
use crate::arrange::Arrange;
use crate::diff::{self, Delta, Diff, Item};
use crate::value::embedded::Syntax;
use crate::value::{Kind, Value, show};
use crate::vocabulary::{code, count, listed};

/// The most characters of a value that a sentence quotes.
const QUOTED: usize = 48;

pub(super) fn value(value: &Value) -> String {
    code(show::gist(value, QUOTED))
}

/// Whether a sentence can quote all of `value`.
pub(super) fn is_short(value: &Value) -> bool {
    let is_withheld = |part: &Value| {
        part.is_opaque()
            || (part.partial && part.as_str().is_some())
            || part.as_str().is_some_and(|text| text.contains(show::HOLE_OPEN))
    };
    let has_lines = value.as_str().is_some_and(|text| text.trim_end().contains('\n'));
    !has_lines && !value.any(&is_withheld) && !show::line(value, QUOTED).ends_with('…')
}

/// A verb phrase for what happens to an attribute, such as "changes from `1` to `2`".
pub(super) fn what_happens(attribute: &Attribute) -> String {
    with_document(attribute.diff, attribute.document.as_ref())
}

/// The same for any diff.
pub(super) fn change_inside(diff: &Diff) -> String {
    let texts = diff.before.as_str().zip(diff.after.as_str());
    with_document(diff, texts.and_then(|(old, new)| diff::compare_documents(old, new)).as_ref())
}

fn with_document(diff: &Diff, document: Option<&(Syntax, Diff)>) -> String {
    match document {
        Some((syntax, inner)) if !inner.is_same() => {
            let (deltas, is_all_cosmetic) = (diff::deltas(inner.clone()), inner.is_cosmetic());
            let is_real =
                |delta: &&Delta| !delta.path.is_root() && (is_all_cosmetic || !delta.diff.is_cosmetic());
            match listed(deltas.iter().filter(is_real).map(|delta| code(&delta.path))) {
                places if places.is_empty() => format!("changes inside its {}", syntax.name()),
                places => format!("changes at {places} inside its {}", syntax.name()),
            }
        }
        _ => change(diff),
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
    } else if after.is_hidden() {
        "changes in a way that the input does not show".into()
    } else if is_secret(before) || is_secret(after) {
        "gets another sensitive value".into()
    } else if before.as_str().is_some()
        && before.as_str().map(show::visible) == after.as_str().map(show::visible)
    {
        "changes only in its sensitive part".into()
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

/// The edited elements of a collection. Beside a known change, those that only turn unknown do not count.
pub(super) fn edits(diff: &Diff) -> Vec<&Diff> {
    let is_known = has_known_change(diff);
    let edits = diff.items().iter().filter(|item| item.is_edit()).map(|item| &item.diff);
    edits.filter(|edit| !is_known || has_known_change(edit)).collect()
}

/// The names of the members that differ in those.
pub(super) fn edited_members(diff: &Diff) -> Vec<&str> {
    let is_known = has_known_change(diff);
    let members = edits(diff).into_iter().flat_map(Diff::real_members);
    let mut names: Vec<&str> = members
        .filter(|(_, member)| !is_known || has_known_change(member))
        .map(|(name, _)| &**name)
        .collect();
    names.arrange();
    names.dedup();
    names
}

pub(super) fn names<'a>(names: impl IntoIterator<Item = &'a str>) -> String {
    listed(names.into_iter().map(code))
}
