//! What limits a plan or its explanation.

use std::collections::BTreeSet;

use super::{InputKind, Prose, Report, Unit};
use crate::plan::{Address, Mode};
use crate::schema;
use crate::vocabulary::{code, count, listed, prose};

/// More than this, from many units, would bury the changes.
const MOST: usize = 12;

impl Report {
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
    notices.into_iter().flatten().chain(plan.remarks.iter().cloned())
}

/// The providers whose sensitive attributes are neither marked, nor in a schema, nor in our list.
pub(super) fn unmarked_providers(unit: &Unit) -> Option<String> {
    let scene = &unit.explanation.scene;
    let has_clear_values =
        matches!(unit.kind, InputKind::SavedPlan | InputKind::State) || scene.plan.is_drift_inferred;
    let addresses = scene.plan.instances.iter().map(|instance| &instance.address);
    let addresses = addresses
        .filter(|address| has_clear_values && !scene.plan.coverage.marks && address.mode() != Mode::Output);
    let unknown = addresses.filter(|address| {
        !schema::is_listed(address.resource_type()) && scene.redactor.schemas.of(address).is_none()
    });
    let names: BTreeSet<&str> = unknown
        .filter_map(|address| address.resource_type().split('_').next())
        .filter(|name| !name.is_empty())
        .collect();
    (!names.is_empty()).then(|| listed(names.into_iter().map(code)))
}
