//! Joins the changes, the drift, the prior state and the outputs of a saved plan.

use std::collections::BTreeMap;

use whyplan_base::{Action, StableSort};
use whyplan_model::plan::{Address, Instance, Mode, Order, Reason};
use whyplan_model::value::{ABSENT, Kind, Lazy, Path, Step, Value};

use super::{msgpack, wire};
use crate::read::Refusal;

type Key = (String, Option<String>);

pub(super) fn read(saved: wire::Plan, prior: Vec<Instance>, is_tofu: bool) -> Result<Vec<Instance>, Refusal> {
    let keyed = prior
        .into_iter()
        .map(|instance| ((instance.address.to_string(), instance.deposed.clone()), instance));
    let mut all: BTreeMap<Key, Instance> = keyed.collect();
    for resource in &saved.changes {
        add_change(find(&mut all, resource), resource, is_tofu)?;
    }
    for resource in &saved.drift {
        add_drift(find(&mut all, resource), resource)?;
    }
    for relevant in saved.relevant {
        if let Some(instance) = all.get_mut(&(relevant.address, None)) {
            instance.relevant.extend(relevant.path.as_ref().map(path));
        }
    }
    for output in &saved.outputs {
        let address = Address::output(&output.name);
        add_output(all.entry((address.to_string(), None)).or_insert_with(|| Instance::new(address)), output)?;
    }
    // Terraform does not show that a data source leaves the state, or that something ephemeral is opened.
    let is_shown = |instance: &Instance| match instance.address.mode() {
        Mode::Data => instance.action != Action::Delete,
        mode => mode != Mode::Ephemeral,
    };
    let mut instances: Vec<Instance> = all.into_values().filter(is_shown).collect();
    instances.stable_sort_by_key(|instance| instance.address.sort_key());
    Ok(instances)
}

fn find<'a>(all: &'a mut BTreeMap<Key, Instance>, resource: &wire::Resource) -> &'a mut Instance {
    let deposed = Some(resource.deposed.clone()).filter(|key| !key.is_empty());
    let new =
        || Instance { deposed: deposed.clone(), ..Instance::new(Address::parse(resource.address.clone())) };
    let instance = all.entry((resource.address.clone(), deposed.clone())).or_insert_with(new);
    if ![resource.address.as_str(), ""].contains(&resource.previous_address.as_str()) {
        instance.previous_address = Some(Address::parse(resource.previous_address.clone()));
    }
    instance
}

fn add_change(instance: &mut Instance, resource: &wire::Resource, is_tofu: bool) -> Result<(), Refusal> {
    let Some(change) = &resource.change else { return Ok(()) };
    (instance.action, instance.order) = action(change.action, is_tofu);
    instance.reason = reason(resource.reason, is_tofu);
    instance.tainted |= resource.reason == 1;
    instance.importing = change.importing.is_some();
    instance.replace_paths = resource.replace_paths.iter().map(path).collect();
    // What stays as it is has its value in the state, where it need not be parsed.
    if instance.acts() || instance.refreshed.is_none() || !change.after_sensitive.is_empty() {
        let [before, after] = sides(change, instance.refreshed.as_ref())?;
        instance.set_values(before, after);
    }
    Ok(())
}

fn add_drift(instance: &mut Instance, resource: &wire::Resource) -> Result<(), Refusal> {
    if let Some(change) = resource.change.as_ref().filter(|change| change.action != 0) {
        let [stored, refreshed] = sides(change, instance.refreshed.as_ref())?;
        instance.stored = Some(Lazy::Ready(stored));
        let is_gone = action(change.action, false).0 == Action::Delete;
        instance.refreshed = (!is_gone).then(|| instance.refreshed.take().unwrap_or(Lazy::Ready(refreshed)));
    }
    Ok(())
}

fn add_output(instance: &mut Instance, output: &wire::Output) -> Result<(), Refusal> {
    let Some(change) = &output.change else { return Ok(()) };
    let was_sensitive = instance.refreshed.as_ref().is_some_and(Lazy::may_have_marks);
    let [before, after] = sides(change, None)?;
    instance.action = action(change.action, false).0;
    // The flag is the plan's only one, and is set when either side is sensitive.
    let marked = output.sensitive || was_sensitive;
    instance.set_values(Value { marked, ..before }, Value { marked, ..after });
    Ok(())
}

/// `guide` is the object as the state has it, in JSON, where a number is never a string.
fn sides(change: &wire::Change, guide: Option<&Lazy>) -> Result<[Value; 2], Refusal> {
    let guide = guide.map_or(ABSENT.clone(), Lazy::load);
    let side = |packed: Option<&wire::Packed>, marks: &[&[wire::Path]]| {
        let Some(packed) = packed else { return Ok(Value::hidden()) };
        let paths: Vec<Path> = marks.iter().copied().flatten().map(path).collect();
        let paths: Vec<&[Step]> = paths.iter().map(Path::steps).collect();
        Ok::<_, Refusal>(msgpack::like(&msgpack::decode(&packed.msgpack)?, &guide).marked_at(&paths))
    };
    let (before, after) = (&change.before_sensitive[..], &change.after_sensitive[..]);
    let before = if change.action == 0 { [before, after] } else { [before, &[]] };
    Ok([side(change.values.first(), &before)?, side(change.values.last(), &[after])?])
}

/// Ends where it enters a set, whose elements go by value.
fn path(path: &wire::Path) -> Path {
    let step = |step: &wire::Step| match &step.attribute {
        Some(name) => Some(Step::Key(name.as_str().into())),
        None => match msgpack::decode(&step.key.as_ref()?.msgpack).ok()?.kind {
            Kind::String(key) => Some(Step::Key(key)),
            Kind::Number(index) => index.text().parse().ok().map(Step::Index),
            _ => None,
        },
    };
    path.steps.iter().map_while(step).collect()
}

/// The tools agree up to 8. OpenTofu's 9 opens an ephemeral resource, which is not shown.
fn action(number: i32, is_tofu: bool) -> (Action, Order) {
    let action = match (number, is_tofu) {
        (0, _) => Action::NoOp,
        (1, _) => Action::Create,
        (2, _) => Action::Read,
        (3, _) => Action::Update,
        (5, _) => Action::Delete,
        (6, _) => Action::Replace,
        (7, _) => return (Action::Replace, Order::CreateFirst),
        (8, _) => Action::Forget,
        (9, false) | (10, true) => return (Action::Replace, Order::ForgetOld),
        _ => Action::Unknown,
    };
    (action, Order::DestroyFirst)
}

fn reason(number: i32, is_tofu: bool) -> Option<Reason> {
    Some(match number {
        0 => return None,
        2 => Reason::Requested,
        3 => Reason::CannotUpdate,
        4 => Reason::NoResourceConfig,
        5 => Reason::WrongRepetition,
        6 => Reason::CountIndex,
        7 => Reason::EachKey,
        8 => Reason::NoModule,
        9 => Reason::Triggered,
        10 => Reason::ConfigUnknown,
        11 => Reason::DependencyPending,
        12 => Reason::NoMoveTarget,
        13 => Reason::CheckNested,
        14 if is_tofu => Reason::Disabled,
        _ => Reason::Other,
    })
}
