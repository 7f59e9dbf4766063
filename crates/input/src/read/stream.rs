//! The log that `terraform plan -json` prints. It has actions and reasons, and no values.

use std::collections::HashMap;

use whyplan_base::refusal::MAKE_PLAN;
use whyplan_base::{Action, code, prose};
use whyplan_model::plan::{Address, Instance, Mode, Order, Plan};
use whyplan_model::value::{Lazy, Value, json, show};

use super::plan_json::reason;
use super::run::Run;
use super::shortfall::Shortfall;
use super::tally::Tally;
use super::{Refusal, text};

/// The messages of one command.
#[derive(Default)]
struct Log {
    plan: Plan,
    by_address: HashMap<String, usize>,
    summary: Option<Tally>,
    has_error: bool,
    is_targeted: bool,
    /// An error from here on is one of the apply, and takes nothing from the plan.
    is_applying: bool,
}

/// Each of `lines` is one JSON object. There is a plan for each run of Terraform among them.
///
/// Terragrunt runs several at once, and no line says whose it is. Each prints its plan in one burst, though, so
/// a change after a summary starts the next plan.
pub(super) fn read(lines: &[&str], run: &mut Run) -> Result<Vec<Plan>, Refusal> {
    let (mut logs, mut log) = (Vec::new(), Log::default());
    let mut started = 0_usize;
    for line in lines.iter().filter_map(|line| json::parse(line)) {
        let [kind, message] = ["type", "@message"].map(|key| line.get(key).as_str().unwrap_or_default());
        let is_plan_summary = line.get("changes").get("operation").as_str() == Some("plan");
        let is_of_plan = matches!(kind, "planned_change" | "resource_drift" | "planned_action_invocation");
        if kind == "version" || (log.summary.is_some() && (is_of_plan || is_plan_summary)) {
            let plan = Plan { tool: log.plan.tool.clone(), ..Plan::default() };
            logs.push(std::mem::replace(&mut log, Log { plan, ..Log::default() }));
        }
        log.has_error |= !log.is_applying && line.get("@level").as_str() == Some("error");
        match kind {
            "version" => {
                log.plan.tool = (!message.is_empty()).then(|| show::visible(show::head(message, 32)));
                started += 1;
            }
            "planned_change" => log.change(line.get("change")),
            "planned_action_invocation" => {
                let action = address(line.get("invocation").get("action_addr")).unwrap_or(Address::NONE);
                log.plan.invocations.push(Address::parse(action.into()));
            }
            "resource_drift" => log.drift(line.get("change")),
            "outputs" => {
                line.get("outputs").members().iter().for_each(|(name, output)| log.output(name, output))
            }
            // The apply of a saved plan lists the changes, and has only its own summary.
            "change_summary" => log.summary = log.summary.or(Some(tally(line.get("changes")))),
            "diagnostic" => log.is_targeted |= text::says_targeted(message),
            "apply_start" => log.is_applying |= line.get("hook").get("action").as_str() != Some("read"),
            // `init -json` opens with a version too.
            _ if message.contains("successfully initialized") => started = started.saturating_sub(1),
            _ => {}
        }
    }
    logs.push(log);
    run.has_error |= logs.iter().any(|log| log.has_error && !log.has_plan());
    // An apply repeats the plan that was saved before it.
    let applies = logs.iter().filter(|log| log.is_applying).count();
    let mut plans: Vec<Plan> = logs.into_iter().filter(Log::has_plan).map(Log::into_plan).collect();
    run.expect(started.saturating_sub(applies));
    let has_openings = started >= plans.len();
    match plans.first_mut() {
        Some(_) if has_openings => {}
        Some(first) => Shortfall::NoOpening.add_to(first),
        None if run.has_error => return Err(Refusal::new("This is a JSON log with an error, and no plan.")),
        None => return Err(Refusal::new("This is a JSON log, but it reports no plan.")),
    }
    Ok(plans)
}

impl Log {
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
        // Only changes are logged. Both tools write `noop` for an action that the log has no word for.
        if !instance.is_change() {
            instance.action = Action::Unknown;
        }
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
        let address = Address::parse(address(change.get("resource"))?.into());
        if address.mode() == Mode::Ephemeral {
            return None;
        }
        let instances = &mut self.plan.instances;
        let known = self.by_address.get(address.as_str()).copied().filter(|&at| !instances[at].acts());
        let at = known.unwrap_or(instances.len());
        self.by_address.insert(address.to_string(), at);
        if known.is_none() {
            instances.push(Instance::new(address));
        }
        Some(&mut instances[at])
    }

    fn has_plan(&self) -> bool {
        self.summary.is_some() || !self.plan.instances.is_empty() || !self.plan.invocations.is_empty()
    }

    fn into_plan(self) -> Plan {
        let mut plan = self.plan;
        plan.coverage.drift = true;
        plan.remarks.push(prose!(
            "This is the log of {}, which holds no values, so it cannot say which attributes change. For \
             that, run {} and give whyplan that file.",
            code("plan -json"),
            code(MAKE_PLAN)
        ));
        if self.has_error {
            Shortfall::Stopped.add_to(&mut plan);
        }
        if self.is_targeted {
            Shortfall::Targeted.add_to(&mut plan);
        }
        match self.summary.map(|said| (said, said.recount(&plan.instances, plan.invocations.len()))) {
            Some((said, read)) if said == read => plan.coverage.changes = true,
            Some((said, read)) => Shortfall::Mismatch { said, read }.add_to(&mut plan),
            None if plan.errored => {}
            None => Shortfall::NoSummary.add_to(&mut plan),
        }
        plan
    }
}

fn tally(changes: &Value) -> Tally {
    let number = |key: &str| json::write(changes.get(key)).parse().ok();
    let [import, add, change, destroy, invoke] =
        ["import", "add", "change", "remove", "action_invocation"].map(|key| number(key).unwrap_or(0));
    Tally { import, add, change, destroy, forget: number("forget"), invoke }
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
