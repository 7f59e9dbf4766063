//! Follows references through module variables and outputs, to resources.
//!
//! A plan pools the references of a whole expression and stops each at its first computed index. A
//! target that is reached through such a blur is not `exact`: it may feed another part of the value.

use std::collections::HashSet;

use whyplan_base::{Certainty, Gap};
use whyplan_model::plan::config::{Block, Module};
use whyplan_model::plan::{Segment, caller_of, segments};
use whyplan_model::value::{Path, Step, Value, json};

use super::{Basis, Source, Upstream};
use crate::Subject;

/// Bounds the walk through modules with very many instances and outputs.
const MAX_STEPS: usize = 4000;

#[derive(Default)]
pub struct Trace {
    pub(super) targets: Vec<Target>,
    /// References that the plan does not let us follow, which are mostly locals.
    pub dead_ends: Vec<String>,
    pub root_variables: Vec<String>,
    /// Whether it comes from the evaluated sources, and not from the references that the plan records.
    pub is_evaluated: bool,
    /// Why a part of the value could not be evaluated.
    pub gap: Option<Gap>,
    /// Those whose result is new on each run, each with whether it surely counts, and the names on the way.
    pub functions: Vec<(&'static str, bool, Vec<String>)>,
}

impl Trace {
    /// Whether the value may have sources that are not among the targets.
    pub fn is_open(&self) -> bool {
        !self.dead_ends.is_empty() || self.gap.is_some()
    }

    /// Whether the configuration is known to hold no unknown there.
    pub fn is_all_known(&self) -> bool {
        self.is_evaluated && !self.is_open() && self.targets.is_empty() && self.functions.is_empty()
    }
}

pub(super) struct Target {
    /// The resource in its module instance, without a key of its own.
    pub resource: String,
    /// Empty when the reference does not choose an instance.
    pub key: String,
    pub attribute: Path,
    pub via: Vec<String>,
    pub exact: bool,
}

impl Target {
    /// The instance as a source that this reference leads to. Only an exact one can prove it.
    pub fn source(&self, id: usize, attribute: &Path, certainty: Certainty) -> Source {
        let (basis, surest) = if self.exact {
            (Basis::Reference, Certainty::Proven)
        } else {
            (Basis::Route, Certainty::Likely)
        };
        Source {
            attribute: attribute.clone(),
            via: self.via.clone(),
            ..Source::new(id, basis, certainty.max(surest))
        }
    }
}

/// A reference, and the place where it is written.
#[derive(Clone)]
struct Lead<'a> {
    reference: String,
    module: &'a str,
    /// The block that `each` belongs to.
    block: &'a Block,
    via: Vec<String>,
    exact: bool,
}

impl<'a> Upstream<'a> {
    pub(crate) fn trace(&self, subject: Subject<'a>, references: &[String]) -> Trace {
        let mut trace = Trace::default();
        let (Some(root), Some(block)) = (&self.context.plan.config, subject.block) else { return trace };
        let start = Lead {
            reference: String::new(),
            module: subject.instance.address.module(),
            block,
            via: Vec::new(),
            exact: true,
        };
        let mut leads: Vec<Lead> = start.branch(references.iter().cloned()).rev().collect();
        let mut seen = HashSet::new();
        while let Some(lead) = leads.pop() {
            if seen.len() > MAX_STEPS {
                trace.dead_ends.push(lead.reference);
                break;
            }
            if seen.insert((lead.module, lead.reference.clone())) {
                leads.extend(self.follow(root, &lead, &mut trace).into_iter().rev());
            }
        }
        trace
    }

