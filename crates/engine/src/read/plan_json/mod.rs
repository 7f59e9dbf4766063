//! The output of `terraform show -json PLANFILE`, formats 0.1 to 1.2.
//!
//! One pass finds where each value lies, and parses none of them.

mod config;
mod document;
mod instances;

use std::sync::Arc;

use document::Document;
use serde_json::error::Category;

use super::Refusal;
use super::refusal::SHOW_PLAN;
use crate::plan::{Address, Instance, Plan};
use crate::value::show;
use crate::vocabulary::{Action, code, count, prose};

/// The first release whose plans have replace paths and drift.
const FIRST_MODERN: [u32; 3] = [0, 15, 5];

/// `None` when the text is something else.
pub(super) fn read(source: &Arc<String>) -> Result<Option<Plan>, Refusal> {
    let Some(start) = start_of_json(source) else { return Ok(None) };
    let (before, json) = source.split_at(start);
    let mut stream = serde_json::Deserializer::from_str(json).into_iter::<Document>();
    let document = match stream.next() {
        Some(Ok(document)) if document.is_plan() => document,
        Some(Err(error)) if names_plan_keys(json) => return Err(broken(&error, before)),
        _ => return Ok(None),
    };
    let after = &json[stream.byte_offset()..];
    if after.lines().any(|line| line.trim_start().starts_with('{')) && names_plan_keys(after) {
        let problem = "This holds several plans in a row, as Terragrunt writes for several units.";
        return Err(
            Refusal::new(problem).instead("Run this in one unit, and give one plan at a time:", SHOW_PLAN)
        );
    }

    let mut plan = convert(source, document);
    let skipped = before.lines().chain(after.lines()).filter(|line| !line.trim().is_empty()).count();
    if skipped > 0 {
        plan.remarks.push(prose!("Skipped {} of other text around the JSON.", count(skipped, "line")));
    }
    Ok(Some(plan))
}

/// CI wrappers and shells print lines before the JSON.
fn start_of_json(text: &str) -> Option<usize> {
    if text.trim_start().starts_with('{') {
        return Some(0);
    }
    text.find("{\"format_version\"").or_else(|| text.find("\n{").map(|at| at + 1))
}

fn names_plan_keys(text: &str) -> bool {
    text.contains("\"planned_values\"") || text.contains("\"resource_changes\"")
}

fn broken(error: &serde_json::Error, before: &str) -> Refusal {
    let line = error.line() + before.matches('\n').count();
    let place = format!("line {line}, column {}", error.column());
    let message = error.to_string();
    let fault = message.rsplit_once(" at line ").map_or(message.as_str(), |(fault, _)| fault);
    let problem = match error.classify() {
        Category::Eof => format!("This is plan JSON, but it is cut short: it ends at {place}."),
        Category::Syntax => format!("This looks like plan JSON, but it breaks at {place}: {fault}."),
        // serde's own message would quote the value.
        _ => format!(
            "This looks like plan JSON, but the value before {place} is not of the type that belongs there."
        ),
    };
    Refusal::new(problem)
        .instead("Write it again, straight to a file, as logs and terminals cut long lines:", SHOW_PLAN)
}

fn convert(source: &Arc<String>, mut document: Document) -> Plan {
    let version = document.terraform_version.as_deref();
    let mut plan = Plan {
        tool: version
            .map(|version| format!("{} {}", document.tool(), show::visible(show::head(version, 24)))),
        is_modern: version.is_none_or(|version| numbers(version).as_slice() >= FIRST_MODERN.as_slice()),
        timestamp: document.timestamp.take(),
        errored: document.errored == Some(true),
        incomplete: document.complete == Some(false),
        ..Plan::default()
    };
    if let Some(format) =
        document.format_version.as_deref().filter(|format| numbers(format).first() > Some(&1))
    {
        let format = code(show::head(format, 24));
        plan.remarks.push(prose!("Plan format {format} is newer than whyplan knows. Parts may be misread."));
    }

    let deferred = document.deferred_changes.take().into_iter().flatten();
    plan.deferred = deferred.filter_map(|entry| entry.resource_change?.address).map(Address::parse).collect();
    let invocations = document.action_invocations.take().into_iter().flatten();
    plan.invocations = invocations.filter_map(|entry| entry.address).map(Address::parse).collect();
    let checks = document.checks.take().into_iter().flatten();
    let failed = checks.filter(|check| matches!(check.status.as_deref(), Some("fail" | "error")));
    plan.failed_checks = failed.filter_map(|check| check.address?.to_display).map(Address::parse).collect();

    config::read(source, document.configuration.take(), document.variables.take(), &mut plan);
    let lists_changes = document.resource_changes.iter().flatten().any(|changes| !changes.is_empty());
    plan.instances = instances::read(source, document);
    // A normal plan lists even the instances that stay as they are.
    plan.is_refresh_only =
        !lists_changes && !plan.errored && plan.instances.iter().any(|instance| instance.stored.is_some());
    plan.is_destroy = is_destroy(&plan);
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
            && (plan.is_modern || instance.address.key().is_empty())
    };
    acting.clone().all(|instance| instance.action == Action::Delete)
        && acting.any(|instance| !instance.is_output() && is_unexplained(instance) && is_configured(instance))
}

fn numbers(version: &str) -> Vec<u32> {
    version.split(['.', '-']).map_while(|part| part.parse().ok()).collect()
}
