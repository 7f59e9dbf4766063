//! Who made two values differ. One file for each answer.

mod competing_owner;
mod computed_unknown;
mod config_changed;
mod drift_reverted;
mod function_clue;
mod impure_function;
mod not_read_back;
mod provider_block;
mod provider_upgrade;
mod remote_default;
mod set_computed_member;
mod unknown_upstream;
mod unstable_input;
mod upstream_changed;
mod write_ignored;

pub(super) use competing_owner::Rivals;
pub(super) use set_computed_member::in_new_object;

use super::attribute::Attribute;
use super::finding::{Finding, ranked};

/// The most specific first.
const RULES: &[fn(&Attribute) -> Option<Finding>] = &[
    competing_owner::find,
    impure_function::find,
    unknown_upstream::find,
    set_computed_member::find,
    not_read_back::find,
    remote_default::find,
    drift_reverted::find,
    upstream_changed::find,
    unstable_input::find,
    provider_upgrade::find,
    computed_unknown::masked,
    config_changed::find,
    computed_unknown::find,
    drift_reverted::unseen,
    write_ignored::find,
];

pub(super) fn findings(attribute: &Attribute) -> Vec<Finding> {
    ranked(RULES.iter().filter_map(|rule| rule(attribute)).collect(), Some(attribute.path))
}
