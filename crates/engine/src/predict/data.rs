//! A data source is read while planning, unless it has to wait. We cannot read it, so the state's answer stands
//! for as long as the arguments are the same.

use super::{Case, fits, managed};
use crate::config;
use crate::plan::{Instance, Mode, Reason, caller_of};
use crate::value::{ABSENT, Kind, Lazy};
use crate::vocabulary::Action;

/// `None` when its results are not known to us.
pub(super) fn plan(case: &Case) -> Option<Instance> {
    let (config, mut instance) = (case.config(), case.instance.clone());
    let reason = match () {
        _ if case.written.has_unknown() => Reason::ConfigUnknown,
        _ if waits(case) => Reason::DependencyPending,
        _ => {
            let written =
                config.map_children(|_, value| if value.is_empty() { ABSENT.clone() } else { value.clone() });
            return (case.prior.is_mapping() && fits(&case.model.shape, &written, &case.prior))
                .then_some(instance);
        }
    };
    // With no shape, we cannot name its results one by one.
    let planned = if case.model.is_partial {
        Kind::Unknown.into()
    } else {
        managed::by_provider(case, &ABSENT, &config, &mut instance)
    };
    Some(Instance {
        action: Action::Read,
        reason: Some(reason),
        refreshed: None,
        planned: Some(Lazy::Ready(planned)),
        ..instance
    })
}

/// For a change in what it refers to directly, or in what it or a module around it names in `depends_on`.
fn waits(case: &Case) -> bool {
    let mut module = case.instance.address.module();
    let direct = case.block.body.all_arguments().into_iter().flat_map(|argument| argument.node.references());
    let direct = direct.filter(|reference| !reference.starts_with("module.") && !case.model.is_legacy);
    let mut targets: Vec<String> = direct
        .chain(case.block.depends_on())
        .map(|name| format!("{module}{}", config::target(&name)))
        .collect();
    while let Some((parent, call)) = caller_of(module) {
        let names = case
            .evaluator
            .module(parent)
            .and_then(|outer| outer.declared.calls.get(call))
            .map(|call| call.depends_on());
        targets.extend(names.iter().flatten().map(|name| format!("{parent}{}", config::target(name))));
        module = parent;
    }
    let changes = |other: &Instance| other.acts() && other.address.mode() == Mode::Managed;
    targets.iter().any(|target| case.predictor.any_within(target, changes))
}
