//! The addresses in `moved`, `removed` and `import` blocks, and the objects that they select.

use whyplan_model::config::Configuration;
use whyplan_model::config::syntax::{Access, Block, Term};
use whyplan_model::plan::{Segment, segments};
use whyplan_model::value::{Kind, show};

/// An address as seen from the root module.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct Endpoint {
    /// Each name with its key, such as `[0]` or nothing. `None` stands for any key.
    steps: Vec<(String, Option<String>)>,
    /// How many of the steps lead to the module that holds the block.
    pub depth: usize,
}

impl Endpoint {
    /// One instance of a resource or of a module.
    pub fn exact(address: &str) -> Self {
        let steps = segments(address).into_iter().map(|one| (one.name.into(), Some(one.keys.into())));
        Self { steps: steps.collect(), depth: 0 }
    }

    /// An argument of a block in `module`, which is such as `module.a.`. A key that is computed may be any.
    pub fn written(module: &str, block: &Block, argument: &str) -> Option<Self> {
        let node = block.body.argument(argument)?.bare();
        let Term::Traversal(base, ops) = &node.term else { return None };
        let Term::Name(root) = &base.term else { return None };
        let mut steps: Vec<_> = module.split_terminator('.').map(|name| (name.to_owned(), None)).collect();
        let depth = steps.len();
        steps.push((root.clone(), Some(String::new())));
        for op in ops {
            match &op.kind {
                Access::Attribute(name) => steps.push((name.clone(), Some(String::new()))),
                Access::Index(key) | Access::Dotted(key) => {
                    steps.last_mut()?.1 = match key.constant().map(|key| key.kind) {
                        Some(Kind::String(key)) => Some(format!("[{}]", show::hcl_string(&key))),
                        Some(Kind::Number(index)) => Some(format!("[{}]", index.text())),
                        _ => None,
                    };
                }
                Access::Splat | Access::LegacySplat => return None,
            }
        }
        (steps.len() >= depth + 2).then_some(Self { steps, depth })
    }

    /// With any key at its last `count` steps.
    pub fn with_any_keys(mut self, count: usize) -> Self {
        self.steps.iter_mut().rev().take(count).for_each(|(_, key)| *key = None);
        self
    }

    pub fn len(&self) -> usize {
        self.steps.len()
    }

    pub fn has_key(&self) -> bool {
        self.steps.last().is_some_and(|(_, key)| key.as_ref().is_some_and(|key| !key.is_empty()))
    }

    /// Whether it stands for all the instances of a resource or of a call.
    pub fn is_whole(&self) -> bool {
        self.steps.last().is_some_and(|(_, key)| key.is_none())
    }

    pub fn is_module(&self) -> bool {
        self.module_len() == self.len()
    }

    /// How many of its steps name a module.
    pub fn module_len(&self) -> usize {
        2 * self.steps.chunks_exact(2).take_while(|pair| pair[0].0 == "module").count()
    }

    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.steps.iter().map(|(name, _)| &**name)
    }

    /// Whether the address is this, or is inside it.
    pub fn selects(&self, address: &[Segment]) -> bool {
        let fits = |((name, key), segment): (&(String, Option<String>), &Segment)| {
            name == segment.name && key.as_ref().is_none_or(|key| key == segment.keys)
        };
        address.len() >= self.len() && self.steps.iter().zip(address).all(fits)
    }

    /// Whether one object could be selected by both.
    pub fn overlaps(&self, other: &Self) -> bool {
        self.steps.iter().zip(&other.steps).all(|((name, key), (other_name, other_key))| {
            name == other_name && (key.is_none() || other_key.is_none() || key == other_key)
        })
    }

    /// Whether it is a part of `outer`, and not all of it.
    pub fn is_inside(&self, outer: &Self) -> bool {
        let is_one_of = self.len() == outer.len() && outer.is_whole() && !self.is_whole();
        (self.len() > outer.len() || is_one_of) && self.overlaps(outer)
    }

    /// An address that `from` selects, once it has moved here.
    pub fn moved(&self, from: &Self, address: &[Segment]) -> String {
        let step = |(at, (name, key)): (usize, &(String, Option<String>))| {
            let old = &address[if at < self.depth { at } else { from.len() - 1 }];
            format!("{name}{}", key.as_deref().unwrap_or(old.keys))
        };
        let rest = address[from.len()..].iter().map(|segment| format!("{}{}", segment.name, segment.keys));
        Vec::from_iter(self.steps.iter().enumerate().map(step).chain(rest)).join(".")
    }

    /// The block of the resource or call, if what is loaded declares it.
    pub fn block<'a>(&self, config: &'a Configuration) -> Option<&'a Block> {
        let names: Vec<&str> = self.names().collect();
        let (outer, local) = names.split_at(self.module_len().min(names.len().saturating_sub(2)));
        let declared = &config.module(outer.iter().copied().skip(1).step_by(2))?.declared;
        match local {
            ["module", call] => declared.calls.get(*call),
            _ => declared.resources.get(&local.join(".")),
        }
    }
}

/// The `moved`, `removed` or `import` blocks, each with the path of its module.
pub(super) fn statements<'a>(config: &'a Configuration, kind: &str) -> Vec<(String, &'a Block)> {
    let mut found = Vec::new();
    for (path, module) in config.modules() {
        let blocks = module.declared.statements.iter().filter(|block| block.kind == kind);
        found.extend(blocks.map(|block| (path.clone(), block)));
    }
    found
}
