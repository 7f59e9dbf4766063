//! Cuts an array's elements down to what others may see.
//!
//! A code is 32 bits of its bytes, which is enough to guess a short value by. So a code and its bytes stay only
//! where every member that they cover is shown anyway.

use whyplan_base::{CodeBasis, Container, Prose, prose};
use whyplan_eval::diff::alike;
use whyplan_model::value::{ABSENT, Value, show};
use whyplan_report::{Element, Hashing, Pair, Redact};

use super::arrays::Array;
use super::pairs;
use crate::build::needed;

/// `pairs` are in step with the array's slots. The note says that a code was left out.
pub(super) fn cut(
    array: &Array,
    container: Container,
    hashing: &Hashing,
    pairs: &mut Vec<Pair>,
) -> Option<Prose> {
    let diff = array.diff.as_ref().map(needed::cut);
    let items = diff.as_ref().map_or(&[][..], |diff| diff.items());
    let mut has_lost_code = false;
    for (at, (pair, &(before, after, _))) in pairs.iter_mut().zip(&array.slots).enumerate() {
        let is_notable = pairs::is_notable(pair);
        let changed = items.get(at).map(|item| needed::sides(&item.diff));
        for (side, (element, place)) in
            [(&mut pair.before, before), (&mut pair.after, after)].into_iter().enumerate()
        {
            let (Some(element), Some(place)) = (element, place) else { continue };
            let whole = &array.values[side].elements()[place];
            let shown = match &changed {
                _ if !is_notable => Value::hidden(),
                Some(sides) if sides[side] != ABSENT => sides[side].clone(),
                _ if whole.is_mapping() => needed::names(whole),
                _ => Value::hidden(),
            };
            element.text = if is_notable {
                array.subject.context.redactor.shown(show::gist(&shown, pairs::MAX_TEXT_LENGTH))
            } else {
                "…".into()
            };
            if element.code.is_some() && !shows_all_that_is_hashed(element, whole, &shown, hashing) {
                (element.code, element.bytes, element.basis) = (None, None, None);
                has_lost_code |= is_notable;
            }
        }
    }
    // A list keeps all its elements, since positions are what it shows.
    let is_changed_list = container != Container::Set && array.sides.1.is_some();
    pairs.retain(|pair| is_changed_list || pairs::is_notable(pair));
    has_lost_code.then(|| prose!("A code that covers an unchanged value is left out, with its bytes."))
}

fn shows_all_that_is_hashed(element: &Element, whole: &Value, shown: &Value, hashing: &Hashing) -> bool {
    if element.basis == Some(CodeBasis::NotReproduced) {
        return false;
    }
    match &hashing.members {
        Some(hashed) if whole.is_mapping() && shown.is_mapping() && !hashed.is_empty() => {
            let mut covered = whole
                .members()
                .iter()
                .filter(|(name, _)| hashed.iter().any(|hashed| *hashed == *show::key(name)));
            covered.all(|(name, member)| alike(member, shown.get(name)))
        }
        _ => alike(whole, shown),
    }
}
