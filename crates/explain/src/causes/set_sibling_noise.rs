//! An element that nobody touched is shown as removed and added, because another one in its set changes.
//!
//! ```text
//! - ingress { port = 22, note = "" }
//! + ingress { port = 22, note = null }
//! ```
//!
//! It needs no fix of its own.

use whyplan_base::{Certainty, count, prose};

use crate::attribute::Attribute;
use crate::{Axis, Cause, Find, Finding, Rule, Weight};

pub static CAUSE: Cause =
    Cause { weight: Weight::Aside, ..Cause::new("set-sibling-noise", "untouched siblings", Axis::Shape) };

pub(super) const RULES: &[Rule] = &[Rule { rank: 60, find: Find::Attribute(find) }];

fn find(attribute: &Attribute) -> Option<Finding> {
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
    Some(Finding::new(&CAUSE, Certainty::Likely, summary).because(evidence))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::*;

    #[test]
    fn a_sibling_differs_only_in_its_empty_members() {
        assert_eq!(
            Example::new([update(
                r#"{"rule": [{"name": "ssh", "note": ""}, {"name": "web", "note": "a"}]}"#,
                r#"{"rule": [{"name": "ssh", "note": null}, {"name": "web", "note": "b"}]}"#
            )
            .set("rule")])
            .finds(&CAUSE),
            Some(Certainty::Likely)
        );
    }

    #[test]
    fn a_sibling_that_gains_a_value_is_edited() {
        assert_eq!(
            Example::new([update(
                r#"{"rule": [{"name": "ssh", "note": ""}, {"name": "web", "note": "a"}]}"#,
                r#"{"rule": [{"name": "ssh", "note": "c"}, {"name": "web", "note": "b"}]}"#
            )
            .set("rule")])
            .finds(&CAUSE),
            None
        );
    }
}