    fn follow(&self, root: &'a Module, lead: &Lead<'a>, trace: &mut Trace) -> Vec<Lead<'a>> {
        let parts = segments(&lead.reference);
        match (parts[0].name, &parts[1..]) {
            ("var", [name, ..]) if lead.module.is_empty() => {
                trace.root_variables.push(format!("var.{}", name.name))
            }
            ("var", [name, rest @ ..]) => {
                return self
                    .through_variable(root, lead, name.name, rest.is_empty() && name.keys.is_empty())
                    .unwrap_or_default();
            }
            ("each", [part, ..]) if part.name == "value" => {
                return Lead { exact: false, ..lead.clone() }
                    .branch(lead.block.for_each.iter().cloned())
                    .collect();
            }
            ("module", [call, rest @ ..]) => return self.through_outputs(root, lead, call, rest),
            ("local", _) => trace.dead_ends.push(lead.reference.clone()),
            ("each" | "count" | "path" | "terraform" | "tofu" | "self", _) => {}
            ("data" | "ephemeral", [_, _, ..]) => trace.targets.push(target(lead, parts.split_at(3))),
            (_, [_, ..]) => trace.targets.push(target(lead, parts.split_at(2))),
            _ => {}
        }
        Vec::new()
    }

    fn through_variable(
        &self,
        root: &'a Module,
        lead: &Lead<'a>,
        variable: &str,
        is_whole: bool,
    ) -> Option<Vec<Lead<'a>>> {
        let (module, block) = caller(root, lead.module)?;
        let via = [&lead.via[..], &[format!("var.{variable}")]].concat();
        let there = Lead { reference: String::new(), module, block, via, exact: lead.exact && is_whole };
        Some(there.branch(block.body().argument(variable)?.references().into_iter()).collect())
    }

    fn through_outputs(
        &self,
        root: &'a Module,
        lead: &Lead<'a>,
        call: &Segment,
        rest: &[Segment],
    ) -> Vec<Lead<'a>> {
        let name = format!("{}module.{}", lead.module, call.name);
        let instances = self.module_instances.get(&*name).into_iter().flatten();
        let chosen: Vec<&str> =
            instances.copied().filter(|path| path[name.len()..].starts_with(call.keys)).collect();
        let is_whole = chosen.len() == 1 && matches!(rest, [output] if output.keys.is_empty());
        let mut leads = Vec::new();
        for module in chosen {
            let outputs = root.descend(module).into_iter().flat_map(|child| &child.outputs);
            for (output, block) in
                outputs.filter(|(output, _)| rest.first().is_none_or(|asked| asked.name == *output))
            {
                let via = [&lead.via[..], &[format!("{}{output}", &module[lead.module.len()..])]].concat();
                let there =
                    Lead { reference: String::new(), module, block, via, exact: lead.exact && is_whole };
                leads.extend(there.branch(block.body().references().into_iter()));
            }
        }
        leads
    }
}

/// The module instance that calls `module`, and the call.
fn caller<'a>(root: &'a Module, module: &'a str) -> Option<(&'a str, &'a Block)> {
    let (parent, call) = caller_of(module)?;
    Some((parent, &root.descend(parent)?.calls.get(call)?.0))
}

impl<'a> Lead<'a> {
    fn branch<I: DoubleEndedIterator<Item = String>>(
        &self,
        references: I,
    ) -> impl DoubleEndedIterator<Item = Lead<'a>> {
        references.map(|reference| Lead { reference, ..self.clone() })
    }
}

fn target(lead: &Lead, (resource, attribute): (&[Segment], &[Segment])) -> Target {
    let names: Vec<&str> = resource.iter().map(|part| part.name).collect();
    let steps = attribute.iter().flat_map(|part| [Some(Step::Key(part.name.into())), key_step(part.keys)]);
    Target {
        resource: format!("{}{}", lead.module, names.join(".")),
        key: resource.last().map_or("", |part| part.keys).to_owned(),
        attribute: steps.flatten().collect(),
        via: lead.via.clone(),
        exact: lead.exact,
    }
}

/// `[0]` and `["a"]` happen to be JSON.
fn key_step(keys: &str) -> Option<Step> {
    let parsed = json::parse(keys)?;
    let key: &Value = parsed.elements().first()?;
    key.as_str().map(|key| Step::Key(key.into())).or_else(|| key.scalar_text()?.parse().ok().map(Step::Index))
}
