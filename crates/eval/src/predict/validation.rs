//! What the text of a configuration shows by itself: that Terraform would refuse it, or that it holds something
//! that whyplan does not model.

use whyplan_base::{code, prose};
use whyplan_model::config::graph::{Graph, Part};
use whyplan_model::config::syntax::Block;
use whyplan_model::config::{Configuration, Module, Place, Tool};

use super::shortfalls::Shortfalls;

const LIFECYCLE_FLAGS: [&str; 2] = ["create_before_destroy", "prevent_destroy"];
const LIFECYCLE: [&str; 6] =
    ["ignore_changes", "replace_triggered_by", "enabled", "precondition", "postcondition", "action_trigger"];
/// The arguments of a call that are not passed to its module.
const CALL: [&str; 6] = ["source", "version", "providers", "count", "for_each", "depends_on"];

pub(super) fn check(config: &Configuration, graph: &Graph, shortfalls: &mut Shortfalls) {
    let modules = config.modules();
    for (path, module) in &modules {
        let declared = &module.declared;
        for block in &declared.unknown {
            shortfalls.unmodelled(&block.place, format!("a {} block", code(&block.kind)));
        }
        for block in &declared.repeated {
            shortfalls.refuse(&block.place, prose!("The module declares this name twice."));
        }
        for block in declared.resources.values().chain(declared.calls.values()) {
            check_meta_arguments(block, config.tool, shortfalls);
        }
        if !declared.is_partial {
            for block in declared.blocks().map(|(_, block)| block) {
                let missing =
                    block.depends_on().into_iter().find(|name| graph.referred(path, name).is_none());
                if missing.is_some() {
                    shortfalls.refuse(
                        &block.place,
                        prose!("{} names something that is not declared.", code("depends_on")),
                    );
                }
            }
        }
        for (name, child) in module.children.iter().filter(|(_, child)| !child.declared.is_partial) {
            check_call(&declared.calls[name], child, shortfalls);
        }
    }
    for vertex in graph.cycles() {
        let Some((_, module)) = modules.iter().find(|(path, _)| *path == vertex.module) else { continue };
        let (declared, name) = (&module.declared, &vertex.name);
        let place = match vertex.part {
            Part::Resource => &declared.resources[name].place,
            Part::Local => &declared.locals[name].place,
            Part::Variable => &declared.variables[name].place,
            Part::Output => &declared.outputs[name].place,
            Part::CallStart | Part::CallEnd => &declared.calls[name].place,
        };
        shortfalls.refuse(place, prose!("{} is part of a cycle of dependencies.", code(vertex.address())));
    }
}

/// What its `lifecycle` holds that whyplan does not model, such as `destroy`, or a flag that is not a constant.
pub(super) fn unmodelled_lifecycle(block: &Block) -> Vec<(&str, &Place)> {
    let mut found = Vec::new();
    for body in block.body.blocks_of("lifecycle").map(|lifecycle| &lifecycle.body) {
        let is_flag = |name: &str| {
            LIFECYCLE_FLAGS.contains(&name) && (body.is_set_to(name, true) || body.is_set_to(name, false))
        };
        let arguments = body.arguments.iter().map(|argument| (&*argument.name, &argument.place));
        let all = arguments.chain(body.blocks.iter().map(|inner| (&*inner.kind, &inner.place)));
        found.extend(all.filter(|(name, _)| !LIFECYCLE.contains(name) && !is_flag(name)));
    }
    found
}

fn check_meta_arguments(block: &Block, tool: Option<Tool>, shortfalls: &mut Shortfalls) {
    for (name, place) in unmodelled_lifecycle(block) {
        shortfalls.unmodelled(place, format!("{} in {}", code(name), code("lifecycle")));
    }
    let enabled = block.lifecycle("enabled");
    if let Some(enabled) = enabled
        && tool == Some(Tool::Terraform)
    {
        shortfalls.refuse(&enabled.place, prose!("Only OpenTofu has {}.", code("enabled")));
    }
    let repeats = [block.body.argument("count"), block.body.argument("for_each"), enabled];
    if let [first, second, ..] = Vec::from_iter(repeats.into_iter().flatten())[..] {
        shortfalls.refuse(
            &second.place,
            prose!("{} cannot be used with {}.", code(&second.name), code(&first.name)),
        );
    }
}

fn check_call(call: &Block, module: &Module, shortfalls: &mut Shortfalls) {
    let variables = &module.declared.variables;
    for argument in call.body.arguments.iter().filter(|argument| !CALL.contains(&&*argument.name)) {
        match &*argument.name {
            name if variables.contains_key(name) => {}
            // The JSON syntax is read without a call's blocks.
            "lifecycle" => {
                shortfalls.unmodelled(&argument.place, format!("a call's {} in JSON", code("lifecycle")))
            }
            name => shortfalls.refuse(&argument.place, prose!("The module has no variable {}.", code(name))),
        }
    }
    let is_missing = |(name, variable): &(&String, &Block)| {
        variable.body.argument("default").is_none() && call.body.argument(name).is_none()
    };
    if let Some((name, _)) = variables.iter().find(is_missing) {
        shortfalls.refuse(&call.place, prose!("The module needs a value for {}.", code(name)));
    }
}
