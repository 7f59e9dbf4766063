//! What depends on what, over all the modules of a configuration. As in Terraform's own graph, a block is one
//! vertex however many instances it has.

use std::collections::{HashMap, HashSet};

use super::syntax::{Argument, Block};
use super::{Configuration, Module};
use crate::plan::segments;

pub struct Graph {
    vertices: Vec<Vertex>,
    ids: HashMap<(String, Part, String), usize>,
    /// Each vertex after those that it needs.
    order: Vec<usize>,
    /// A vertex of each cycle. There the order is arbitrary.
    cycles: Vec<usize>,
}

pub struct Vertex {
    /// Such as `module.a.module.b.`, and empty for the root.
    pub module: String,
    pub part: Part,
    /// Its label. That of a resource is `type.name`, `data.type.name` or `ephemeral.type.name`.
    pub name: String,
    needs: Vec<usize>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Part {
    Resource,
    Local,
    Variable,
    Output,
    /// Where a call gets its instances. All that is in its module comes after.
    CallStart,
    /// It comes after all that is in the call's module.
    CallEnd,
}

impl Vertex {
    /// Such as `module.a.local.b`.
    pub fn address(&self) -> String {
        let lead = match self.part {
            Part::Resource => "",
            Part::Local => "local.",
            Part::Variable => "var.",
            Part::Output => "output.",
            Part::CallStart | Part::CallEnd => "module.",
        };
        format!("{}{lead}{}", self.module, self.name)
    }
}

impl Graph {
    pub fn new(config: &Configuration) -> Self {
        let mut graph =
            Self { vertices: Vec::new(), ids: HashMap::new(), order: Vec::new(), cycles: Vec::new() };
        let modules = config.modules();
        modules.iter().for_each(|(path, module)| graph.declare(path, module));
        for (path, module) in &modules {
            graph.connect(path, module);
        }
        graph.sort();
        graph
    }

    pub fn in_order(&self) -> impl Iterator<Item = &Vertex> {
        self.order.iter().map(|id| &self.vertices[*id])
    }

    pub fn cycles(&self) -> impl Iterator<Item = &Vertex> {
        self.cycles.iter().map(|id| &self.vertices[*id])
    }

    pub fn find(&self, module: &str, part: Part, name: &str) -> Option<&Vertex> {
        self.id(module, part, name).map(|id| &self.vertices[id])
    }

    /// What a reference that is written in `module` leads to.
    pub fn referred(&self, module: &str, reference: &str) -> Option<&Vertex> {
        self.resolve(module, reference).map(|id| &self.vertices[id])
    }

    /// All that they need, however indirectly.
    pub fn ancestors<'a>(&self, of: impl IntoIterator<Item = &'a Vertex>) -> Vec<&Vertex> {
        let mut pending: Vec<usize> = of.into_iter().flat_map(|vertex| vertex.needs.clone()).collect();
        let (mut seen, mut found) = (HashSet::new(), Vec::new());
        while let Some(id) = pending.pop() {
            if seen.insert(id) {
                found.push(&self.vertices[id]);
                pending.extend(&self.vertices[id].needs);
            }
        }
        found
    }

    fn id(&self, module: &str, part: Part, name: &str) -> Option<usize> {
        self.ids.get(&(module.into(), part, name.into())).copied()
    }

    fn resolve(&self, module: &str, reference: &str) -> Option<usize> {
        let names: Vec<&str> = segments(reference).iter().map(|segment| segment.name).collect();
        match names[..] {
            ["local", name, ..] => self.id(module, Part::Local, name),
            ["var", name, ..] => self.id(module, Part::Variable, name),
            ["module", call, ref rest @ ..] => rest
                .first()
                .and_then(|output| self.id(&format!("{module}module.{call}."), Part::Output, output))
                .or_else(|| self.id(module, Part::CallEnd, call)),
            ["data" | "ephemeral", _, _, ..] => self.id(module, Part::Resource, &names[..3].join(".")),
            [_, _, ..] => self.id(module, Part::Resource, &names[..2].join(".")),
            _ => None,
        }
    }

