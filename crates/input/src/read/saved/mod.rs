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
use whyplan_base::refusal::SHOW_PLAN;
use whyplan_model::plan::{Address, Coverage, Plan};
use whyplan_model::value::{json, show};

use super::limits::too_deep;
use super::shortfall::Shortfall;
use super::{Refusal, State, state, version_numbers};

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

    let is_tofu = is_tofu(&saved, &version);
    let failed = saved.checks.iter().filter(|check| matches!(check.status, 2 | 3));
    let deferred = saved.deferred.iter().filter_map(|deferred| Some(&deferred.change.as_ref()?.address));
    let deferred_invocations =
        saved.deferred_invocations.iter().filter_map(|deferred| Some(&deferred.invocation.as_ref()?.address));
    let backend = saved.state_store.as_ref().or(saved.backend.as_ref());
    let sources = sources::read(&members);
    let mut plan = Plan {
        tool: Some(format!("{} {version}", if is_tofu { "OpenTofu" } else { "Terraform" })),
        providers: sources.locked_providers(),
        sources: Some(Arc::new(sources)),
        timestamp: Some(saved.timestamp.clone()).filter(|time| !time.is_empty()),
        coverage: Coverage { changes: true, unchanged: true, drift: true, replace_paths: true, marks: false },
        is_destroy: saved.mode == 1,
        is_refresh_only: saved.mode == 2,
        workspace: backend.map(|backend| backend.workspace.clone()).filter(|name| !name.is_empty()),
        incomplete: !saved.deferred.is_empty() || (saved.applyable && !saved.complete),
        invocations: saved.invocations.iter().map(|action| Address::parse(action.address.clone())).collect(),
        failed_checks: failed.map(|check| Address::parse(check.address.clone())).collect(),
        deferred: deferred.chain(deferred_invocations).cloned().map(Address::parse).collect(),
        ..Plan::default()
    };
    if saved.errored {
        Shortfall::Stopped.add_to(&mut plan);
    }
    if !saved.targets.is_empty() || !saved.excludes.is_empty() {
        Shortfall::Targeted.add_to(&mut plan);
    }
    let mut variables = BTreeMap::new();
    let named = saved.variables.iter().map(|variable| (&variable.name, &variable.value));
    for (name, value) in named.chain(backend.map(|backend| (&backend.kind, &backend.settings))) {
        if let Some(value) = value {
            variables.insert(name.clone(), msgpack::decode(&value.msgpack)?);
        }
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

/// No field names the tool. From 1.8 on, Terraform calls a plan complete unless there is a reason against it.
fn is_tofu(saved: &wire::Plan, version: &str) -> bool {
    if saved.applyable || saved.complete {
        return false;
    }
    let would_be_complete = !saved.errored && saved.targets.is_empty() && saved.deferred.is_empty();
    (would_be_complete && version_numbers(version)[..] >= [1, 8][..])
        || !saved.excludes.is_empty()
        || saved.changes.iter().chain(&saved.drift).any(|change| change.provider.contains("opentofu"))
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
