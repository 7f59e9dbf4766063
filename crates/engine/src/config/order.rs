//! The things of one module, each after those that it refers to.

use std::collections::HashSet;

use super::Declarations;
use crate::plan::segments;

/// `local.a`, `module.a`, `type.a` or `data.type.a`, for a reference to a part of one.
pub(crate) fn target(reference: &str) -> String {
    let names = segments(reference).into_iter().map(|segment| segment.name);
    names.take(if reference.starts_with("data.") { 3 } else { 2 }).collect::<Vec<_>>().join(".")
}

impl Declarations {
    /// Its resources and calls, and the locals that they use. A cycle is cut anywhere.
    pub fn in_order(&self) -> Vec<String> {
        let calls = self.calls.keys().map(|name| format!("module.{name}"));
        let mut pending: Vec<(String, bool)> =
            self.resources.keys().cloned().chain(calls).rev().map(|name| (name, false)).collect();
        let (mut order, mut seen) = (Vec::new(), HashSet::new());
        while let Some((name, is_ready)) = pending.pop() {
            if is_ready {
                order.push(name);
            } else if seen.insert(name.clone())
                && let Some(references) = self.references_of(&name)
            {
                pending.push((name, true));
                pending.extend(references.iter().map(|reference| (target(reference), false)));
            }
        }
        order
    }

    fn references_of(&self, name: &str) -> Option<Vec<String>> {
        if let Some(local) = name.strip_prefix("local.") {
            return Some(self.locals.get(local)?.node.references());
        }
        let block =
            name.strip_prefix("module.").map_or(self.resources.get(name), |call| self.calls.get(call))?;
        let arguments = block.body.all_arguments();
        Some(
            arguments
                .iter()
                .flat_map(|argument| argument.node.references())
                .chain(block.depends_on())
                .collect(),
        )
    }
}
