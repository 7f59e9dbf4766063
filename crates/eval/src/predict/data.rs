//! A data source is read while planning, unless it has to wait. We cannot read it, so the state's answer stands
//! for as long as the arguments are the same.

use whyplan_base::Action;
use whyplan_model::plan::{Instance, Reason};
use whyplan_model::schema::Setter;
use whyplan_model::value::{ABSENT, Kind, Lazy, Value};

use super::forecast::{self, Attempt, Forecast};
use super::{Case, deferral, fits, managed};
use crate::evaluate::Val;

/// Also gives what references to it see.
pub(super) fn plan(case: &Case) -> (Forecast, Val) {
    let forecast = Forecast::of(|attempt| attempted(case, attempt));
    let [least, limit] = forecast.extremes();
    let is_known = least.acts() || (!limit.acts() && is_as_read(case, &case.config(None)));
    let seen = if is_known { forecast.seen(case.evaluator, &case.model.shape) } else { None };
    (forecast, seen.unwrap_or_else(|| forecast::arguments_only(case.written, |_| true)))
}

fn attempted(case: &Case, attempt: &Attempt) -> Instance {
    let (config, mut instance) = (case.config(Some(attempt)), case.instance.clone());
    let address = &instance.address;
    let is_in_check = case
        .evaluator
        .module(address.module())
        .is_some_and(|module| module.declared.checked.contains(address.local()));
    let reason = match () {
        _ if case.written.has_unknown() || config.has_unknown() => Reason::ConfigUnknown,
        _ if deferral::waits(case, attempt) => Reason::DependencyPending,
        _ if is_in_check => Reason::CheckNested,
        _ => return instance,
    };
    // With no shape, we cannot name its results one by one.
    let planned = if case.model.is_partial {
        Kind::Unknown.into()
    } else {
        managed::by_provider(case, &ABSENT, &config, &mut instance)
    };
    Instance {
        action: Action::Read,
        reason: Some(reason),
        refreshed: None,
        planned: Some(Lazy::Ready(planned)),
        ..instance
    }
}

/// Whether the state has it with these arguments.
fn is_as_read(case: &Case, config: &Value) -> bool {
    let written =
        config.map_children(|_, value| if value.is_empty() { ABSENT.clone() } else { value.clone() });
    // A plain argument that is left out may have a default, which a collection has not.
    let has_lost_one = case.model.shape.fields().any(|(name, field)| {
        let held = case.prior.get(name);
        let is_only_configured = matches!(field.setter, None | Some(Setter::Optional));
        is_only_configured && held.is_collection() && !held.is_empty() && written.get(name).is_null()
    });
    case.prior.is_mapping() && !has_lost_one && fits(&case.model.shape, &written, &case.prior)
}
