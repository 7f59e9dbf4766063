//! Gives the objects of a state the addresses that the configuration has for them.
//!
//! A move is written in a `moved` block, or is implied where a block gains or loses `count`. Each is made once,
//! after those that it follows from, and not at all if its destination is taken.

use std::collections::{BTreeSet, HashMap, HashSet};

use whyplan_base::{code, prose};
use whyplan_model::config::syntax::Block;
use whyplan_model::config::{Configuration, Place, Tool};
use whyplan_model::plan::{Address, Instance, Mode, Segment, segments};

use super::endpoint::{Endpoint, statements};
use super::shortfalls::Shortfalls;

pub(super) struct Move {
    from: Endpoint,
    to: Endpoint,
    /// `None` when it is implied.
    place: Option<Place>,
}

/// In the order in which they are made.
pub(super) fn find(config: &Configuration, instances: &[Instance], shortfalls: &mut Shortfalls) -> Vec<Move> {
    let mut moves = Vec::new();
    for (module, block) in statements(config, "moved") {
        match Move::written(&module, block) {
            Some(one) => moves.push(one),
            None => shortfalls
                .refuse(&block.place, prose!("It needs two addresses of resources, or two of modules.")),
        }
    }
    check_ambiguity(&moves, shortfalls);
    let implied = implied(config, instances, &moves, shortfalls);
    moves.extend(implied);
    in_order(moves, shortfalls)
}

pub(super) fn apply(moves: &[Move], instances: &[Instance]) -> Vec<Instance> {
    let mut addresses: Vec<String> = instances.iter().map(|instance| instance.address.to_string()).collect();
    for one in moves {
        let name = one.from.names().last().unwrap_or_default();
        let destination = |(at, address): (usize, &String)| {
            let steps = if address.contains(name) && !instances[at].is_output() {
                segments(address)
            } else {
                Vec::new()
            };
            one.from.selects(&steps).then(|| (at, one.to.moved(&one.from, &steps)))
        };
        let destinations: Vec<(usize, String)> =
            addresses.iter().enumerate().filter_map(destination).collect();
        let name = one.to.names().last().unwrap_or_default();
        let near = addresses.iter().filter(|address| !destinations.is_empty() && address.contains(name));
        let taken: HashSet<String> = near.map(|address| one.unit(address)).collect();
        for (at, address) in
            destinations.into_iter().filter(|(_, address)| !taken.contains(&one.unit(address)))
        {
            addresses[at] = address;
        }
    }
    let moved = |(instance, address): (&Instance, String)| {
        if address == instance.address.as_str() {
            return instance.clone();
        }
        // Up to 0.11, the one instance of a `count` has no index, and that is no move.
        let is_reported =
            !instance.is_flat && instance.address.mode() == Mode::Managed && instance.refreshed.is_some();
        let previous_address = is_reported.then(|| instance.address.clone());
        Instance { address: Address::parse(address), previous_address, ..instance.clone() }
    };
    instances.iter().zip(addresses).map(moved).collect()
}

/// An object cannot be moved from an address that the configuration still has. `planned` are its instances.
pub(super) fn check_sources<'a>(
    moves: &[Move],
    config: &Configuration,
    planned: impl Iterator<Item = &'a String>,
    shortfalls: &mut Shortfalls,
) {
    let declared = moves.iter().filter(|one| one.place.is_some() && one.from.block(config).is_some());
    let declared: Vec<&Move> = declared.collect();
    let planned: Vec<Vec<Segment>> =
        if declared.is_empty() { Vec::new() } else { planned.map(|one| segments(one)).collect() };
    for one in declared {
        let is_in_root = one.from.is_whole() && one.from.len() == 2;
        if let Some(place) = &one.place
            && (is_in_root || planned.iter().any(|address| one.from.selects(address)))
        {
            shortfalls.refuse(place, prose!("It moves an object from an address that is still declared."));
        }
    }
}

impl Move {
    fn written(module: &str, block: &Block) -> Option<Self> {
        let (from, to) = (Endpoint::written(module, block, "from")?, Endpoint::written(module, block, "to")?);
        // With a key on either side it is about one instance, and otherwise about all.
        let free = usize::from(!from.has_key() && !to.has_key());
        let place = Some(block.place.clone());
        (from.is_module() == to.is_module()).then(|| Self {
            from: from.with_any_keys(free),
            to: to.with_any_keys(free),
            place,
        })
    }

    /// The part of an address that must be free for an object to move there.
    fn unit(&self, address: &str) -> String {
        let address = Address::parse(address.into());
        match (self.to.is_module(), self.to.is_whole()) {
            (true, _) => address.module().into(),
            (false, true) => address.resource().into(),
            (false, false) => address.to_string(),
        }
    }

