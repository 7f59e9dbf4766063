//! The cascade as a picture: roots on the left, and what they drag along to the right.
//!
//! It draws causes, and not every dependency. The instances of one block that follow from one node are one
//! node, and a fan that is still too wide ends in a node for the rest.

use std::collections::{BTreeSet, HashMap, HashSet, VecDeque};

use whyplan_base::{Certainty, StableSort, count};
use whyplan_model::plan::{Address, Mode};
use whyplan_model::value::show;
use whyplan_report::{Edge, Graph, Node, Redact, Tab, Text};

use super::Unit;
use crate::build::Explained;

const MAX_FAN_WIDTH: usize = 8;
const MAX_COLUMNS: usize = 12;
const MAX_NODES: usize = 400;

impl Explained {
    pub(crate) fn graph(&self) -> Graph {
        let mut graph = Graph::default();
        self.units.iter().for_each(|unit| add(&mut graph, unit));
        graph
    }
}

fn add(graph: &mut Graph, unit: &Unit) {
    let explanation = &unit.explanation;
    let rows = || explanation.groups.iter().flat_map(|group| &group.rows).map(|&(id, _)| id);
    let parent = |id: usize| explanation.change(id).and_then(|change| change.chain.parent);
    let mut children = HashMap::<usize, Vec<usize>>::new();
    rows()
        .filter_map(|id| Some((parent(id)?, id)))
        .for_each(|(parent, id)| children.entry(parent).or_default().push(id));
    let mut seen = HashSet::new();
    let roots: Vec<usize> =
        rows().filter_map(parent).filter(|&id| parent(id).is_none() && seen.insert(id)).collect();
    graph.apart += rows().filter(|id| parent(*id).is_none() && !children.contains_key(id)).count();

    let (mut placed, mut line) = (HashMap::new(), graph.nodes.last().map_or(0, |last| last.line + 1));
    let mut pending: VecDeque<_> =
        folded(unit, &roots, usize::MAX).into_iter().map(|ids| (ids, None::<usize>, false)).collect();
    while let Some((ids, from, is_first)) = pending.pop_front()
        && graph.nodes.len() < MAX_NODES
    {
        let (at, column) = (graph.nodes.len(), from.map_or(0, |from| graph.nodes[from].column + 1));
        line += usize::from(!is_first && !placed.is_empty());
        placed.extend(ids.iter().map(|&id| (id, at)));
        graph.nodes.push(node(unit, &ids, column, line));
        graph.edges.extend(from.map(|from| edge(unit, ids[0], from, at)));
        let next: Vec<usize> = ids
            .iter()
            .filter_map(|id| children.get(id))
            .flatten()
            .copied()
            .filter(|_| column + 1 < MAX_COLUMNS)
            .collect();
        for (place, ids) in folded(unit, &next, MAX_FAN_WIDTH).into_iter().enumerate().rev() {
            pending.push_front((ids, Some(at), place == 0));
        }
    }
    graph.omitted += rows()
        .filter(|id| (parent(*id).is_some() || children.contains_key(id)) && !placed.contains_key(id))
        .count();
    add_further_causes(graph, unit, &placed);
}

fn add_further_causes(graph: &mut Graph, unit: &Unit, placed: &HashMap<usize, usize>) {
    let mut further = BTreeSet::new();
    for (change, &to) in placed.iter().filter_map(|(id, to)| Some((unit.explanation.change(*id)?, to))) {
        let sources =
            change.findings.iter().filter(|finding| finding.is_decisive).flat_map(|finding| &finding.sources);
        let sure = sources
            .filter(|source| source.certainty != Certainty::Possible)
            .filter_map(|source| placed.get(&source.id));
        further.extend(
            sure.filter(|from| graph.nodes[**from].column < graph.nodes[to].column).map(|from| (*from, to)),
        );
    }
    graph.edges.iter().for_each(|edge| _ = further.remove(&(edge.from, edge.to)));
    graph.edges.extend(further.into_iter().take(MAX_NODES).map(|(from, to)| Edge {
        from,
        to,
        label: Text::default(),
        is_proven: false,
    }));
}

/// By block and action, the most destructive first. Past `limit` groups, the rest are one.
fn folded(unit: &Unit, ids: &[usize], limit: usize) -> Vec<Vec<usize>> {
    let (mut groups, mut places) = (Vec::<Vec<usize>>::new(), HashMap::new());
    for (id, instance) in ids.iter().map(|&id| (id, unit.explanation.context.instance(id))) {
        let at = *places.entry((instance.address.config(), instance.action)).or_insert(groups.len());
        groups.resize_with(groups.len().max(at + 1), Vec::new);
        groups[at].push(id);
    }
    groups.stable_sort_by_key(|group| unit.explanation.context.instance(group[0]).action);
    if groups.len() > limit {
        let rest = groups.split_off(limit - 1).concat();
        groups.push(rest);
    }
    groups
}

fn node(unit: &Unit, ids: &[usize], column: usize, line: usize) -> Node {
    let context = &unit.explanation.context;
    let address = &context.instance(ids[0]).address;
    let is_mixed = ids.iter().any(|&id| context.instance(id).address.config() != address.config());
    let text = if ids.len() > 1 { address.config() } else { address.to_string() };
    let address = Address::parse(text);
    let module = context.redactor.address(address.module().trim_end_matches('.')).replace("module.", "");
    let name = context.redactor.address(&address.as_str()[address.module().len()..]);
    let places =
        unit.name.iter().map(Text::to_string).chain((!module.is_empty() && !is_mixed).then_some(module));
    Node {
        row: unit.row(ids[0], Tab::Changes),
        name: context.redactor.shown(if is_mixed { count(ids.len(), "other") } else { name }),
        is_mixed,
        place: context.redactor.shown(places.collect::<Vec<_>>().join(" · ")),
        rows: ids.iter().map(|id| unit.first + id).collect(),
        column,
        line,
    }
}

fn edge(unit: &Unit, id: usize, from: usize, to: usize) -> Edge {
    let verdict = unit.explanation.change(id).map(|change| change.verdict());
    let whole = if unit.explanation.context.instance(id).address.mode() == Mode::Data {
        "defers the read"
    } else {
        "triggers"
    };
    Edge {
        from,
        to,
        label: verdict
            .and_then(|verdict| verdict.path.as_ref())
            .map_or(whole.into(), |path| unit.redactor().shown(show::cut(&path.to_string(), 60))),
        is_proven: verdict
            .and_then(|verdict| verdict.sources.first())
            .is_some_and(|source| source.certainty == Certainty::Proven),
    }
}
