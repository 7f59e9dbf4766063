//! State files. A state is read as a plan in which nothing changes.

mod v3;
mod v4;

use std::sync::Arc;

use whyplan_model::plan::{Coverage, Instance, Plan};
use whyplan_model::value::{Value, show};

use super::Refusal;

pub(super) const PULL: &str = "terraform state pull > terraform.tfstate";

pub struct State {
    pub plan: Arc<Plan>,
    /// `show -json` has neither of these.
    pub lineage: Option<String>,
    pub serial: Option<u64>,
}

impl State {
    pub(super) fn new(plan: Plan, lineage: Option<String>, serial: Option<u64>) -> Self {
        Self { plan: Arc::new(plan), lineage: lineage.filter(|lineage| !lineage.is_empty()), serial }
    }
}

/// What the versions have in common.
struct File {
    version: Option<String>,
    lineage: Option<String>,
    serial: Option<u64>,
    instances: Vec<Instance>,
    /// Settings of the backend, which may be secrets.
    inputs: Vec<(String, Value)>,
}

/// `json` must be a part of `source`.
pub(super) fn read(source: &Arc<String>, json: &str, version: u64) -> Result<State, Refusal> {
    let file = match version {
        1..=3 => v3::read(json)?,
        4 => v4::read(source, json)?,
        _ => {
            return Err(Refusal::new(format!(
                "This is a state of version {version}, which whyplan does not know."
            ))
            .instead("Turn it into JSON that it reads:", "terraform show -json > state.json"));
        }
    };
    let tool = if json.contains("registry.opentofu.org/") { "OpenTofu" } else { "Terraform" };
    let plan = Plan {
        tool: file.version.map(|version| format!("{tool} {}", show::visible(show::head(&version, 24)))),
        instances: file.instances,
        inputs: file.inputs,
        coverage: Coverage { unchanged: true, ..Coverage::default() },
        ..Plan::default()
    };
    Ok(State::new(plan, file.lineage, file.serial))
}

fn malformed(error: serde_json::Error) -> Refusal {
    let (line, column) = (error.line(), error.column());
    Refusal::new(format!(
        "This looks like a state, but the value before line {line}, column {column} is not of the type that \
         belongs there."
    ))
    .instead("Fetch it again:", PULL)
}