    fn follows(&self, other: &Self) -> bool {
        let is_chained = self.from.len() == other.to.len()
            && self.from.is_whole() == other.to.is_whole()
            && self.from.overlaps(&other.to);
        let is_nested = self.from.is_inside(&other.to)
            || self.to.is_inside(&other.to)
            || other.from.is_inside(&self.from)
            || other.to.is_inside(&self.from);
        // The moves inside a module apply under any key, so they wait for a change of its key and not the reverse.
        let is_change_of_key = || self.from.is_module() && self.from.names().eq(self.to.names());
        is_chained || (is_nested && (self.to.depth >= other.to.depth || !is_change_of_key()))
    }
}

fn check_ambiguity(moves: &[Move], shortfalls: &mut Shortfalls) {
    let (mut destinations, mut sources) = (HashMap::new(), HashMap::new());
    for Move { from, to, place } in moves {
        let Some(place) = place else { continue };
        if from == to {
            shortfalls.refuse(place, prose!("It moves an object to the address that it has."));
        } else if *destinations.entry(from).or_insert(to) != to || *sources.entry(to).or_insert(from) != from
        {
            shortfalls
                .refuse(place, prose!("Another {} block has the same source or destination.", code("moved")));
        }
    }
}

/// A resource that gains or loses `count` keeps its first instance, unless a `moved` block names it. Under OpenTofu
/// a module does too. Both go by the address that the state has, so neither follows a move.
fn implied(
    config: &Configuration,
    instances: &[Instance],
    written: &[Move],
    shortfalls: &mut Shortfalls,
) -> Vec<Move> {
    let ends: Vec<&Endpoint> = written.iter().flat_map(|one| [&one.from, &one.to]).collect();
    let resources: Vec<Endpoint> =
        ends.iter().filter(|end| !end.is_module()).map(|end| (*end).clone().with_any_keys(1)).collect();
    let (mut moves, mut modules) = (Vec::new(), BTreeSet::new());
    for address in instances.iter().filter(|instance| !instance.is_output()).map(|instance| &instance.address)
    {
        modules.extend(address.module().strip_suffix('.'));
        let is_named = || {
            let steps = segments(address.as_str());
            resources.iter().any(|end| end.selects(&steps))
        };
        moves.extend(to_first_instance(config, address.as_str()).filter(|_| !is_named()).map(|(one, _)| one));
    }
    if config.tool != Some(Tool::Terraform) {
        for module in modules {
            let Some((one, block)) = to_first_instance(config, module) else { continue };
            if ends.iter().any(|end| end.module_len() == one.from.len() && end.overlaps(&one.from)) {
                continue;
            }
            if config.is_tofu() || block.lifecycle("enabled").is_some() {
                moves.push(one);
            } else {
                let what = "OpenTofu's keeping a module's first instance, as the inputs do not say which \
                            tool is used";
                shortfalls.unmodelled(&block.place, what.into());
            }
        }
    }
    moves
}

fn to_first_instance<'a>(config: &'a Configuration, address: &str) -> Option<(Move, &'a Block)> {
    let from = Endpoint::exact(address);
    let block = from.block(config)?;
    let to = match block.repetition().map(|argument| &*argument.name) {
        Some("count") if !from.has_key() => format!("{address}[0]"),
        None => address.strip_suffix("[0]")?.into(),
        _ => return None,
    };
    Some((Move { from, to: Endpoint::exact(&to), place: None }, block))
}

fn in_order(moves: Vec<Move>, shortfalls: &mut Shortfalls) -> Vec<Move> {
    let (mut waiting_for, mut followers) = (vec![0; moves.len()], vec![Vec::new(); moves.len()]);
    for (at, one) in moves.iter().enumerate() {
        for (before, _) in
            moves.iter().enumerate().filter(|(before, other)| *before != at && one.follows(other))
        {
            waiting_for[at] += 1;
            followers[before].push(at);
        }
    }
    let mut ready: Vec<usize> = (0..moves.len()).rev().filter(|at| waiting_for[*at] == 0).collect();
    let (mut left, mut ordered): (Vec<Option<Move>>, _) = (moves.into_iter().map(Some).collect(), Vec::new());
    while let Some(at) = ready.pop() {
        ordered.extend(left[at].take());
        for follower in &followers[at] {
            waiting_for[*follower] -= 1;
            ready.extend((waiting_for[*follower] == 0).then_some(follower));
        }
    }
    if let Some(place) = left.iter().flatten().find_map(|one| one.place.as_ref()) {
        shortfalls.refuse(place, prose!("The {} blocks form a cycle.", code("moved")));
    }
    ordered
}
