//! What states add: to a plan, what it hides and its drift, and with no plan, the resources themselves.

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

use whyplan_base::{Action, InputKind, StableSort, Usage, code, count, listed, prose};
use whyplan_model::config::paths;
use whyplan_model::plan::overlay::overlay;
use whyplan_model::plan::{Instance, Mode, Plan};
use whyplan_model::value::fit::fits;
use whyplan_model::value::{ABSENT, Lazy, Value};

use super::projects::{Projects, place};
use super::{Loaded, Unit};
use crate::read::State;

/// A state, with the place of its input.
pub(super) type Placed<'a> = (usize, &'a State);

/// Whether any state is used. With no plan, each project that has a state of its own is a unit.
pub(super) fn join(
    states: &[Placed],
    inputs: &[Loaded],
    projects: &Projects,
    units: &mut Vec<Unit>,
    usages: &mut [Usage],
) -> bool {
    let is_wanted = |unit: &Unit| !unit.plan.coverage.drift;
    let unused = match &units[..] {
        [] => Usage::Replaced,
        all if all.iter().any(is_wanted) => Usage::Unrelated,
        _ => Usage::Repeat,
    };
    states.iter().for_each(|(at, _)| usages[*at] = unused);
    let mut is_used = false;
    let mut take = |fitting: Vec<Placed>| {
        let (older, newer) = latest(fitting)?;
        older.iter().chain([&newer]).for_each(|(at, _)| usages[*at] = Usage::Used);
        is_used = true;
        let plan = older.map_or_else(
            || Arc::clone(&newer.1.plan),
            |(_, older)| Arc::new(compared(&older.plan, &newer.1.plan)),
        );
        Some((newer.0, plan))
    };
    if let [unit] = &mut units[..] {
        let fitting = states
            .iter()
            .copied()
            .filter(|(_, state)| is_wanted(unit) && belongs_to(&state.plan, &unit.plan));
        if let Some((_, state)) = take(fitting.collect()) {
            complete(Arc::make_mut(&mut unit.plan), &state);
        }
    } else if units.is_empty() {
        let is_each_current =
            states.iter().all(|(at, _)| inputs[*at].is_found && projects.is_current(&inputs[*at]));
        let mut by_project = BTreeMap::<String, Vec<Placed>>::new();
        for &(at, state) in states {
            let folder = if is_each_current { place(&inputs[at].name).0 } else { String::new() };
            by_project.entry(folder).or_default().push((at, state));
        }
        let has_several = by_project.len() > 1;
        // With a state that the user has named, only its project is asked about.
        let left_out = if is_each_current { projects.without_state(inputs) } else { Vec::new() };
        let names = listed(left_out.iter().map(|folder| code(paths::short(folder))));
        for (at, mut plan) in by_project.into_values().filter_map(&mut take) {
            if !left_out.is_empty() {
                let shortfall = prose!("No state is loaded for {names}, so nothing is predicted there.");
                Arc::make_mut(&mut plan).shortfalls.push(shortfall);
            }
            let source = inputs[at].name.clone();
            let name = has_several.then(|| project_name(&source));
            units.push(Unit { name, source, kind: InputKind::State, plan, previous: None });
        }
    }
    is_used
}

/// Its folder, as the name of its state has it.
fn project_name(state: &str) -> String {
    let folder = state.split("terraform.tfstate").next().unwrap_or_default().trim_end_matches(['/', '\\']);
    if folder.is_empty() { ".".into() } else { folder.into() }
}

/// Of the lineage that was added last, the latest state and the one before it.
fn latest(mut states: Vec<Placed>) -> Option<(Option<Placed>, Placed)> {
    let (_, last) = *states.last()?;
    states.retain(|(_, state)| match state.lineage.as_ref().zip(last.lineage.as_ref()) {
        Some((ours, theirs)) => ours == theirs,
        None => std::ptr::eq(*state, last) || belongs_to(&state.plan, &last.plan),
    });
    if states.iter().all(|(_, state)| state.serial.is_some()) {
        states.stable_sort_by_key(|(_, state)| state.serial);
    }
    let newer = states.pop()?;
    Some((states.pop(), newer))
}

pub(super) fn by_key(plan: &Plan) -> HashMap<(&str, Option<&str>), &Instance> {
    plan.instances
        .iter()
        .filter(|instance| !instance.is_output())
        .map(|instance| (instance.key(), instance))
        .collect()
}

