//! What limits a plan or its explanation.

use std::collections::BTreeSet;

use super::{Fault, InputKind, Prose, Report, Unit};
use crate::plan::{Address, Mode};

use crate::vocabulary::{code, count, listed, prose};

/// More than this, from many units, would bury the changes.
const MOST: usize = 12;

impl Report {
    pub(super) fn faults(&self) -> Vec<Fault> {
        let mut faults = Vec::new();
        for scene in self.units.iter().map(|unit| &unit.explanation.scene) {
            let files = scene.evaluator.config.files.iter().filter_map(|file| file.fault());
            let new: Vec<Fault> = files
                .map(|(place, message)| Fault::new(scene, &place, message))
                .filter(|fault| !faults.contains(fault))
                .collect();
            faults.extend(new);
        }
        faults
    }

    /// One that not all units have names its own.
    pub(super) fn notices(&self) -> Vec<Prose> {
        let mut all = Vec::<(Prose, Vec<String>)>::new();
        for (unit, notice) in
            self.units.iter().flat_map(|unit| of_unit(unit).map(move |notice| (unit, notice)))
        {
            let name = code(unit.name.as_deref().unwrap_or_default());
            match all.iter_mut().take(MOST).find(|(known, _)| *known == notice) {
                Some((_, names)) => names.push(name),
                None => all.push((notice, vec![name])),
            }
        }
        let rest = all.len().saturating_sub(MOST);
        let placed = all.into_iter().take(MOST).map(|(notice, names)| {
            if names.len() >= self.units.len() {
                notice
            } else {
                notice.after(&format!("In {}: ", listed(names)))
            }
        });
        placed.chain((rest > 0).then(|| prose!("{} left out.", count(rest, "more notice")))).collect()
    }
}

fn of_unit(unit: &Unit) -> impl Iterator<Item = Prose> {
    let (scene, plan) = (&unit.explanation.scene, &unit.explanation.scene.plan);
    let about = |addresses: &[Address]| {
        (!addresses.is_empty())
            .then(|| listed(addresses.iter().map(|address| code(scene.redactor.address(address.as_str())))))
    };
    let is_partial = plan.incomplete && !plan.errored && !plan.is_refresh_only;
    let notices = [
        plan.errored.then(|| prose!("Planning stopped with an error, so these changes are partial and cannot be applied. The error is only in what the command printed.")),
        is_partial.then(|| prose!("This plan is incomplete, as with {}. More may change in the next one.", code("-target"))),
        plan.is_refresh_only.then(|| prose!("This looks like a refresh-only plan: it records drift in the state, and changes no object.")),
        plan.is_destroy.then(|| prose!("This looks like a destroy plan.")),
        about(&plan.deferred).map(|names| prose!("Deferred to a later plan: {names}.")),
        about(&plan.failed_checks).map(|names| prose!("A check fails for {names}.")),
        about(&plan.invocations).map(|names| prose!("The apply also invokes {names}.")),
        unit.explanation.doubts_previous.then(|| {
            prose!("The previous plan seems not to have been applied: this one creates or destroys the same object again. So no return is proven.")
        }),
        unmarked_providers(unit).map(|names| {
            prose!("This file may not mark what the provider {names} calls sensitive. Add the provider schema before you show its values to others.")
        }),
    ];
    notices.into_iter().flatten().chain(plan.remarks.iter().cloned()).chain(of_config(unit))
}

/// What the configuration needs and is not loaded.
fn of_config(unit: &Unit) -> Vec<Prose> {
    let (scene, config) = (&unit.explanation.scene, &unit.explanation.scene.evaluator.config);
    let named = |names: Vec<String>| (!names.is_empty()).then(|| listed(names.into_iter().map(code)));
    let modules =
        config.missing.iter().map(|(key, _)| format!("module.{}", key.replace('.', ".module."))).collect();
    let is_given = |name: &str| config.values.iter().any(|value| value.name == name);
    let is_undecided = |name: &str| config.undecided.iter().any(|value| value.name == name);
    let variables = |test: &dyn Fn(&str, bool) -> bool| {
        let all = config.root.declared.variables.iter().filter(|_| scene.plan.variables.is_none());
        named(
            all.filter(|(name, block)| test(name, block.body.argument("default").is_some()))
                .map(|(name, _)| format!("var.{name}"))
                .collect(),
        )
    };
    let is_other =
        |id: &usize| unit.explanation.change(*id).is_some() && scene.subject(*id).has_other_config();
    let others = scene
        .ids()
        .filter(|_| scene.plan.sources.is_some())
        .filter(is_other)
        .map(|id| scene.address(id))
        .collect();
    let notices = [
        named(modules).map(|names| prose!("The files of {names} are not loaded. Add them, or the {} folder that {} fills.", code(".terraform/modules"), code("terraform init"))),
        variables(&|name, has_default| !has_default && !is_given(name) && !is_undecided(name)).map(|names| prose!("No value is loaded for {names}. Add the tfvars file.")),
        variables(&|name, _| is_undecided(name)).map(|names| prose!("Several tfvars files set {names}, and any of them may have been used. Load only that one.")),
        named(others).map(|names| prose!("The config that is loaded is not the one that was planned for {names}, so it is not used there.")),
    ];
    notices.into_iter().flatten().collect()
}

/// The providers whose sensitive attributes are neither marked, nor in a schema, nor in our list.
pub(super) fn unmarked_providers(unit: &Unit) -> Option<String> {
    let scene = &unit.explanation.scene;
    let has_clear_values =
        matches!(unit.kind, InputKind::SavedPlan | InputKind::State) || scene.plan.is_drift_inferred;
    let addresses = scene.plan.instances.iter().map(|instance| &instance.address);
    let addresses = addresses
        .filter(|address| has_clear_values && !scene.plan.coverage.marks && address.mode() != Mode::Output);
    let unknown = addresses.filter(|address| !scene.redactor.schemas.knows_marks(address));
    let names: BTreeSet<&str> = unknown
        .filter_map(|address| address.resource_type().split('_').next())
        .filter(|name| !name.is_empty())
        .collect();
    (!names.is_empty()).then(|| listed(names.into_iter().map(code)))
}
