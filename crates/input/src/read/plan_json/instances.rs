//! Joins the changes, the drift, the prior state and the outputs into one list of instances.

use std::collections::HashMap;
use std::sync::Arc;

use whyplan_base::Action;
use whyplan_model::plan::{Address, Instance, Mode, Order, Reason};
use whyplan_model::value::{Kind, Lazy, Path, Snippet, Step, Value, json};

use super::document::{Change, Document, Raw, Resource, StateModule, Variable, Word};

struct Joiner<'a> {
    source: &'a Arc<String>,
    instances: Vec<Instance>,
    by_key: HashMap<(String, Option<String>), usize>,
}

/// With the number of objects in the state that the changes do not list.
pub(super) fn read(source: &Arc<String>, document: Document) -> (Vec<Instance>, usize) {
    let changes = document.resource_changes.flatten().unwrap_or_default();
    // The state adds its data sources, and growing would copy all.
    let room = changes.len() + changes.len() / 2;
    let mut joiner =
        Joiner { source, instances: Vec::with_capacity(room), by_key: HashMap::with_capacity(room) };
    for resource in changes {
        joiner.add_change(resource);
    }
    let listed = joiner.instances.len();
    let state = document.prior_state.and_then(|state| state.values).or(document.values);
    let (outputs, root) = state.map_or((None, None), |values| (values.outputs, values.root_module));
    let mut modules = Vec::from_iter(root);
    while let Some(StateModule { address, resources, child_modules }) = modules.pop() {
        for resource in resources.into_iter().flatten() {
            joiner.add_prior(address.as_deref(), resource);
        }
        modules.extend(child_modules.into_iter().flatten());
    }
    let unlisted = joiner.instances[listed..].iter();
    let unlisted = unlisted.filter(|instance| instance.address.mode() == Mode::Managed).count();
    for resource in document.resource_drift.into_iter().flatten() {
        joiner.add_drift(resource);
    }
    for relevant in document.relevant_attributes.into_iter().flatten() {
        if let Some(&at) = joiner.by_key.get(&(relevant.resource.unwrap_or_default(), None)) {
            joiner.instances[at].relevant.extend(parsed(relevant.attribute).as_ref().map(path));
        }
    }
    let mut outputs = outputs.unwrap_or_default();
    for (name, change) in document.output_changes.into_iter().flatten() {
        joiner.add_output(&name, &change, outputs.remove(&name));
    }
    for (name, prior) in outputs {
        joiner.add_output(&name, &Change::default(), Some(prior));
    }
    // OpenTofu lists that an ephemeral resource is opened, which changes nothing.
    joiner.instances.retain(|instance| instance.address.mode() != Mode::Ephemeral);
    (joiner.instances, unlisted)
}

impl Joiner<'_> {
    fn add_change(&mut self, mut resource: Resource) {
        let address = address(&mut resource, None);
        let mut change = resource.change.unwrap_or_default();
        // Terraform always names an action. Where other writers name none, only equal values mean a no-op.
        let [before, after] = [change.before, change.after].map(|side| side.map(|raw| raw.get()));
        if change.actions.as_ref().is_none_or(Vec::is_empty) && (before.is_none() || before != after) {
            change.actions = Some(vec![Word("unknown".into())]);
        }
        let mut instance = self.instance(Address::parse(address.clone()), &change);
        instance.deposed = resource.deposed.filter(|key| !key.is_empty());
        instance.reason = resource.action_reason.as_deref().map(reason);
        instance.tainted = resource.action_reason.as_deref() == Some("replace_because_tainted");
        instance.previous_address =
            resource.previous_address.filter(|old| *old != address).map(Address::parse);
        self.by_key.insert((address, instance.deposed.clone()), self.instances.len());
        self.instances.push(instance);
    }

    fn add_prior(&mut self, module: Option<&str>, mut resource: Resource) {
        let values = self.lazy(resource.values, None, resource.sensitive_values);
        let sensitive = resource.sensitive_values.map(|raw| Snippet::new(self.source, raw.get()));
        let (instance, is_new) = self.find(address(&mut resource, module), resource.deposed);
        instance.dependencies = Some(resource.depends_on.unwrap_or_default());
        instance.tainted |= resource.tainted == Some(true);
        match &mut instance.refreshed {
            _ if is_new => instance.refreshed = Some(values),
            Some(Lazy::Masked { sensitive: mask @ None, .. }) => *mask = sensitive,
            _ => {}
        }
    }

    fn add_drift(&mut self, mut resource: Resource) {
        let address = address(&mut resource, None);
        let drift = self.instance(Address::parse(String::new()), &resource.change.unwrap_or_default());
        let (instance, _) = self.find(address, resource.deposed);
        if !instance.acts() && instance.previous_address.is_none() {
            instance.previous_address = resource.previous_address.map(Address::parse);
        }
        if drift.acts() {
            instance.stored = drift.refreshed;
            instance.refreshed =
                drift.planned.map(|refreshed| instance.refreshed.take().unwrap_or(refreshed));
        }
    }

    fn add_output(&mut self, name: &str, change: &Change, prior: Option<Variable>) {
        let mut instance = self.instance(Address::output(name), change);
        if let Some(prior) = prior {
            let values = self.lazy(prior.value, None, prior.sensitive);
            if values.may_have_marks() && !instance.refreshed.as_ref().is_some_and(Lazy::may_have_marks) {
                instance.refreshed = Some(values);
            }
        }
        self.instances.push(instance);
    }

    /// The instance with this key, and whether it had to be added.
    fn find(&mut self, address: String, deposed: Option<String>) -> (&mut Instance, bool) {
        let next = self.instances.len();
        let at = *self.by_key.entry((address, deposed)).or_insert_with_key(|(address, deposed)| {
            self.instances.push(Instance {
                deposed: deposed.clone(),
                ..Instance::new(Address::parse(address.clone()))
            });
            next
        });
        (&mut self.instances[at], at == next)
    }

    fn instance(&self, address: Address, change: &Change) -> Instance {
        let words: Vec<&str> = change.actions.iter().flatten().map(|word| &*word.0).collect();
        let (action, order) = action(&words);
        // A null is a value for an output. For a resource it is no object, or one that is all unknown.
        let is_output = address.mode() == Mode::Output;
        let side = |raw: Raw<'_>, unknown, sensitive| {
            self.lazy(raw.filter(|raw| is_output || raw.get() != "null"), unknown, sensitive)
        };
        let replace_paths = parsed(change.replace_paths);
        // A no-op has one value, which some files give only as `after`.
        let has_before = change.before.is_some_and(|raw| raw.get() != "null");
        let (before, before_sensitive) = match action {
            Action::NoOp if !has_before => (change.after, change.after_sensitive),
            _ => (change.before, change.before_sensitive),
        };
        Instance {
            action,
            order,
            importing: change.importing.is_some(),
            replace_paths: replace_paths.iter().flat_map(Value::elements).map(path).collect(),
            refreshed: action.has_before().then(|| side(before, None, before_sensitive)),
            planned: action
                .has_after()
                .then(|| side(change.after, change.after_unknown, change.after_sensitive)),
            ..Instance::new(address)
        }
    }

    fn lazy(&self, value: Raw, unknown: Raw, sensitive: Raw) -> Lazy {
        let snippet = |raw: Raw| raw.map(|raw| Snippet::new(self.source, raw.get()));
        Lazy::with_masks(snippet(value), snippet(unknown), snippet(sensitive))
    }
}

