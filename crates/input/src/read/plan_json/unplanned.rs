//! Finds `-target` and `-exclude` in plan JSON that does not say whether it is complete: that of OpenTofu, and
//! of Terraform before 1.8.
//!
//! A whole plan lists every object of the state, if only as a no-op, and every resource of the root module
//! that has neither `count` nor `for_each`. Any other new resource is missed, as is every new one from OpenTofu
//! 1.11 on, whose JSON does not record `enabled`. So is a target that leaves nothing to list.

use std::collections::HashSet;

use whyplan_model::plan::{Address, Mode, Plan};

use super::document::{ConfigBlock, Document};
use crate::read::shortfall::Shortfall;
use crate::read::version_numbers;

/// The first release of OpenTofu in which `enabled` can turn a resource off.
const FIRST_WITH_ENABLED: [u32; 2] = [1, 11];

/// The addresses of the managed resources that the configuration is sure to have.
pub(super) fn certain_resources(document: &Document) -> Vec<String> {
    let version = document.terraform_version.as_deref().map(version_numbers).unwrap_or_default();
    if document.complete.is_some() || version[..] >= FIRST_WITH_ENABLED[..] {
        return Vec::new();
    }
    let is_single =
        |block: &ConfigBlock| block.count_expression.is_none() && block.for_each_expression.is_none();
    let root = document.configuration.as_ref().and_then(|config| config.root_module.as_ref());
    let resources = root.into_iter().flat_map(|root| root.resources.iter().flatten());
    let addresses = resources.filter(|block| is_single(block)).filter_map(|block| block.address.clone());
    addresses.filter(|address| Address::parse(address.clone()).mode() == Mode::Managed).collect()
}

/// `unlisted` counts the objects of the state that have no entry among the changes.
pub(super) fn note(plan: &mut Plan, unlisted: usize, certain: &[String]) {
    let known: HashSet<&str> = plan.instances.iter().map(|instance| instance.address.resource()).collect();
    // A destroy plan creates nothing.
    let absent =
        certain.iter().filter(|address| !plan.is_destroy && !known.contains(address.as_str())).count();
    if unlisted + absent > 0 {
        Shortfall::Unplanned(unlisted + absent).add_to(plan);
    }
}