    fn declare(&mut self, path: &str, module: &Module) {
        for (part, name) in parts(module) {
            self.ids.insert((path.into(), part, name.clone()), self.vertices.len());
            self.vertices.push(Vertex { module: path.into(), part, name: name.clone(), needs: Vec::new() });
        }
    }

    fn connect(&mut self, path: &str, module: &Module) {
        let declared = &module.declared;
        for (name, local) in &declared.locals {
            self.refer((path, Part::Local, name), path, local.node.references());
        }
        for (part, blocks) in [(Part::Resource, &declared.resources), (Part::Output, &declared.outputs)] {
            blocks.iter().for_each(|(name, block)| self.refer((path, part, name), path, block.references()));
        }
        for (name, call) in &declared.calls {
            let inner = format!("{path}module.{name}.");
            let repeats = call.repetition().or(call.lifecycle("enabled"));
            let references = repeats.iter().flat_map(|argument| argument.node.references());
            self.refer((path, Part::CallStart, name), path, references.chain(call.depends_on()).collect());
            for argument in &call.body.arguments {
                self.refer((&inner, Part::Variable, &argument.name), path, argument.node.references());
            }
            let ends = self.id(path, Part::CallStart, name).zip(self.id(path, Part::CallEnd, name));
            let Some((start, end)) = ends else { continue };
            self.vertices[end].needs.push(start);
            for (part, name) in module.children.get(name).into_iter().flat_map(|child| parts(child)) {
                let Some(id) = self.id(&inner, part, name) else { continue };
                self.vertices[id].needs.push(start);
                self.vertices[end].needs.push(id);
            }
        }
    }

    /// The references are written in `scope`.
    fn refer(&mut self, (module, part, name): (&str, Part, &str), scope: &str, references: Vec<String>) {
        let Some(id) = self.id(module, part, name) else { return };
        let needs = references.iter().filter_map(|reference| self.resolve(scope, reference));
        // A provisioner may name its own resource.
        let needs: Vec<usize> = needs.filter(|other| *other != id).collect();
        self.vertices[id].needs.extend(needs);
    }

    fn sort(&mut self) {
        let (mut entered, mut left) = (vec![false; self.vertices.len()], vec![false; self.vertices.len()]);
        let mut pending: Vec<(usize, bool)> = (0..self.vertices.len()).rev().map(|id| (id, false)).collect();
        while let Some((id, is_ready)) = pending.pop() {
            if is_ready {
                left[id] = true;
                self.order.push(id);
            } else if !std::mem::replace(&mut entered[id], true) {
                pending.push((id, true));
                pending.extend(self.vertices[id].needs.iter().map(|need| (*need, false)));
            } else if !left[id] {
                self.cycles.push(id);
            }
        }
    }
}

fn parts(module: &Module) -> impl Iterator<Item = (Part, &String)> {
    let declared = &module.declared;
    let blocks = [
        (Part::Variable, &declared.variables),
        (Part::Resource, &declared.resources),
        (Part::CallStart, &declared.calls),
        (Part::CallEnd, &declared.calls),
        (Part::Output, &declared.outputs),
    ];
    let blocks = blocks.into_iter().flat_map(|(part, blocks)| blocks.keys().map(move |name| (part, name)));
    blocks.chain(declared.locals.keys().map(|name| (Part::Local, name)))
}

impl Block {
    /// What its expressions and its `depends_on` refer to.
    pub fn references(&self) -> Vec<String> {
        let is_expression = |argument: &&Argument| argument.name != "ignore_changes";
        let arguments = self.body.all_arguments().into_iter().filter(is_expression);
        arguments.flat_map(|argument| argument.node.references()).chain(self.depends_on()).collect()
    }
}

/// `local.a`, `module.a`, `type.a` or `data.type.a`, for a reference to a part of one.
pub fn target(reference: &str) -> String {
    let names = segments(reference).into_iter().map(|segment| segment.name);
    names.take(if reference.starts_with("data.") { 3 } else { 2 }).collect::<Vec<_>>().join(".")
}