fn parsed(raw: Raw) -> Option<Value> {
    json::parse(raw?.get())
}

/// The full address. Before 0.14 the prior state left out the module and the key.
fn address(resource: &mut Resource, module: Option<&str>) -> String {
    let text = |raw: Raw| parsed(raw).and_then(|value| value.as_str().map(str::to_owned));
    let mut address = resource.address.take().unwrap_or_else(|| {
        let mode = text(resource.mode).filter(|mode| mode != "managed");
        let parts = [text(resource.module_address), mode, text(resource.r#type), text(resource.name)];
        let joined = parts.into_iter().flatten().collect::<Vec<_>>().join(".");
        if joined.is_empty() { Address::NONE.into() } else { joined }
    });
    if let Some(module) = module.filter(|module| !address.starts_with("module.") && !module.is_empty()) {
        address = format!("{module}.{address}");
    }
    match resource.index {
        Some(index) if !address.ends_with(']') => format!("{address}[{}]", index.get()),
        _ => address,
    }
}

fn path(steps: &Value) -> Path {
    let step = |step: &Value| match &step.kind {
        Kind::String(key) => Some(Step::Key(key.clone())),
        Kind::Number(index) => index.text().parse().ok().map(Step::Index),
        _ => None,
    };
    steps.elements().iter().map_while(step).collect()
}

fn action(words: &[&str]) -> (Action, Order) {
    let action = match words {
        [] | ["no-op"] => Action::NoOp,
        ["create"] => Action::Create,
        ["read"] => Action::Read,
        ["update"] => Action::Update,
        ["delete"] => Action::Delete,
        ["forget"] => Action::Forget,
        ["delete", "create"] => Action::Replace,
        ["create", "delete"] => return (Action::Replace, Order::CreateFirst),
        ["create", "forget"] | ["forget", "create"] => return (Action::Replace, Order::ForgetOld),
        _ => Action::Unknown,
    };
    (action, Order::DestroyFirst)
}

/// The log of `plan -json` has its own words for some of these.
pub(in crate::read) fn reason(word: &str) -> Reason {
    match word {
        "replace_by_request" | "requested" => Reason::Requested,
        "replace_by_triggers" | "replace_triggered_by" => Reason::Triggered,
        "replace_because_cannot_update" | "cannot_update" => Reason::CannotUpdate,
        "delete_because_no_resource_config" => Reason::NoResourceConfig,
        "delete_because_wrong_repetition" => Reason::WrongRepetition,
        "delete_because_count_index" => Reason::CountIndex,
        "delete_because_each_key" => Reason::EachKey,
        "delete_because_no_module" => Reason::NoModule,
        "delete_because_no_move_target" => Reason::NoMoveTarget,
        "delete_because_enabled_false" => Reason::Disabled,
        "read_because_config_unknown" => Reason::ConfigUnknown,
        "read_because_dependency_pending" => Reason::DependencyPending,
        "read_because_check_nested" => Reason::CheckNested,
        _ => Reason::Other,
    }
}
