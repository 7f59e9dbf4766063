//! The arguments and blocks of a resource, with its dynamic blocks expanded.

use std::collections::BTreeMap;

use whyplan_base::Gap;
use whyplan_model::config::syntax::{Argument, Block, Term};
use whyplan_model::plan::config::Expr;
use whyplan_model::value::Value;

use super::definition;
use super::fault::{Outcome, Stop};
use super::provenance::End;
use super::scope::Scope;
use super::val::{Keys, Order, Val};

/// Arguments and blocks that are Terraform's, and no part of a resource's value.
const META: [&str; 7] =
    ["count", "for_each", "depends_on", "provider", "lifecycle", "provisioner", "connection"];

/// The blocks of one type, or what stands for them when their number is not known.
type Blocks = Result<Vec<(Val, Expr)>, Box<(Val, Vec<String>)>>;

impl Scope<'_> {
    /// Its value, and what a plan would record of it if plans were complete.
    pub fn body(&self, block: &Block) -> (Val, Expr) {
        let is_top = ["resource", "data", "ephemeral"].contains(&&*block.kind) && block.labels.len() == 2;
        let is_own = |name: &str| !is_top || !META.contains(&name);
        let (mut values, mut written) = (Vec::new(), BTreeMap::new());
        for argument in block.body.arguments.iter().filter(|argument| is_own(&argument.name)) {
            let value = self.define("", argument);
            written.insert(argument.name.clone(), recorded(argument, &value));
            values.push((argument.name.as_str().into(), value));
        }
        let mut nested = BTreeMap::<&str, Blocks>::new();
        for inner in block.body.blocks.iter().filter(|inner| is_own(inner.name())) {
            let all = nested.entry(inner.name()).or_insert(Ok(Vec::new()));
            match (&mut *all, self.blocks(inner)) {
                (Ok(all), Ok(more)) => all.extend(more),
                (Ok(_), Err(pending)) => *all = Err(pending),
                (Err(_), _) => {}
            }
        }
        for (name, blocks) in nested {
            let (value, expr) = match blocks {
                Ok(blocks) if blocks.is_empty() => {
                    let overs = block
                        .body
                        .blocks
                        .iter()
                        .filter(|inner| inner.name() == name)
                        .filter_map(|inner| inner.body.argument("for_each"));
                    let Some((over, value)) =
                        overs.map(|over| (over, self.define("", over))).find(|(_, value)| is_switched(value))
                    else {
                        continue;
                    };
                    (value.with(Val::sequence(Order::Unsure, [])), Expr::Dynamic(over.node.references()))
                }
                Ok(blocks) => {
                    let (values, exprs): (Vec<Val>, _) = blocks.into_iter().unzip();
                    (Val::sequence(Order::Unsure, values), Expr::Blocks(exprs))
                }
                Err(pending) => (pending.0, Expr::Dynamic(pending.1)),
            };
            values.push((name.into(), value));
            written.insert(name.into(), expr);
        }
        let header = definition::through(&Val::bool(true), &"".into(), &block.place, 0).provenances;
        (Val::mapping(Keys::Object, values).with_provenances(header), Expr::Body(written))
    }

    fn blocks(&self, block: &Block) -> Blocks {
        let references =
            || block.body.all_arguments().iter().flat_map(|argument| argument.node.references()).collect();
        let made = self.run.deeper(|| {
            if block.kind == "dynamic" { self.expanded(block) } else { Ok(vec![self.body(block)]) }
        });
        match made.map_err(Stop::from).flatten() {
            Ok(blocks) => Ok(blocks),
            Err(Stop::Pending(pending)) => Err(Box::new((pending, references()))),
            Err(Stop::Fault(_)) => Err(Box::new((Val::gap(Gap::Error), references()))),
        }
    }

    fn expanded(&self, block: &Block) -> Outcome<Vec<(Val, Expr)>> {
        let (over, content) =
            block.body.argument("for_each").zip(block.body.blocks_of("content").next()).ok_or(Gap::Error)?;
        let iterator = match block.body.argument("iterator").map(|iterator| &iterator.node.term) {
            Some(Term::Name(name)) => name,
            _ => block.name(),
        };
        let content = Block { place: block.place.clone(), ..content.clone() };
        let one = |(key, value): (Val, Val)| {
            self.run.spend(1)?;
            Ok(self.binding(
                iterator,
                Val::mapping(Keys::Object, [("key".into(), key), ("value".into(), value)]),
                |scope| scope.body(&content),
            ))
        };
        self.define(&format!("{iterator}.value"), over).pairs()?.into_iter().map(one).collect()
    }
}

/// Whether a variable of the root module decides it. What is empty for that reason was switched off, and
/// what is empty by a module's default is as good as not written.
fn is_switched(value: &Val) -> bool {
    value.provenances.iter().any(|provenance| matches!(provenance.end, End::Input(_)))
}

fn recorded(argument: &Argument, value: &Val) -> Expr {
    match argument.node.constant() {
        Some(constant) => Expr::Constant(constant),
        None if value.is_null() && is_switched(value) => Expr::Dynamic(argument.node.references()),
        None if value.is_null() => Expr::Constant(value.to_value()),
        None => {
            let is_plain = value.is_settled() && value.all_marks() == 0;
            Expr::Computed(
                if is_plain { value.to_value() } else { Value::hidden() },
                argument.node.references(),
            )
        }
    }
}
