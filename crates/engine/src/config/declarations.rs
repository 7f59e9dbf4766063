//! What the files of one folder declare, with override files merged in.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::syntax::{Argument, Block, Body, Node};
use super::{File, native};
use crate::arrange::Arrange;

#[derive(Default)]
pub(crate) struct Declarations {
    /// By `type.name`, `data.type.name` or `ephemeral.type.name`.
    pub resources: BTreeMap<String, Block>,
    pub calls: BTreeMap<String, Block>,
    pub variables: BTreeMap<String, Block>,
    pub outputs: BTreeMap<String, Block>,
    pub locals: BTreeMap<String, Argument>,
    pub providers: Vec<Block>,
    /// The `moved`, `removed` and `import` blocks.
    pub statements: Vec<Block>,
    /// Whether a file does not parse, so that more may be declared.
    pub is_partial: bool,
}

impl Declarations {
    /// `files` are those of one folder, by name.
    pub fn new(files: &[&File]) -> Self {
        let is_hidden = |file: &File| {
            let tofu = file.name().strip_suffix(".tf").map(|stem| format!("{stem}.tofu"));
            let tofu = tofu.or(file.name().strip_suffix(".tf.json").map(|stem| format!("{stem}.tofu.json")));
            tofu.is_some_and(|tofu| files.binary_search_by(|other| other.name().cmp(&tofu)).is_ok())
        };
        let mut used: Vec<&File> = files.iter().copied().filter(|file| !is_hidden(file)).collect();
        used.arrange_by_key(|file| is_override(file.name()));
        let mut all = Self { is_partial: used.iter().any(|file| file.body.is_err()), ..Self::default() };
        used.iter()
            .flat_map(|file| &file.body)
            .flat_map(|body| &body.blocks)
            .for_each(|block| all.add(block));
        all
    }

    fn add(&mut self, block: &Block) {
        let name = block.labels.join(".");
        let (blocks, name) = match &*block.kind {
            "resource" => (&mut self.resources, name),
            kind @ ("data" | "ephemeral") => (&mut self.resources, format!("{kind}.{name}")),
            "module" => (&mut self.calls, name),
            "variable" => (&mut self.variables, name),
            "output" => (&mut self.outputs, name),
            "provider" => return self.providers.push(block.clone()),
            "moved" | "removed" | "import" => return self.statements.push(block.clone()),
            "check" => return block.body.blocks_of("data").for_each(|data| self.add(data)),
            "locals" => {
                return self
                    .locals
                    .extend(block.body.arguments.iter().map(|local| (local.name.clone(), local.clone())));
            }
            _ => return,
        };
        match blocks.get_mut(&name).filter(|_| is_override(&block.place.source.name)) {
            Some(base) => base.body = Arc::new(overridden(&base.body, &block.body)),
            None => drop(blocks.insert(name, block.clone())),
        }
    }

    /// Each block that has arguments to evaluate, with the name that it goes by.
    pub fn blocks(&self) -> impl Iterator<Item = (String, &Block)> {
        let groups = [("", &self.resources), ("module.", &self.calls), ("output.", &self.outputs)];
        groups.into_iter().flat_map(|(lead, blocks)| {
            blocks.iter().map(move |(name, block)| (format!("{lead}{name}"), block))
        })
    }
}

fn is_override(name: &str) -> bool {
    let stem = super::paths::split(name).1.split('.').next().unwrap_or_default();
    stem == "override" || stem.ends_with("_override")
}

/// An override replaces the arguments and the types of block that it has. `lifecycle` is merged in the same way.
fn overridden(base: &Body, over: &Body) -> Body {
    let is_kept =
        |name: &str| over.argument(name).is_none() && !over.blocks.iter().any(|block| block.name() == name);
    let mut body = base.clone();
    body.arguments.retain(|argument| is_kept(&argument.name));
    body.blocks.retain(|block| is_kept(block.name()));
    body.arguments.extend(over.arguments.iter().cloned());
    body.blocks.extend(over.blocks.iter().map(|block| match base.blocks_of("lifecycle").next() {
        Some(old) if block.kind == "lifecycle" => {
            Block { body: Arc::new(overridden(&old.body, &block.body)), ..block.clone() }
        }
        _ => block.clone(),
    }));
    body
}

impl Block {
    /// Its type, or the type of the blocks that it makes if it is dynamic.
    pub fn name(&self) -> &str {
        self.labels.first().filter(|_| self.kind == "dynamic").unwrap_or(&self.kind)
    }

    pub fn repetition(&self) -> Option<&Argument> {
        self.body.argument("count").or(self.body.argument("for_each"))
    }

    pub fn lifecycle(&self, name: &str) -> Option<&Argument> {
        self.body.blocks_of("lifecycle").find_map(|block| block.body.argument(name))
    }

    /// Whether its `lifecycle` sets a flag to true.
    pub fn has_lifecycle(&self, flag: &str) -> bool {
        self.body.blocks_of("lifecycle").any(|block| block.body.is_set_to(flag, true))
    }

    pub fn depends_on(&self) -> Vec<String> {
        self.body
            .argument("depends_on")
            .iter()
            .flat_map(|list| list.listed())
            .flat_map(|node| node.references())
            .collect()
    }
}

impl Argument {
    /// The elements of a list of references. Up to 0.11 each was a string.
    pub fn listed(&self) -> Vec<Node> {
        let bare = |node: &Node| {
            node.as_str().and_then(|text| native::expression(text, Some(node.span.clone())).ok())
        };
        self.node.children().into_iter().map(|node| bare(node).unwrap_or_else(|| node.clone())).collect()
    }
}
