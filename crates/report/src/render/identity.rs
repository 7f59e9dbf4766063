//! A set or a list, as the lines of a diff.

use whyplan_base::count;

use super::DiffText;
use crate::{Container, Detail, Element, Fate, Identity, Mark, Pair, Side};

/// A document prints so many of the elements that stay.
const MAX_KEPT: usize = 3;

/// The identities that say more than the attribute's own diff: hashed sets that change or collide, and in a state,
/// all that are hashed.
pub(super) fn printed(detail: &Detail, is_state: bool) -> impl Iterator<Item = &Identity> {
    detail.identities.iter().filter(move |identity| {
        let is_cause = detail.attributes.iter().any(|attribute| attribute.path == identity.path)
            && identity.sides.1 == Some(Side::Planned);
        identity.container == Container::Set
            && (has_codes(identity) || identity.hashing.function.is_some())
            && (is_state || is_cause || identity.sides.0 == Side::Configured)
    })
}

fn has_codes(identity: &Identity) -> bool {
    identity.pairs.iter().flat_map(Pair::elements).any(|element| element.code.is_some())
}

pub(super) fn lines(identity: &Identity, is_state: bool) -> Vec<DiffText> {
    let line = |mark, indent, text| DiffText { mark, indent, text };
    let mut lines = vec![line(Mark::Context, 0, format!("{} is {}:", identity.path, identity.title))];
    let is_all_wanted = is_state || !identity.is_changed();
    let (mut kept, mut omitted) = (0, identity.omitted);
    // With no code, an element would only repeat the attribute's diff.
    let is_repeat = identity.is_changed() && !has_codes(identity);
    if !is_repeat {
        for pair in identity.pairs.iter() {
            kept += usize::from(pair.fate == Fate::Kept);
            match pair.elements().next() {
                Some(_) if pair.fate == Fate::Kept && kept > MAX_KEPT && !is_all_wanted => omitted += 1,
                Some(element) if pair.fate == Fate::Kept || !identity.is_changed() => {
                    lines.push(line(Mark::Context, 1, text(element)))
                }
                _ => {
                    lines.extend(pair.before.iter().map(|element| line(Mark::Removed, 1, text(element))));
                    lines.extend(pair.after.iter().map(|element| line(Mark::Added, 1, text(element))));
                }
            }
            lines.extend(
                (!pair.differing.is_empty())
                    .then(|| line(Mark::Remark, 1, format!("they differ in {}", pair.differing.join(", ")))),
            );
        }
    }
    let noun = if identity.pairs.is_empty() { "element" } else { "more element" };
    lines.extend((omitted > 0 && !is_repeat).then(|| line(Mark::Remark, 1, count(omitted, noun))));
    // The first says how we know that it is a set, and the second where its codes come from.
    let notes = identity.notes.get(if is_repeat { 2 } else { 1 }..).unwrap_or_default();
    let others = identity.unhashed();
    lines.extend((!others.is_empty()).then(|| {
        line(
            Mark::Remark,
            1,
            format!(
                "not in the hash: {}",
                others.iter().map(|name| name.as_str()).collect::<Vec<_>>().join(", ")
            ),
        )
    }));
    lines.extend(notes.iter().map(|note| line(Mark::Remark, 1, note.to_string())));
    lines
}

fn text(element: &Element) -> String {
    let bytes = element.bytes.as_deref().map(super::joined);
    let basis = element.basis.map(|basis| {
        if element.collides {
            format!("  ({}, collides) {}", basis.label(), element.text)
        } else {
            format!("  ({})", basis.label())
        }
    });
    format!(
        "{:>11}  {}{}",
        element.code.as_deref().unwrap_or("-"),
        bytes.as_deref().unwrap_or(&element.text),
        basis.unwrap_or_default()
    )
}
