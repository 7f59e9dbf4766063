//! Goes through every instance of a configuration, each after those that it depends on.
//!
//! That order is what keeps a long chain of references from being a deep one.

use std::collections::HashMap;
use std::sync::Arc;

use whyplan_base::{Gap, Prose, prose};
use whyplan_model::config::graph::{Graph, Part, Vertex};
use whyplan_model::config::syntax::Block;

use super::fault::{Outcome, Stop};
use super::frame::{Frame, Key};
use super::{Evaluator, Val};

/// Of resources and modules together. A few calls with a `count` soon make very many, and each takes memory.
pub(super) const MAX_INSTANCES: usize = 50_000;
/// Of blocks, locals, variables and outputs, each once for each instance of its module.
const MAX_DECLARATIONS: usize = 500_000;

pub(super) enum Visit<'a> {
    /// A local, a variable or an output.
    Value(&'a Vertex),
    Resource(&'a str, &'a Block, &'a Key),
    /// A resource or a call whose instances cannot be told.
    Open(&'a str, Gap),
}

pub(super) struct TooLarge;

impl From<TooLarge> for Prose {
    fn from(_: TooLarge) -> Self {
        prose!(
            "The config is too large to work out. The limits are 50,000 instances of resources and modules, \
             and 500,000 declarations over all instances of modules."
        )
    }
}

impl Evaluator {
    /// Counts the instances without evaluating them, so that a refusal is quick.
    pub fn check_size(&self) -> Result<(), Prose> {
        let fits = self.root.remembered("fits the limits".into(), || {
            let counter = Evaluator::new(
                Arc::clone(&self.lookup.plan),
                Arc::clone(&self.lookup.schemas),
                Arc::clone(&self.lookup.redactor),
            );
            Val::bool(counter.walk(&Graph::new(&self.config), &mut |_, _| {}).is_ok())
        });
        if matches!(fits.flag(), Ok(false)) { Err(TooLarge.into()) } else { Ok(()) }
    }

    pub(super) fn walk(
        &self,
        graph: &Graph,
        visit: &mut dyn FnMut(&Arc<Frame>, Visit),
    ) -> Result<(), TooLarge> {
        let mut frames = HashMap::from([(String::new(), vec![Arc::clone(&self.root)])]);
        let (mut instances, mut declarations) = (MAX_INSTANCES, MAX_DECLARATIONS);
        for vertex in graph.in_order().filter(|vertex| vertex.part != Part::CallEnd) {
            let (name, mut called) = (&vertex.name, Vec::new());
            for frame in frames.get(&vertex.module).into_iter().flatten() {
                declarations = declarations.checked_sub(1).ok_or(TooLarge)?;
                let (local, block) = match vertex.part {
                    Part::Resource if name.starts_with("ephemeral.") => continue,
                    Part::Resource => (name.clone(), &frame.module.declared.resources[name]),
                    Part::CallStart => (format!("module.{name}"), &frame.module.declared.calls[name]),
                    _ => {
                        visit(frame, Visit::Value(vertex));
                        continue;
                    }
                };
                let keys = self.keys_within(frame, &local, block, &mut instances)?.unwrap_or_else(|stop| {
                    let gap = if let Stop::Pending(pending) = stop { pending.first_gap() } else { None };
                    visit(frame, Visit::Open(&local, gap.unwrap_or(Gap::Error)));
                    Vec::new()
                });
                if vertex.part == Part::Resource {
                    keys.iter().for_each(|key| visit(frame, Visit::Resource(name, block, key)));
                } else if keys.is_empty() || frame.module.children.contains_key(name) {
                    called.extend(keys.iter().filter_map(|key| self.child(frame, name, key)));
                } else {
                    visit(frame, Visit::Open(&local, Gap::Module));
                }
            }
            if vertex.part == Part::CallStart {
                frames.insert(format!("{}.", vertex.address()), called);
            }
        }
        Ok(())
    }

    /// Takes their number off `allowance`.
    fn keys_within(
        &self,
        frame: &Arc<Frame>,
        local: &str,
        block: &Block,
        allowance: &mut usize,
    ) -> Result<Outcome<Vec<Key>>, TooLarge> {
        self.within(frame, |scope| {
            let keys = scope.keys(local, Some(block));
            let asked =
                || scope.repetition(local, block.body.argument("count")?).integer().ok()?.try_into().ok();
            let number = keys.as_ref().map_or_else(|_| asked().unwrap_or(0), Vec::len);
            *allowance = allowance.checked_sub(number).ok_or(TooLarge)?;
            Ok(keys)
        })
    }
}
