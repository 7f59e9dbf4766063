//! Terraform's functions. `tests/cases/console/answers.txt` holds what `terraform console` answers for each.

mod collections;
mod encoding;
mod files;
mod format;
mod maps;
mod network;
mod numeric;
mod patterns;
mod strings;
mod time;
mod yaml;

use std::sync::Arc;

use whyplan_base::{Gap, code, prose};
use whyplan_model::config::Tool;
use whyplan_model::config::syntax::Node;

use super::fault::{Outcome, Stop, unless};
use super::provenance::{End, Provenance};
use super::scope::Scope;
use super::val::{Data, Order, Val};
use super::{pending, types};

/// Their result is unknown in every plan.
const IMPURE: [&str; 3] = ["timestamp", "uuid", "bcrypt"];

/// The name, the least and the most arguments, what it needs of them, and the function.
type Function = (&'static str, usize, usize, Needs, fn(&[Val]) -> Outcome);

const ANY: usize = usize::MAX;

#[derive(Clone, Copy, PartialEq)]
enum Needs {
    /// All of each argument. The result is derived from all of them.
    All,
    /// Their keys or their lengths. Elements pass through, with their own provenances.
    Outline,
    /// It looks at unknowns and marks itself.
    Nothing,
}

const TABLES: [&[Function]; 10] = [
    collections::ALL,
    encoding::ALL,
    format::ALL,
    maps::ALL,
    network::ALL,
    numeric::ALL,
    patterns::ALL,
    strings::ALL,
    time::ALL,
    yaml::ALL,
];

impl Scope<'_> {
    pub fn call(&self, name: &str, nodes: &[Node], spreads: bool) -> Outcome {
        let name = name.strip_prefix("core::").unwrap_or(name);
        if name == "try" || name == "can" {
            return self.attempt(nodes, name == "can");
        }
        if let ("convert", [value, written]) = (name, nodes)
            && self.evaluator.config.tool != Some(Tool::OpenTofu)
        {
            return types::convert(&self.value(value)?, &self.type_written(written));
        }
        // A function that we lack may take what is no value, as `convert` takes a type.
        let argument = |node: &Node| match self.value(node) {
            Err(Stop::Fault(_)) if !is_built(name) => Ok(Val::gap(Gap::Function)),
            outcome => outcome,
        };
        let mut arguments: Vec<Val> = nodes.iter().map(argument).collect::<Outcome<_>>()?;
        if let Some(last) = arguments.pop_if(|_| spreads) {
            arguments.extend(last.items()?);
        }
        if let ("element", [list, _], [written, _]) = (name, &arguments[..], nodes)
            && matches!(list.data, Data::Sequence(Order::Set, _))
        {
            let edits = [(written.span.start, "tolist("), (written.span.end, ")")]
                .map(|(at, text)| (at..at, text.into()));
            return Err(Stop::corrected(
                prose!("A set has no positions, so {} cannot take one.", code(name)),
                edits.into(),
            ));
        }
        self.apply_function(name, &arguments)
    }

    #[inline(never)]
    fn apply_function(&self, name: &str, arguments: &[Val]) -> Outcome {
        let operands: Vec<&Val> = arguments.iter().collect();
        let leading_to =
            |name, val: Val| val.with_provenances(Arc::new([Provenance::to(End::Function(name))]));
        if let Some(name) = IMPURE.into_iter().find(|impure| *impure == name) {
            return Ok(leading_to(name, Data::Unknown.into()).marked(pending::marks(&operands)));
        }
        if name == "plantimestamp" {
            let time = self.evaluator.lookup.plan.timestamp.as_deref();
            return Ok(leading_to("plantimestamp", time.map_or(Val::gap(Gap::Surroundings), Val::string)));
        }
        let known = named(name);
        let (needs, range) =
            known.map_or((Needs::All, 0..=ANY), |&(_, least, limit, needs, _)| (needs, least..=limit));
        if !range.contains(&arguments.len()) {
            return Err(prose!("{} does not take this number of arguments.", code(name)).into());
        }
        // These only choose, and would make a loop over a large collection quadratic.
        let is_cheap = ["element", "lookup", "length"].contains(&name);
        self.run.spend(if is_cheap { 1 } else { arguments.iter().map(Val::size).sum() })?;
        match needs {
            // We cannot tell what a function that we lack does with a nested unknown.
            Needs::All if known.is_some() || files::has(name) => unless(pending::deep(&operands))?,
            Needs::All | Needs::Outline => unless(pending::shallow(&operands))?,
            Needs::Nothing => {}
        }
        let result =
            known.map_or_else(|| self.read_file(name, arguments), |(.., function)| function(arguments));
        let result = match result {
            Err(Stop::Pending(val)) if !val.is_unknown() => {
                return Ok(pending::unevaluated(val.first_gap().unwrap_or(Gap::Error), &operands));
            }
            other => other?,
        };
        self.run.spend(if is_cheap { 0 } else { result.size() })?;
        Ok(match needs {
            Needs::All => pending::derived(&self.evaluator.lookup.screened("", &result), &operands),
            Needs::Outline => {
                result.marked(arguments.iter().fold(0, |marks, argument| marks | argument.marks))
            }
            Needs::Nothing => result,
        })
    }

    /// Success must be wholly known, and what we could not evaluate is not taken for an error.
    fn attempt(&self, nodes: &[Node], is_test: bool) -> Outcome {
        match nodes.iter().find_map(|node| self.evaluate(node).ok()) {
            Some(value) if value.has_unknown() || value.is_pending() => {
                Ok(pending::deep(&[&value]).unwrap_or(value))
            }
            Some(value) => Ok(if is_test { Val::bool(true).marked(value.all_marks()) } else { value }),
            None if is_test => Ok(Val::bool(false)),
            None => Err(prose!("Every expression in {} fails.", code("try")).into()),
        }
    }
}

fn named(name: &str) -> Option<&'static Function> {
    TABLES.into_iter().flatten().find(|(known, ..)| *known == name)
}

fn is_built(name: &str) -> bool {
    named(name).is_some() || files::has(name) || IMPURE.contains(&name) || name.starts_with("template")
}

fn fail<T>(why: &str) -> Outcome<T> {
    Err(prose!("{why}").into())
}

fn string(text: impl AsRef<str>) -> Outcome {
    Ok(Val::string(text.as_ref()))
}

fn strings<'a>(texts: impl Iterator<Item = &'a str>) -> Val {
    Val::sequence(Order::List, texts.map(Val::string))
}

/// Stops a function whose result would have more parts or bytes than a value may.
fn within_reason(size: usize) -> Outcome<()> {
    const MAX_SIZE: usize = 4 << 20;
    if size > MAX_SIZE { Err(Gap::TooLarge.into()) } else { Ok(()) }
}
