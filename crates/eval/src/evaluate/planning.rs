//! Evaluation with no plan to look values up in. Each instance is handed to a planner when it is first needed.

use std::sync::Arc;

use whyplan_base::{Gap, Prose, prose};
use whyplan_model::config::graph::{Graph, Part, Vertex};
use whyplan_model::config::syntax::{Access, Block, Node, Op, Term};
use whyplan_model::plan::{Address, Instance};
use whyplan_model::schema::Shape;
use whyplan_model::value::{Path, Step};

use super::fault::Fault;
use super::frame::Key;
use super::scope::Scope;
use super::walk::Visit;
use super::{Data, Evaluator, FailedArgument, Keys, Val};

pub trait Planner: Send + Sync {
    /// What references to the instance see.
    fn plan(&self, evaluator: &Evaluator, address: Address, block: &Block, config: &Val) -> Val;

    /// The instances of this resource or call, such as `module.a[0].module.b`, cannot be told.
    fn leave_open(&self, address: String, gap: Gap);
}

/// One entry of `replace_triggered_by`.
pub struct Trigger {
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

    /// Has every instance planned, and gives what Terraform would stop at. Fails for a config that is too large.
    pub fn plan_all(&self, graph: &Graph) -> Result<Vec<FailedArgument>, Prose> {
        self.check_size()?;
        self.walk(graph, &mut |frame, visit| {
            self.within(frame, |scope| match visit {
                Visit::Value(vertex) => scope.check_value(vertex),
                Visit::Resource(local, block, key) => scope.check_resource(local, block, key),
                Visit::Open(local, gap) => {
                    self.planner
                        .iter()
                        .for_each(|planner| planner.leave_open(format!("{}{local}", frame.path), gap));
                }
            })
        })?;
        Ok(self.failures().clone())
    }

    /// The addresses that an `import` block of the root module names. `None` when they cannot be told.
    pub fn imported(&self, block: &Block) -> Option<Vec<String>> {
        let to = block.body.argument("to")?.bare();
        self.within(&self.root, |scope| {
            let Some(over) = block.body.argument("for_each") else { return Some(vec![scope.address(&to)?]) };
            let address = |(key, value): (Val, Val)| {
                let each = Val::mapping(Keys::Object, [("key".into(), key), ("value".into(), value)]);
                scope.binding("each", each, |scope| scope.address(&to))
            };
            scope.define("each.value", over).pairs().ok()?.into_iter().map(address).collect()
        })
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
            planner.plan(self.evaluator, address, block, &config)
        }))
    }

    fn check_resource(&self, local: &str, block: &Block, key: &Key) {
        let Some(planned) = self.planned(local, block, key) else { return };
        for lifecycle in block.body.blocks_of("lifecycle") {
            self.in_instance(local, block, key, |scope| {
                scope.check_conditions(lifecycle, "precondition");
                scope.binding("self", planned.clone(), |scope| {
                    scope.check_conditions(lifecycle, "postcondition")
                });
            });
        }
    }

    fn check_value(&self, vertex: &Vertex) {
        let (declared, name) = (&self.frame.module.declared, &vertex.name);
        let value = |root: &str| self.named(root, &[Op { end: 0, kind: Access::Attribute(name.clone()) }]);
        match vertex.part {
            Part::Output => {
                self.output(name, &declared.outputs[name]);
                self.check_conditions(&declared.outputs[name], "precondition");
            }
            Part::Variable => {
                let block = &declared.variables[name];
                let has_failed =
                    matches!(value("var"), Ok((Val { data: Data::Unevaluated(Gap::Error), .. }, _)));
                if has_failed
                    && self.evaluator.failures().is_empty()
                    && let Some(declared_type) = block.body.argument("type")
                {
                    let message = prose!("The variable is given a value that does not fit this type.");
                    self.record(declared_type, Fault { message, correction: None });
                }
                self.check_conditions(block, "validation");
            }
            _ => drop(value("local")),
        }
    }

    /// One that is unknown or not evaluated passes.
    fn check_conditions(&self, outer: &Block, kind: &str) {
        for condition in outer.body.blocks_of(kind).filter_map(|block| block.body.argument("condition")) {
            if matches!(self.define("", condition).flag(), Ok(false)) {
                self.record(
                    condition,
                    Fault { message: prose!("The condition is false."), correction: None },
                );
            }
        }
    }

    /// Such as `module.a[0].type.name["key"]`, with its keys evaluated.
    fn address(&self, node: &Node) -> Option<String> {
        let Term::Traversal(base, ops) = &node.term else { return None };
        let Term::Name(root) = &base.term else { return None };
        let step = |op: &Op| match &op.kind {
            Access::Attribute(name) => Some(format!(".{name}")),
            Access::Index(key) => {
                let key = self.evaluate(key).ok()?;
                let index = || Some(Key::Index(key.integer().ok()?.try_into().ok()?));
                Some(key.as_str().map(|name| Key::Name(name.into())).or_else(index)?.text())
            }
            _ => None,
        };
        std::iter::once(Some(root.clone())).chain(ops.iter().map(step)).collect()
    }
}
