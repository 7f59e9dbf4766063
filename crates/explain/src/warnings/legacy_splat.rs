//! Up to 0.11, a splat works only over a resource's `count`, and a list has no `size`.
//!
//! ```text
//! "${data.g.web.instances.*.instance[count.index]}"            cannot index TypeString
//! "${lookup(data.g.web.instances[count.index], "instance")}"   works
//! ```
//!
//! While planning, any missing path below a list gives the list's length as a string. So `.size` seems to work.

use std::collections::HashSet;

use whyplan_base::{Cause, Certainty, Fix, Prose, code, prose};
use whyplan_model::config::syntax::{Access, Node, Op, Span, Term};
use whyplan_model::value::Path;

use super::Warning;
use crate::PlanContext;

type Mistake = (Prose, Vec<(Span, String)>);

pub(super) fn find(context: &PlanContext) -> Vec<Warning> {
    let mut found = Vec::new();
    for (module, own) in context.evaluator.config.modules() {
        let blocks = own.declared.blocks().flat_map(|(name, block)| {
            block.body.all_arguments().into_iter().map(move |argument| (name.clone(), argument))
        });
        let arguments: Vec<_> = blocks
            .chain(own.declared.locals.iter().map(|(name, local)| (format!("local.{name}"), local)))
            .collect();
        let nodes = arguments.iter().flat_map(|(_, argument)| argument.node.descendants());
        let lists: HashSet<Path> =
            nodes.filter(|node| inner_splat(node).is_some()).filter_map(Node::path).collect();
        for (name, argument) in arguments {
            let mut mistakes = argument
                .node
                .descendants()
                .into_iter()
                .filter_map(|node| splat(node).or_else(|| size(node, &lists)));
            found.extend(mistakes.next().map(|(summary, correction)| Warning {
                address: format!("{module}{name}"),
                path: Some(argument.name.clone()),
                cause: Cause::UnsupportedExpression,
                certainty: Certainty::Likely,
                summary,
                place: argument.place.clone(),
                steps: Vec::new(),
                fix: Some(Fix::new(if correction.is_empty() {
                    prose!("Upgrade to 0.12 or later, where it works as it is written")
                } else {
                    prose!("Write it like this")
                })),
                correction,
            }));
        }
    }
    found
}

/// The steps of a reference to a resource, and the place of a `.*` among them that follows an attribute.
fn inner_splat(node: &Node) -> Option<(&[Op], usize)> {
    let Term::Traversal(base, ops) = &node.term else { return None };
    let Term::Name(root) = &base.term else { return None };
    let at = ops.iter().position(|op| matches!(op.kind, Access::LegacySplat))?;
    (at > 1 + usize::from(root == "data") && !["var", "local", "module"].contains(&&**root))
        .then_some((ops, at))
}

fn splat(node: &Node) -> Option<Mistake> {
    let (ops, at) = inner_splat(node)?;
    let correction = match &ops[at + 1..] {
        [Op { kind: Access::Attribute(name), end: from }, Op { kind: Access::Index(_), end: to }] => {
            vec![
                (node.span.start..node.span.start, "lookup(".into()),
                (ops[at - 1].end..*from, String::new()),
                (*to..*to, format!(", \"{name}\")")),
            ]
        }
        _ => Vec::new(),
    };
    let summary = prose!(
        "In Terraform 0.11, {} works only over the instances of a {}. On a list inside one resource it gives the list's length as a string. From 0.12 it works as it is written.",
        code(".*"),
        code("count")
    );
    Some((summary, correction))
}

/// `lists` are known to be lists, because the config splats them.
fn size(node: &Node, lists: &HashSet<Path>) -> Option<Mistake> {
    let (Term::Traversal(_, ops), path) = (&node.term, node.path()?) else { return None };
    let [.., before, Op { kind: Access::Attribute(name), end }] = &ops[..] else { return None };
    let summary = prose!(
        "A list has no {}. In a plan of Terraform 0.11 it seems to, because any missing name gives the length. From 0.12 it is an error.",
        code(name)
    );
    let correction =
        vec![(node.span.start..node.span.start, "length(".into()), (before.end..*end, ")".into())];
    (path.steps().len() > ops.len() && lists.contains(&path.prefix(ops.len())))
        .then_some((summary, correction))
}
