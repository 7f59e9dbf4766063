//! The output of `terraform show -json`, for a plan or a state, formats 0.1 to 1.2.
//!
//! One pass finds where each value lies, and parses none of them.

mod config;
mod document;
mod instances;
mod unplanned;

use std::sync::Arc;

pub(super) use document::Document;
pub(super) use instances::reason;
use whyplan_base::{Action, prose};
use whyplan_model::plan::{Address, Coverage, Instance, Plan};
use whyplan_model::value::show;

use super::shortfall::Shortfall;
use super::version_numbers as numbers;

/// The first release whose plans have replace paths and drift.
const FIRST_MODERN: [u32; 3] = [0, 15, 5];

pub(super) fn convert(source: &Arc<String>, mut document: Document) -> Plan {
    let version = document.terraform_version.as_deref();
    let is_modern = version.is_none_or(|version| numbers(version).as_slice() >= FIRST_MODERN.as_slice());
    let (is_plan, is_from_tool) = (document.is_plan(), version.is_some());
    let mut plan = Plan {
        tool: version
            .map(|version| format!("{} {}", document.tool(), show::visible(show::head(version, 24)))),
        coverage: Coverage {
            changes: is_plan,
            unchanged: true,
            drift: is_plan && is_modern,
            replace_paths: is_modern,
            marks: is_modern,
        },
        timestamp: document.timestamp.take(),
        ..Plan::default()
    };
    if is_plan && !is_modern {
        plan.remarks.push(prose!(
            "Plans from before Terraform 0.15.5 record neither drift nor what forces a replacement, and may \
             mark no secrets."
        ));
    }
    if let Some(format) =
        document.format_version.as_deref().filter(|format| numbers(format).first() > Some(&1))
    {
        Shortfall::NewerFormat(show::head(format, 24)).add_to(&mut plan);
    }

    let deferred = [document.deferred_changes.take(), document.deferred_action_invocations.take()];
    let deferred = deferred.into_iter().flatten().flatten();
    plan.deferred = deferred.filter_map(|entry| entry.resource_change?.address).map(Address::parse).collect();
    let invocations = document.action_invocations.take().into_iter().flatten();
    plan.invocations = invocations.filter_map(|entry| entry.address).map(Address::parse).collect();
    let checks = document.checks.take().into_iter().flatten();
    let failed = checks.filter(|check| matches!(check.status.as_deref(), Some("fail" | "error")));
    plan.failed_checks = failed.filter_map(|check| check.address?.to_display).map(Address::parse).collect();

    let certain = unplanned::certain_resources(&document);
    let (errored, complete) = (document.errored == Some(true), document.complete);
    config::read(source, document.configuration.take(), document.variables.take(), &mut plan);
    let lists_changes = document.resource_changes.iter().flatten().any(|changes| !changes.is_empty());
    let (instances, unlisted) = instances::read(source, document);
    plan.instances = instances;
    plan.is_destroy = is_destroy(&plan);
    match complete {
        _ if errored => Shortfall::Stopped.add_to(&mut plan),
        Some(false) if plan.deferred.is_empty() => Shortfall::Targeted.add_to(&mut plan),
        Some(complete) => plan.incomplete = !complete,
        None if lists_changes && is_from_tool => unplanned::note(&mut plan, unlisted, &certain),
        None => {}
    }
    // A normal plan lists even the instances that stay as they are.
    plan.is_refresh_only =
        !lists_changes && !plan.errored && plan.instances.iter().any(|instance| instance.stored.is_some());
    plan
}

/// Everything goes, with no reason given, though some of it is still configured.
fn is_destroy(plan: &Plan) -> bool {
    let mut acting = plan.instances.iter().filter(|instance| instance.acts());
    let is_configured = |instance: &Instance| {
        plan.config.as_ref().is_some_and(|root| root.block(&instance.address).is_some())
    };
    let is_unexplained = |instance: &Instance| {
        instance.reason.is_none()
            && instance.deposed.is_none()
            && (plan.coverage.drift || instance.address.key().is_empty())
    };
    acting.clone().all(|instance| instance.action == Action::Delete)
        && acting.any(|instance| !instance.is_output() && is_unexplained(instance) && is_configured(instance))
}
