//! The log that `terraform plan -json` prints. It has actions and reasons, and no values.

use std::collections::HashMap;

use super::Refusal;
use super::plan_json::reason;
use super::refusal::MAKE_PLAN;
use crate::plan::{Address, Instance, Order, Plan};
use crate::value::{Lazy, Value, json, show};
use crate::vocabulary::{Action, code, prose};

#[derive(Default)]
struct Run {
    plan: Plan,
    by_address: HashMap<String, usize>,
}

/// Each of `lines` is one JSON object. There is a plan for each run of Terraform among them.
pub(super) fn read(lines: &[&str]) -> Result<Vec<Plan>, Refusal> {
    let (mut plans, mut run) = (Vec::new(), Run::default());
    for line in lines.iter().filter_map(|line| json::parse(line)) {
        match line.get("type").as_str().unwrap_or_default() {
            "version" => {
                plans.extend(std::mem::take(&mut run).finish());
                run.plan.tool = line.get("@message").as_str().map(|tool| show::visible(show::head(tool, 32)));
            }
            "planned_change" => run.change(line.get("change")),
            "resource_drift" => run.drift(line.get("change")),
            "outputs" => {
                line.get("outputs").members().iter().for_each(|(name, output)| run.output(name, output))
            }
            "change_summary" => run.plan.coverage.changes = true,
            "diagnostic" => run.plan.errored |= line.get("@level").as_str() == Some("error"),
            _ => {}
        }
    }
    plans.extend(run.finish());
    if plans.is_empty() {
        return Err(Refusal::new("This is a JSON log, but it reports no plan."));
    }
    Ok(plans)
}

impl Run {
    fn change(&mut self, change: &Value) {
        let Some(instance) = self.instance(change) else { return };
        let word = change.get("reason").as_str();
        instance.action = action(change);
        instance.reason = word.map(reason);
        instance.order = Order::Unrecorded;
        instance.tainted = word == Some("tainted");
        instance.importing =
            !change.get("importing").is_null() || change.get("action").as_str() == Some("import");
        instance.previous_address =
            address(change.get("previous_resource")).map(|old| Address::parse(old.into()));
        instance.set_values(Value::hidden(), Value::hidden());
    }

    fn drift(&mut self, change: &Value) {
        let found = action(change);
        if let Some(instance) = (found != Action::NoOp).then(|| self.instance(change)).flatten() {
            instance.stored = Some(Lazy::Ready(Value::hidden()));
            instance.refreshed = (found != Action::Delete).then(|| Lazy::Ready(Value::hidden()));
        }
    }

    fn output(&mut self, name: &str, output: &Value) {
        if output.get("action").as_str().is_some() {
            let mut instance = Instance { action: action(output), ..Instance::new(Address::output(name)) };
            instance.set_values(Value::hidden(), Value::hidden());
            self.plan.instances.push(instance);
        }
    }

    /// A second change at one address is that of a deposed object, whose key the log leaves out.
    fn instance(&mut self, change: &Value) -> Option<&mut Instance> {
        let address = address(change.get("resource"))?;
        let instances = &mut self.plan.instances;
        let known = self.by_address.get(address).copied().filter(|&at| !instances[at].acts());
        let at = known.unwrap_or_else(|| {
            instances.push(Instance::new(Address::parse(address.into())));
            instances.len() - 1
        });
        self.by_address.insert(address.into(), at);
        Some(&mut instances[at])
    }

    fn finish(self) -> Option<Plan> {
        let mut plan = self.plan;
        plan.coverage.drift = true;
        plan.remarks.push(prose!(
            "This is the log of {}, which holds no values, so it cannot say which attributes change. For that, run {} and give whyplan that file.",
            code("plan -json"),
            code(MAKE_PLAN)
        ));
        (plan.coverage.changes || !plan.instances.is_empty()).then_some(plan)
    }
}

fn address(resource: &Value) -> Option<&str> {
    resource.get("addr").as_str()
}

fn action(change: &Value) -> Action {
    match change.get("action").as_str().unwrap_or_default() {
        "noop" | "move" | "import" => Action::NoOp,
        "create" => Action::Create,
        "read" => Action::Read,
        "update" => Action::Update,
        "replace" => Action::Replace,
        "delete" => Action::Delete,
        "remove" | "forget" => Action::Forget,
        _ => Action::Unknown,
    }
}