pub(super) fn load(side: &Option<Lazy>) -> Value {
    side.as_ref().map_or(ABSENT.clone(), Lazy::load)
}

/// Whether two instances at one address are one object, as far as their ids tell.
pub(super) fn is_same_object(a: &Instance, b: &Instance) -> bool {
    let [a, b] = [a, b].map(|instance| load(&instance.refreshed).get("id").clone());
    a.is_empty() || b.is_empty() || fits(&a, &b)
}

fn belongs_to(state: &Plan, plan: &Plan) -> bool {
    let known = by_key(state);
    let mut existing = plan
        .instances
        .iter()
        .filter(|instance| !instance.is_output() && instance.refreshed.is_some())
        .peekable();
    existing.peek().is_none()
        || existing.any(|ours| known.get(&ours.key()).is_some_and(|theirs| is_same_object(ours, theirs)))
}

/// `newer`, with what `older` had as its stored values.
fn compared(older: &Plan, newer: &Plan) -> Plan {
    let is_managed = |instance: &Instance| instance.address.mode() == Mode::Managed;
    let (mut plan, mut stored, mut new) = (newer.clone(), by_key(older), 0);
    for (instance, key) in plan.instances.iter_mut().zip(newer.instances.iter().map(Instance::key)) {
        let differs = |old: &Lazy| instance.refreshed.as_ref().is_some_and(|new| old.text() != new.text());
        match stored.remove(&key) {
            _ if !is_managed(instance) => {}
            Some(old) => instance.stored = old.refreshed.clone().filter(differs),
            None => new += 1,
        }
    }
    let gone = older
        .instances
        .iter()
        .filter(|instance| is_managed(instance) && stored.contains_key(&instance.key()));
    plan.instances.extend(gone.map(|old| Instance {
        stored: old.refreshed.clone(),
        refreshed: None,
        ..old.clone()
    }));
    plan.coverage.drift = true;
    plan.remarks.extend((new > 0).then(|| {
        prose!(
            "The later state has {} more, which no refresh adds. So some differences come from an apply.",
            count(new, "resource")
        )
    }));
    plan
}

/// Gives `plan` what `state` knows and it does not.
fn complete(plan: &mut Plan, state: &Plan) {
    let mut known = by_key(state);
    for instance in plan.instances.iter_mut().filter(|instance| !instance.is_output()) {
        let address = instance.previous_address.as_ref().unwrap_or(&instance.address).as_str();
        let Some((key, theirs)) = known
            .get_key_value(&(address, instance.deposed.as_deref()))
            .map(|(_, theirs)| (theirs.key(), *theirs))
        else {
            continue;
        };
        known.remove(&key);
        instance.dependencies = instance.dependencies.take().or(theirs.dependencies.clone());
        if instance.address.mode() == Mode::Managed && is_same_object(instance, theirs) {
            complete_values(instance, theirs);
        }
    }
    let others = state
        .instances
        .iter()
        .filter(|instance| known.contains_key(&instance.key()) && !plan.coverage.unchanged);
    plan.instances.extend(others.cloned());
    plan.is_drift_inferred = true;
    plan.remarks.extend(state.remarks.iter().cloned());
}

fn complete_values(instance: &mut Instance, theirs: &Instance) {
    let oldest = theirs.stored.as_ref().or(theirs.refreshed.as_ref());
    if instance.stored.is_some() {
        return;
    }
    if instance.action == Action::Create {
        instance.stored = oldest.cloned();
        return;
    }
    let stored = oldest.map_or(ABSENT.clone(), Lazy::load);
    let refreshed = theirs.refreshed.as_ref().map_or_else(|| stored.clone(), Lazy::load);
    let before = load(&instance.refreshed);
    if !before.is_mapping() {
        (instance.stored, instance.refreshed) = (theirs.stored.clone(), Some(Lazy::Ready(refreshed)));
        return;
    }
    let [stored, before, after] =
        overlay(&stored, &refreshed, &Value { partial: true, ..before }, &load(&instance.planned));
    instance.stored = (stored != before).then_some(Lazy::Ready(stored));
    instance.set_values(before, after);
    instance.remarks.push(prose!("The attributes that the plan does not show are taken from the state."));
}
