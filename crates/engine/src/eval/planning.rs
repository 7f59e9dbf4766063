//! Evaluation with no plan to look values up in. Each instance is handed to a planner when it is first needed.

use std::sync::Arc;

use super::fault::Stop;
use super::frame::{Frame, Key};
use super::scope::Scope;
use super::{Evaluator, Val};
use crate::config::syntax::{Access, Block, Node, Op, Term};
use crate::plan::{Address, Instance};
use crate::schema::Shape;
use crate::value::{Path, Step};
use crate::vocabulary::Gap;

/// A few calls with a `count` soon make very many.
const MOST_FRAMES: usize = 50_000;

pub(crate) trait Planner: Send + Sync {
    /// What references to the instance see. `None` when only its arguments are known.
    fn plan(&self, evaluator: &Evaluator, address: Address, block: &Block, config: &Val) -> Option<Val>;
}

/// One entry of `replace_triggered_by`.
pub(crate) struct Trigger {
    /// Without its module.
    pub resource: String,
    /// As an address writes it. Empty for every instance.
    pub key: String,
    /// The root for any change. Not redacted.
    pub attribute: Path,
}

impl Evaluator {
    pub fn with_planner(self, planner: Arc<dyn Planner>) -> Self {
        Self { planner: Some(planner), ..self }
    }

    /// Has every instance planned. Gives the resources and calls whose instances could not be told.
    pub fn plan_all(&self) -> Vec<(String, Gap)> {
        let mut open = Vec::new();
        self.plan_frame(&self.root, &mut { MOST_FRAMES }, &mut open);
        open
    }

    /// The order is what keeps a long chain from being a deep one.
    fn plan_frame(&self, frame: &Arc<Frame>, allowance: &mut usize, open: &mut Vec<(String, Gap)>) {
        let declared = &frame.module.declared;
        for name in declared.in_order().into_iter().filter(|name| !name.starts_with("ephemeral.")) {
            if let Some(local) = name.strip_prefix("local.") {
                self.within(frame, |scope| {
                    frame.remembered(name.clone(), || scope.define(&name, &declared.locals[local]))
                });
                continue;
            }
            let call = name.strip_prefix("module.");
            let block = call.map_or_else(|| &declared.resources[&name], |call| &declared.calls[call]);
            let planned = self.within(frame, |scope| scope.keys(&name, Some(block))).and_then(|keys| {
                keys.iter().try_for_each(|key| {
                    let Some(call) = call else {
                        self.within(frame, |scope| scope.planned(&name, block, key));
                        return Ok(());
                    };
                    *allowance = allowance.checked_sub(1).ok_or(Gap::TooLarge)?;
                    self.plan_frame(&self.child(frame, call, key).ok_or(Gap::Module)?, allowance, open);
                    Ok(())
                })
            });
            let gap = |stop: Stop| if let Stop::Pending(pending) = stop { pending.first_gap() } else { None };
            open.extend(
                planned.err().map(|stop| (format!("{}{name}", frame.path), gap(stop).unwrap_or(Gap::Error))),
            );
        }
    }

    /// Whether planning has been through this instance of a module, such as `module.a[0].`.
    pub fn has_module(&self, path: &str) -> bool {
        path.is_empty() || self.frames.lock().is_ok_and(|frames| frames.contains_key(path))
    }

    /// A planned instance, as references see it.
    pub fn as_planned(&self, instance: &Instance, shape: &Shape) -> Option<Val> {
        self.lookup.value_of(usize::MAX, instance, Some(shape))
    }

    pub fn trigger(&self, address: &Address, entry: &Node) -> Option<Trigger> {
        let Term::Traversal(_, ops) = &entry.term else { return None };
        let step = |op: &Op| match &op.kind {
            Access::Attribute(name) => Some(Step::Key(name.as_str().into())),
            Access::Index(key) | Access::Dotted(key) => {
                let key = self.in_instance(address, key)?.to_value();
                key.as_str()
                    .map(|key| Step::Key(key.into()))
                    .or_else(|| key.scalar_text()?.parse().ok().map(Step::Index))
            }
            _ => None,
        };
        let mut steps = ops.iter().skip(1).map_while(step);
        let has_key = ops.get(1).is_some_and(|op| !matches!(op.kind, Access::Attribute(_)));
        let key = match has_key.then(|| steps.next()).flatten() {
            Some(Step::Key(name)) => Key::Name(name),
            Some(Step::Index(index)) => Key::Index(index),
            None => Key::None,
        };
        Some(Trigger {
            resource: entry.path()?.prefix(2).to_string(),
            key: key.text(),
            attribute: steps.collect(),
        })
    }
}

impl Trigger {
    pub fn names(&self, instance: &Instance) -> bool {
        self.key.is_empty() || instance.address.key() == self.key
    }
}

impl Scope<'_> {
    /// `None` with no planner.
    pub(super) fn planned(&self, local: &str, block: &Block, key: &Key) -> Option<Val> {
        let (planner, name) = (self.evaluator.planner.as_ref()?, format!("{local}{}", key.text()));
        Some(self.frame.remembered(format!("{name} planned"), || {
            let config = self.in_instance(local, block, key, |scope| scope.body(block).0);
            let address = Address::parse(format!("{}{name}", self.frame.path));
            planner
                .plan(self.evaluator, address, block, &config)
                .unwrap_or_else(|| self.unheld(local, block, key))
        }))
    }
}
