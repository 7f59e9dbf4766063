//! What `moved`, `removed` and `import` blocks say about the objects of a state.

use std::collections::HashSet;

use crate::config::Configuration;
use crate::config::syntax::{Access, Block, Term};
use crate::eval::Evaluator;
use crate::plan::{Address, Instance, Mode, Plan, Segment, segments};
use crate::value::{Kind, show};

/// The two addresses of a block, as seen from the module that holds it.
struct Move {
    /// Such as `module.a.module.b.`.
    module: String,
    from: String,
    to: String,
}

/// The instances of the state, each at the address that the configuration has for it.
pub(super) fn moved(state: &Plan) -> Vec<Instance> {
    let mut instances = state.instances.clone();
    let Some(config) = &state.sources else { return instances };
    let parse = |(module, block): (String, &Block)| {
        Some(Move { module, from: address_in(block, "from")?, to: address_in(block, "to")? })
    };
    let moves: Vec<Move> = blocks(config, "moved").filter_map(parse).collect();
    let taken: HashSet<&str> = state
        .instances
        .iter()
        .filter(|instance| instance.deposed.is_none())
        .map(|instance| instance.address.as_str())
        .collect();
    for instance in instances.iter_mut().filter(|instance| !instance.is_output()) {
        let next = |address: &String| moves.iter().find_map(|one| one.apply(address));
        let last =
            std::iter::successors(Some(instance.address.to_string()), next).take(moves.len() + 1).last();
        let address = implied(config, Address::parse(last.unwrap_or_default()));
        if !taken.contains(address.as_str()) {
            let old = std::mem::replace(&mut instance.address, address);
            // Up to 0.11, the one instance of a `count` has no index, and that is no move.
            let is_reported = !instance.is_flat
                && old.mode() == Mode::Managed
                && instance.refreshed.is_some()
                && old.as_str() != instance.address.as_str();
            instance.previous_address = is_reported.then_some(old);
        }
    }
    instances
}

/// A resource that gains or loses `count` keeps its first instance.
fn implied(config: &Configuration, address: Address) -> Address {
    let calls = segments(address.module()).into_iter().skip(1).step_by(2).map(|call| call.name);
    let block = config.module(calls).and_then(|module| module.declared.resources.get(address.local()));
    match (address.key(), block.map(|block| block.repetition().map(|argument| &*argument.name))) {
        ("", Some(Some("count"))) => Address::parse(format!("{address}[0]")),
        ("[0]", Some(None)) => Address::parse(address.resource().into()),
        _ => address,
    }
}

impl Move {
    fn apply(&self, address: &str) -> Option<String> {
        let (outer, local) = inside(address, &self.module)?;
        let rest = local.strip_prefix(&self.from)?;
        // With a key on either side it is about one instance, and otherwise about all.
        let is_whole = !self.from.ends_with(']') && !self.to.ends_with(']');
        (rest.is_empty() || rest.starts_with('.') || (is_whole && rest.starts_with('[')))
            .then(|| format!("{outer}{}{rest}", self.to))
    }
}

/// `address` split after its instance of `module`.
fn inside<'a>(address: &'a str, module: &str) -> Option<(&'a str, &'a str)> {
    let (ours, wanted) = (segments(address), module.split_terminator('.'));
    let length = |(name, segment): (&str, &Segment)| {
        (name == segment.name).then_some(name.len() + segment.keys.len() + 1)
    };
    let end: usize =
        wanted.clone().zip(&ours).map(length).sum::<Option<_>>().filter(|_| ours.len() > wanted.count())?;
    Some(address.split_at(end))
}

fn blocks<'a>(config: &'a Configuration, kind: &'a str) -> impl Iterator<Item = (String, &'a Block)> {
    config.modules().into_iter().flat_map(move |(path, module)| {
        module
            .declared
            .statements
            .iter()
            .filter(move |block| block.kind == kind)
            .map(move |block| (path.clone(), block))
    })
}

/// Up to its first computed key.
fn address_in(block: &Block, argument: &str) -> Option<String> {
    let node = &block.body.argument(argument)?.node;
    let Term::Traversal(base, ops) = &node.term else { return node.as_str().map(String::from) };
    let Term::Name(root) = &base.term else { return None };
    let steps = ops.iter().map_while(|op| match &op.kind {
        Access::Attribute(name) => Some(format!(".{name}")),
        Access::Index(key) => match key.constant()?.kind {
            Kind::String(key) => Some(format!("[{}]", show::hcl_string(&key))),
            Kind::Number(index) => Some(format!("[{}]", index.text())),
            _ => None,
        },
        _ => None,
    });
    Some([root.clone()].into_iter().chain(steps).collect())
}

pub(super) fn covers(outer: &str, address: &str) -> bool {
    address.strip_prefix(outer).is_some_and(|rest| rest.is_empty() || rest.starts_with(['.', '[']))
}

pub(super) fn is_imported(evaluator: &Evaluator, address: &Address) -> bool {
    let imports = evaluator.config.root.declared.statements.iter().filter(|block| block.kind == "import");
    imports.filter_map(|block| address_in(block, "to")).any(|to| covers(&to, address.as_str()))
}

/// The blocks and calls whose objects leave the state without being destroyed.
pub(super) fn forgotten(config: &Configuration) -> Vec<String> {
    let is_kept = |block: &Block| {
        block.body.blocks_of("lifecycle").any(|lifecycle| lifecycle.body.is_set_to("destroy", false))
    };
    let removed = blocks(config, "removed").filter(|(_, block)| is_kept(block));
    removed.filter_map(|(module, block)| Some(module + &address_in(block, "from")?)).collect()
}
