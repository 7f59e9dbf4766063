//! What `lifecycle` says about an action once it is chosen: its order, whether it is allowed, and what it invokes.

use std::collections::HashSet;

use whyplan_base::{Action, code, prose};
use whyplan_model::config::graph::{Graph, Part};
use whyplan_model::plan::{Address, Instance, Order};

use super::removals::{self, Removal};
use super::shortfalls::Shortfalls;
use super::validation::unmodelled_lifecycle;
use crate::evaluate::Evaluator;

pub(super) fn apply(
    evaluator: &Evaluator,
    graph: &Graph,
    instances: &mut [Instance],
    shortfalls: &mut Shortfalls,
) {
    let created_first = created_first(evaluator, graph);
    for instance in instances.iter_mut().filter(|instance| instance.acts() && !instance.is_output()) {
        let Some(block) = evaluator.block(&instance.address) else { continue };
        if instance.action == Action::Replace && created_first.contains(&instance.address.config()) {
            instance.order = Order::CreateFirst;
        }
        if block.has_lifecycle_block("action_trigger") {
            shortfalls.invoking.push(instance.address.clone());
        }
        if !matches!(instance.action, Action::Replace | Action::Delete) || instance.deposed.is_some() {
            continue;
        }
        if let Some(flag) =
            block.lifecycle("prevent_destroy").filter(|_| block.has_lifecycle("prevent_destroy"))
        {
            let name = code("prevent_destroy");
            instance.remarks.push(prose!("It has {name}, so Terraform would stop here with an error."));
            shortfalls.refuse(&flag.place, prose!("The plan destroys an instance that has {name}."));
        } else if let Some((name, _)) = unmodelled_lifecycle(block).first() {
            instance.remarks.push(prose!(
                "Its object would be destroyed, but its {} has {}, which whyplan does not follow.",
                code("lifecycle"),
                code(name)
            ));
            instance.action = Action::Unknown;
        }
    }
}

/// An object that had `create_before_destroy` goes last, and what it depended on must outlast it. Where that one now
/// goes first, Terraform's order of work can have a cycle. Whether it has depends on edges that we do not model.
pub(super) fn may_form_cycle(instances: &[Instance], removals: &[Removal]) -> Vec<Address> {
    let goes_first = |instance: &&Instance| match instance.action {
        Action::Replace => instance.order == Order::DestroyFirst,
        Action::Delete => removals::names(removals, &instance.address),
        _ => false,
    };
    let first: HashSet<String> =
        instances.iter().filter(goes_first).map(|instance| instance.address.config()).collect();
    let is_caught = |instance: &&Instance| {
        instance.was_created_first
            && (instance.action == Action::Delete || instance.deposed.is_some())
            && instance.dependencies.iter().flatten().any(|dependency| first.contains(dependency))
    };
    instances.iter().filter(is_caught).map(|instance| instance.address.clone()).collect()
}

/// `create_before_destroy` holds too for all that such a resource depends on.
fn created_first(evaluator: &Evaluator, graph: &Graph) -> HashSet<String> {
    let mut flagged = Vec::new();
    for vertex in graph.in_order().filter(|vertex| vertex.part == Part::Resource) {
        let block =
            evaluator.module(&vertex.module).and_then(|module| module.declared.resources.get(&vertex.name));
        if block.is_some_and(|block| block.has_lifecycle("create_before_destroy")) {
            flagged.push(vertex);
        }
    }
    graph
        .ancestors(flagged.iter().copied())
        .into_iter()
        .chain(flagged)
        .map(|vertex| vertex.address())
        .collect()
}
