//! Evaluates `name = expression`, and makes that line a hop in the provenance of its value.

use std::collections::HashMap;
use std::sync::Arc;

use whyplan_base::Gap;
use whyplan_model::config::Place;
use whyplan_model::config::syntax::{Argument, Node, Term};
use whyplan_model::value::show;

use super::provenance::{End, Hop, Provenance};
use super::scope::Scope;
use super::val::{SECRET, Val};

impl Scope<'_> {
    /// An error is recorded, and leaves the value unevaluated for those who use it.
    pub fn define(&self, name: &str, argument: &Argument) -> Val {
        self.define_marked(name, argument, 0)
    }

    pub fn define_marked(&self, name: &str, argument: &Argument, marks: u8) -> Val {
        let value = self.evaluate(&argument.node).unwrap_or_else(|fault| {
            self.record(argument, *fault);
            Val::gap(Gap::Error)
        });
        let value = self.run.spend(value.size()).map_or_else(Val::gap, |()| value);
        let known_as = name.rsplit('.').next().filter(|last| !last.is_empty()).unwrap_or(&argument.name);
        let value = self.evaluator.lookup.screened(known_as, &value).marked(marks);
        by_member(&value, name, &argument.node, &argument.place, 0)
    }
}

/// Each member of a written object or tuple has a line of its own.
fn by_member(value: &Val, name: &str, node: &Node, place: &Place, outer: u8) -> Val {
    let is_written = matches!(node.term, Term::Object(_) | Term::Tuple(_) | Term::Call(..))
        && value.children().next().is_some();
    if !is_written {
        return through(value, &name.into(), place, outer);
    }
    // The objects that `merge` is given are as good as written.
    let objects = match &node.term {
        Term::Call(function, arguments, _) if function == "merge" => arguments.iter().collect(),
        _ => vec![node],
    };
    let written: HashMap<&str, _> = (objects.iter().enumerate())
        .flat_map(|(at, object)| {
            if let Term::Object(members) = &object.term {
                members.iter().map(|member| (at, member)).collect()
            } else {
                Vec::new()
            }
        })
        .filter(|(at, _)| objects[at + 1..].iter().all(|later| matches!(later.term, Term::Object(_))))
        .filter_map(|(_, (key, member))| Some((key.as_str()?, (key.span.start..member.span.end, member))))
        .collect();
    let marks = outer | value.marks;
    let inner = value.map_children(|at, key, child| {
        let found = match (&node.term, key) {
            (Term::Tuple(elements), None) if elements.len() == value.elements().len() => {
                Some((format!("[{at}]"), elements[at].span.clone(), &elements[at]))
                    .filter(|_| matches!(elements[at].term, Term::Object(_)))
            }
            (_, Some(key)) => {
                written.get(key).map(|(span, member)| (format!(".{}", show::key(key)), span.clone(), *member))
            }
            _ => None,
        };
        match found {
            Some((step, span, member)) => by_member(
                child,
                &if name.is_empty() { String::new() } else { format!("{name}{step}") },
                member,
                &place.source.place(span),
                marks,
            ),
            None => through(child, &name.into(), place, marks),
        }
    });
    hopped(inner, &name.into(), place, outer)
}

/// `outer` are the marks of what it is a part of.
pub(super) fn through(value: &Val, name: &Arc<str>, place: &Place, outer: u8) -> Val {
    hopped(
        value.map_children(|_, _, child| through(child, name, place, outer | value.marks)),
        name,
        place,
        outer,
    )
}

fn hopped(value: Val, name: &Arc<str>, place: &Place, outer: u8) -> Val {
    let hop = Hop {
        name: name.clone(),
        place: place.clone(),
        is_secret: (outer | value.all_marks()) & SECRET != 0,
    };
    let own =
        value.provenances.iter().all(|provenance| provenance.is_aside).then(|| Provenance::to(End::Written));
    let provenances = own
        .iter()
        .chain(value.provenances.iter())
        .map(|provenance| provenance.through(hop.clone()))
        .collect();
    value.with_provenances(provenances)
}

/// With `end` as the end of each of its provenances.
pub(super) fn ending_at(value: &Val, end: &End) -> Val {
    let ended = |mut provenance: Provenance| {
        provenance.end = end.clone();
        provenance
    };
    let provenances = value.provenances.first().cloned().unwrap_or(Provenance::to(End::Written));
    value.map_children(|_, _, child| ending_at(child, end)).with_provenances(Arc::new([ended(provenances)]))
}
