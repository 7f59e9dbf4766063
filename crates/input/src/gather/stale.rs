//! Whether a plan is older than the state or the configuration beside it. Another plan would then be made now.

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

use whyplan_base::{Action, InputKind, Prose, code, listed, prose};
use whyplan_model::config::{Configuration, Role, paths, role_of};
use whyplan_model::plan::{Instance, Mode, Plan};
use whyplan_model::value::fit::fits;

use super::projects::place;
use super::states::{Placed, by_key, is_same_object, load};
use super::{Loaded, Unit};

const AGAIN: &str = "Plan again.";

/// `current` are those of `all` states that Terraform would read. Gives the places of those that outdate a plan.
pub(super) fn check_states(
    all: &[Placed],
    current: &[Placed],
    inputs: &[Loaded],
    units: &mut [Unit],
) -> Vec<usize> {
    let is_sole = units.len() == 1;
    let check = |unit: &mut Unit| {
        let folder = place(&unit.source).0;
        let is_beside = |(at, _): &&Placed| {
            place(&inputs[*at].name).0 == folder || (is_sole && (!inputs[*at].is_found || current.len() == 1))
        };
        let beside = current.iter().filter(is_beside).copied();
        let (at, reason) = match unit.kind {
            InputKind::SavedPlan => by_serial(&unit.plan, all, beside)?,
            _ => by_contents(&unit.plan, beside)?,
        };
        let name = code(paths::short(&inputs[at].name));
        Arc::make_mut(&mut unit.plan).shortfalls.push(prose!("This plan is stale: {name} {reason}. {AGAIN}"));
        Some(at)
    };
    units.iter_mut().filter_map(check).collect()
}

/// Terraform refuses to apply a saved plan for the same two reasons.
fn by_serial<'a>(
    plan: &Plan,
    all: &[Placed],
    mut beside: impl Iterator<Item = Placed<'a>>,
) -> Option<(usize, String)> {
    let prior = plan.prior_serial?;
    let same = all.iter().filter(|(_, state)| state.lineage.is_some() && state.lineage == plan.prior_lineage);
    if let Some((serial, at)) = same.filter_map(|(at, state)| Some((state.serial?, *at))).max() {
        return (serial > prior)
            .then(|| (at, format!("has serial {serial}, and the plan was made from serial {prior}")));
    }
    let planned = by_key(plan);
    let (at, _) = beside.find(|(_, state)| {
        state.lineage.is_some() && by_key(&state.plan).keys().any(|key| planned.contains_key(key))
    })?;
    let reason = match plan.prior_lineage {
        Some(_) => "is of another lineage than the state that the plan was made from",
        None => "has resources, and the plan was made before there was a state",
    };
    Some((at, reason.into()))
}

/// The other forms have no serial, so this sees only a state that holds what the plan is still to do.
fn by_contents<'a>(plan: &Plan, mut beside: impl Iterator<Item = Placed<'a>>) -> Option<(usize, String)> {
    let managed = || plan.instances.iter().filter(|instance| instance.address.mode() == Mode::Managed);
    let (at, _) = beside.find(|(_, state)| {
        let known = by_key(&state.plan);
        managed().any(|instance| known.contains_key(&instance.key()))
            && managed().any(|instance| is_applied(instance, plan, &known))
    })?;
    Some((at, "already holds changes that the plan is still to make".into()))
}

fn is_applied(instance: &Instance, plan: &Plan, state: &HashMap<(&str, Option<&str>), &Instance>) -> bool {
    let is_plain = instance.previous_address.is_none()
        && instance.deposed.is_none()
        && instance.stored.is_none()
        && !instance.importing;
    match (instance.action, state.get(&instance.key())) {
        _ if !is_plain => false,
        (Action::Delete | Action::Forget, None) => true,
        (Action::Replace, Some(theirs)) if !is_same_object(instance, theirs) => true,
        // Where drift is not recorded, a state that has what is planned may be from before an outside change.
        _ if !plan.coverage.drift => false,
        (Action::Create, Some(_)) => true,
        (Action::Replace | Action::Update, Some(theirs)) => {
            let [before, after, now] = [&instance.refreshed, &instance.planned, &theirs.refreshed].map(load);
            let changed = after
                .members()
                .iter()
                .filter(|(name, new)| !new.has_unknown() && !fits(before.get(name), new));
            let mut changed = changed.peekable();
            changed.peek().is_some()
                && changed
                    .all(|(name, new)| fits(now.get(name), new) && !fits(now.get(name), before.get(name)))
        }
        _ => false,
    }
}

/// The files in which `beside` differs from what a saved plan `recorded`. `is_whole` says that all of its root
/// folder is loaded, so that a file which is not there has been deleted.
pub(super) fn edited_files(
    recorded: &Configuration,
    beside: &Configuration,
    is_whole: bool,
) -> Option<Prose> {
    let [then, now] = [recorded, beside].map(texts);
    let is_same = |a: &str, b: &str| {
        a.trim_start_matches('\u{feff}').lines().eq(b.trim_start_matches('\u{feff}').lines())
    };
    let edited = now.iter().filter(|(name, text)| !then.get(*name).is_some_and(|old| is_same(old, text)));
    let deleted = then.iter().filter(|(name, _)| is_whole && !name.contains('/') && !now.contains_key(*name));
    let names = listed(edited.chain(deleted).map(|(name, _)| code(name)));
    (!names.is_empty())
        .then(|| prose!("This plan is stale: the config has changed since, in {names}. {AGAIN}"))
}

/// By name. Terraform fetches installed modules anew, and a pasted file has no name to go by.
fn texts(config: &Configuration) -> BTreeMap<String, &str> {
    let own = config
        .files
        .iter()
        .filter(|file| role_of(file.name()) == Some(Role::Module) && !paths::is_installed(file.name()));
    own.map(|file| (config.name_of(&file.source), &*file.source.text)).collect()
}
