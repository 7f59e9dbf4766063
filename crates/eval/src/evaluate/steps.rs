//! What each part of an expression comes to, which shows where it goes wrong.

use whyplan_model::config::syntax::{Argument, Node, Part, Span, Term};

use super::FailedArgument;
use super::expression::Evaluated;
use super::fault::Fault;
use super::scope::Scope;

const MAX_STEPS: usize = 16;
const MAX_FAILED_ARGUMENTS: usize = 200;

impl Scope<'_> {
    /// The inner parts first. They end at the first that fails.
    pub fn steps(&self, node: &Node) -> Vec<(Span, Evaluated)> {
        let mut parts = Vec::new();
        parts_of(node, &mut parts);
        let mut steps = Vec::new();
        for part in parts.iter().take(MAX_STEPS) {
            let outcome = self.evaluate(part);
            let is_last = outcome.is_err();
            steps.push((part.span.clone(), outcome));
            if is_last {
                break;
            }
        }
        steps.dedup_by(|a, b| a.0 == b.0);
        steps
    }

    /// Keeps one fault for each argument, however many instances it has.
    pub fn record(&self, argument: &Argument, fault: Fault) {
        let is_known = {
            let failures = self.evaluator.failures();
            failures.len() >= MAX_FAILED_ARGUMENTS
                || failures.iter().any(|known| known.argument.place.is(&argument.place))
        };
        if !is_known {
            let steps = self.steps(&argument.node);
            self.evaluator.failures().push(FailedArgument {
                module: self.frame.path.clone(),
                argument: argument.clone(),
                fault,
                steps,
            });
        }
    }
}

fn parts_of(node: &Node, parts: &mut Vec<Node>) {
    match &node.term {
        _ if parts.len() >= MAX_STEPS => {}
        Term::Literal(_) | Term::Name(_) => {}
        Term::Tuple(_) | Term::Object(_) => {
            node.children().into_iter().for_each(|child| parts_of(child, parts))
        }
        Term::Template(inner) => {
            let inserted =
                inner.iter().filter_map(|part| if let Part::Insert(node) = part { Some(node) } else { None });
            inserted.for_each(|child| parts_of(child, parts));
        }
        Term::Traversal(base, ops) => {
            node.children().into_iter().for_each(|child| parts_of(child, parts));
            // A whole resource is too much to show, so the first step is one attribute in.
            let first = match &base.term {
                Term::Name(root) if root == "data" => 3,
                Term::Name(root) if ["var", "local", "each", "count", "path"].contains(&root.as_str()) => 1,
                Term::Name(_) => 2,
                _ => 1,
            };
            let prefix = |length: usize| Node {
                span: base.span.start..ops[length - 1].end,
                term: Term::Traversal(base.clone(), ops[..length].to_vec()),
            };
            parts.extend((first.min(ops.len()).max(1)..=ops.len()).take(MAX_STEPS).map(prefix));
        }
        // Their parts may fail with no harm, or use names that are bound inside.
        Term::Call(name, ..) if name == "try" || name == "can" => parts.push(node.clone()),
        Term::Conditional(_) | Term::For(_) => {
            parts_of(node.children()[0], parts);
            parts.push(node.clone());
        }
        _ => {
            node.children().into_iter().for_each(|child| parts_of(child, parts));
            parts.push(node.clone());
        }
    }
}
