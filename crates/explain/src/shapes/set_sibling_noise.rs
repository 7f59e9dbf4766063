//! An untouched element is shown removed and added, because another one in its set changes.
//!
//! ```text
//! - ingress { port = 22, description = "" }
//! + ingress { port = 22, description = null }
//! ```

use whyplan_base::{Cause, Certainty, count, prose};

use crate::Finding;
use crate::attribute::Attribute;

pub(super) fn find(attribute: &Attribute) -> Option<Finding> {
    let siblings = attribute.diff.items().iter().filter(|item| item.is_noise() && item.is_pair()).count();
    if !attribute.diff.is_set() || attribute.diff.is_cosmetic() || siblings == 0 {
        return None;
    }
    let untouched = attribute.diff.items().iter().filter(|item| item.is_noise());
    let what = if untouched.flat_map(|item| item.diff.leaves()).any(|leaf| leaf.is_respelled) {
        "nothing differs but spellings that the provider hashes alike"
    } else {
        "nothing but null and empty members differ"
    };
    let summary = prose!(
        "In {} of {}, {what}. Terraform shows such an element of a set as removed and added too.",
        count(siblings, "untouched element"),
        attribute.name()
    );
    let evidence =
        prose!("When one element of a set changes, the provider's SDK writes all of them out again.");
    Some(Finding::new(Cause::SetSiblingNoise, Certainty::Likely, summary).because(evidence))
}
