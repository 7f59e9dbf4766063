//! What sort of difference it is. A shape describes and never acquits: a reordered list of DNS servers
//! is a real change.

mod equivalent_value;
mod list_reordered;
mod null_vs_empty;

mod sensitivity_only;
mod set_collision;
mod set_element_changed;
mod set_sibling_noise;

pub(super) use sensitivity_only::{find as sensitivity_only, has_mark_change};
pub(super) use set_collision::in_new_object;
pub(super) use set_element_changed::in_lone_blocks;

use super::attribute::Attribute;
use super::finding::Finding;

/// The most specific first. Several can be true of one attribute.
const RULES: &[fn(&Attribute) -> Option<Finding>] = &[
    set_collision::find,
    null_vs_empty::find,
    list_reordered::find,
    equivalent_value::find,
    set_element_changed::find,
    set_sibling_noise::find,
];

pub(super) fn findings(attribute: &Attribute) -> Vec<Finding> {
    let findings = RULES.iter().filter_map(|rule| rule(attribute));
    findings.map(|finding| Finding { path: Some(attribute.path.clone()), ..finding }).collect()
}
