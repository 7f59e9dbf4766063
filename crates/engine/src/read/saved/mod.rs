//! The binary file of `plan -out`, from Terraform 1.1 on and from OpenTofu.
//!
//! It is a zip of the plan in protobuf, the states, the configuration's sources and the lock file.

mod archive;
mod instances;
mod msgpack;
mod sources;
mod wire;

use std::collections::BTreeMap;
use std::sync::Arc;

use prost::Message;

use super::limits::too_deep;
use super::refusal::SHOW_PLAN;
use super::{Refusal, State, state, version_numbers};

use crate::plan::{Address, Coverage, Plan};
use crate::value::{json, show};

const FORMAT: u64 = 3;
const CONVERT: &str = "Turn it into JSON, in the folder where it was made (tofu works alike):";

pub(super) fn read(bytes: &[u8]) -> Result<Plan, Refusal> {
    let mut members = archive::members(bytes)?;
    let packed = members.remove(archive::PLAN).unwrap_or_default();
    let version = check_version(&packed)?;
    let saved = wire::Plan::decode(&packed[..]).map_err(|_| {
        Refusal::new("This is a saved plan, but not in a form that whyplan knows.")
            .instead(CONVERT, SHOW_PLAN)
    })?;

    let is_tofu = saved.changes.iter().chain(&saved.drift).any(|change| change.provider.contains("opentofu"));
    let failed = saved.checks.iter().filter(|check| matches!(check.status, 2 | 3));
    let deferred = saved.deferred.iter().filter_map(|deferred| deferred.change.as_ref());
    let sources = sources::read(&members);
    let mut plan = Plan {
        tool: Some(format!("{} {version}", if is_tofu { "OpenTofu" } else { "Terraform" })),
        providers: sources.locked_providers(),
        sources: Some(Arc::new(sources)),
        timestamp: Some(saved.timestamp.clone()).filter(|time| !time.is_empty()),
        coverage: Coverage { changes: true, unchanged: true, drift: true, replace_paths: true, marks: false },
        is_destroy: saved.mode == 1,
        is_refresh_only: saved.mode == 2,
        errored: saved.errored,
        incomplete: !saved.targets.is_empty() || !saved.deferred.is_empty(),
        failed_checks: failed.map(|check| Address::parse(check.address.clone())).collect(),
        deferred: deferred.map(|change| Address::parse(change.address.clone())).collect(),
        ..Plan::default()
    };
    let mut variables = BTreeMap::new();
    for wire::Variable { name, value } in saved.variables.iter().chain(&saved.backend) {
        variables.extend(
            value
                .as_ref()
                .map(|value| msgpack::decode(&value.msgpack))
                .transpose()?
                .map(|value| (name.clone(), value)),
        );
    }
    let mut prior = Vec::new();
    if let Some(state) = prior_state(members.remove(archive::STATE))? {
        (plan.prior_lineage, plan.prior_serial) = (state.lineage, state.serial);
        prior = Arc::unwrap_or_clone(state.plan).instances;
    }
    plan.inputs = variables.clone().into_iter().collect();
    variables.retain(|name, _| saved.variables.iter().any(|variable| variable.name == *name));
    plan.variables = Some(variables);
    plan.instances = instances::read(saved, prior, is_tofu)?;
    Ok(plan)
}

/// The version of the tool, fit to show.
fn check_version(packed: &[u8]) -> Result<String, Refusal> {
    let Ok(versions) = wire::Versions::decode(packed) else { return Err(archive::not_a_plan()) };
    let numbers = version_numbers(&versions.tool);
    let tool = numbers.iter().map(u32::to_string).collect::<Vec<_>>().join(".");
    let problem = match numbers[..] {
        _ if versions.format != FORMAT => {
            format!("This is a saved plan of format {}, which whyplan does not know.", versions.format)
        }
        [1, minor, ..] if minor > 0 => return Ok(show::visible(show::head(&versions.tool, 24))),
        [0 | 1, ..] => format!("This is a saved plan from Terraform {tool}. whyplan reads them from 1.1 on."),
        _ => format!("This is a saved plan from version {tool}, which whyplan does not know."),
    };
    Err(Refusal::new(problem).instead(CONVERT, SHOW_PLAN))
}

/// The state after the refresh, which also holds the data sources that were read.
fn prior_state(bytes: Option<Vec<u8>>) -> Result<Option<State>, Refusal> {
    let Some(bytes) = bytes.filter(|bytes| !bytes.is_empty()) else { return Ok(None) };
    let damaged = || Refusal::new("This is a saved plan, but the state in it is damaged.").again();
    let source = Arc::new(String::from_utf8(bytes).map_err(|_| damaged())?);
    if json::is_too_deep(&source) {
        return Err(too_deep());
    }
    state::read(&source, &source, 4).map(Some).map_err(|_| damaged())
}
