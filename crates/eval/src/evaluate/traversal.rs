//! Attributes, indices and the two splats, with a cure for each mistake that is often made with them.
//!
//! ```text
//! l = [{ a = [1, 2] }, { a = [3, 4] }]
//! l[*].a[0]   [1, 3]   all that follows goes to each element
//! l.*.a[0]    [1, 2]   only the dotted steps do, and the bracket indexes the result
//! ```

use std::sync::Arc;

use whyplan_base::{code, prose};
use whyplan_model::config::syntax::{Access, Node, Op, Span, Term};
use whyplan_model::value::Step;

use super::fault::{Outcome, Stop};
use super::provenance::{End, Provenance};
use super::scope::Scope;
use super::val::{Data, Keys, Order, Val};
use super::{pending, types};

/// Where in the source a step stands.
#[derive(Clone, Copy)]
struct At {
    /// The start of the whole traversal.
    start: usize,
    /// The end of what comes before the step.
    before: usize,
    /// The end of the splat that the step is inside.
    splat: Option<usize>,
    /// The text of a `.*` that came before the step.
    legacy: Option<(usize, usize)>,
}

impl Scope<'_> {
    pub fn traversal(&self, base: &Node, ops: &[Op]) -> Outcome {
        let (val, taken) = match &base.term {
            Term::Name(name) => self.named(name, ops)?,
            _ => (self.value(base)?, 0),
        };
        let before = ops[..taken].last().map_or(base.span.end, |op| op.end);
        self.apply(val, &ops[taken..], At { start: base.span.start, before, splat: None, legacy: None })
    }

    fn apply(&self, mut val: Val, mut ops: &[Op], mut at: At) -> Outcome {
        while let [op, rest @ ..] = ops {
            let is_dotted = |op: &&Op| matches!(op.kind, Access::Attribute(_) | Access::Dotted(_));
            let inside = match op.kind {
                Access::Splat => rest.len(),
                Access::LegacySplat => rest.iter().take_while(is_dotted).count(),
                _ => 0,
            };
            val = match &op.kind {
                Access::Attribute(name) => attribute(&val, name, at, op.end)?,
                Access::Index(key) | Access::Dotted(key) => index(&val, &self.value(key)?, at, op)?,
                _ => self.splat(&val, &rest[..inside], At { before: op.end, splat: Some(op.end), ..at })?,
            };
            at.legacy = matches!(op.kind, Access::LegacySplat).then_some((at.before, op.end));
            (at.before, ops) = (ops[inside].end, &rest[inside..]);
        }
        Ok(val)
    }

    /// What is not a sequence is wrapped in one.
    fn splat(&self, val: &Val, ops: &[Op], at: At) -> Outcome {
        let (order, elements) = match &val.data {
            Data::Unknown | Data::Unevaluated(_) => return Ok(val.clone()),
            Data::Null => (Order::Tuple, Vec::new()),
            Data::Sequence(Order::Tuple, _) => (Order::Tuple, val.items()?),
            Data::Sequence(..) => (Order::List, val.items()?),
            _ => (Order::Tuple, vec![val.clone()]),
        };
        self.run.spend(elements.len())?;
        let results = self.run.deeper(|| {
            elements.into_iter().map(|element| self.apply(element, ops, at)).collect::<Outcome<Vec<_>>>()
        })?;
        Ok(Val::sequence(order, results?).marked(val.marks))
    }
}

fn insert(at: usize, text: &str) -> (Span, String) {
    (at..at, text.into())
}

/// `None` when it surely has no such key.
pub(super) fn entry(val: &Val, key: &str) -> Option<Val> {
    let deeper = |provenance: &Provenance| {
        let mut provenance = provenance.clone();
        if let End::Attribute(_, path) = &mut provenance.end {
            *path = Arc::new(path.join(Step::Key(key.into())));
        }
        provenance
    };
    match (&val.data, val.get(key)) {
        (_, Some(entry)) => Some(entry.clone().marked(val.marks)),
        (Data::Mapping(Keys::Open(gap), _), _) => Some(
            Val::gap(*gap).with_provenances(val.provenances.iter().map(deeper).collect()).marked(val.marks),
        ),
        _ => val.is_pending().then(|| val.clone()),
    }
}

fn attribute(val: &Val, name: &str, at: At, end: usize) -> Outcome {
    let (shown, what) = (code(name), types::name(val));
    entry(val, name).ok_or_else(|| match &val.data {
        Data::Sequence(..) if ["size", "length", "count"].contains(&name) => Stop::corrected(
            prose!("{shown} is asked of {what}, which has no attributes. Its size is {}.", code("length(…)")),
            vec![insert(at.start, "length("), (at.before..end, ")".into())],
        ),
        Data::Sequence(_, elements) if elements.first().is_some_and(|first| entry(first, name).is_some()) => {
            Stop::corrected(
                prose!(
                    "{shown} is asked of {what}, and is an attribute of its elements. Choose one, or take \
                     it from all."
                ),
                vec![insert(at.before, "[*]")],
            )
        }
        Data::Mapping(..) => prose!("This has no attribute {shown}.").into(),
        _ => prose!("{shown} is asked of {what}, which has no attributes.").into(),
    })
}

fn index(val: &Val, key: &Val, at: At, op: &Op) -> Outcome {
    let what = types::name(val);
    if val.is_pending() {
        return Ok(val.clone().marked(key.all_marks()));
    }
    match (&val.data, at.splat, at.legacy) {
        (Data::Sequence(Order::Set, _), ..) => {
            let message = prose!(
                "A set has no positions, so it cannot be indexed. As a list, it is in Terraform's own order \
                 and not in the written one."
            );
            let wrap = vec![insert(at.start, "tolist("), insert(at.before, ")")];
            Err(Stop::corrected(message, if at.splat.is_none() { wrap } else { Vec::new() }))
        }
        (Data::Sequence(..), _, Some((start, end))) if key.as_str().is_some() && key.integer().is_err() => {
            Err(Stop::corrected(
                prose!(
                    "After {}, a bracket applies to the list of results and not to each element. After {} \
                     it applies to each.",
                    code(".*"),
                    code("[*]")
                ),
                vec![(start..end, "[*]".into())],
            ))
        }
        (Data::Sequence(..) | Data::Mapping(..), ..) if key.is_pending() => Ok(key.first_gap().map_or_else(
            || key.clone().marked(val.all_marks()),
            |gap| pending::unevaluated(gap, &[val, key]),
        )),
        (Data::Sequence(_, elements), ..) => {
            let element = usize::try_from(key.integer()?).ok().and_then(|at| elements.get(at));
            let element =
                element.ok_or_else(|| prose!("The index is outside {what} of {}.", elements.len()))?;
            Ok(element.clone().marked(val.marks).chosen_by(key))
        }
        (Data::Mapping(..), ..) => {
            Ok(entry(val, &key.text()?).ok_or_else(|| prose!("This has no such key."))?.chosen_by(key))
        }
        (_, Some(_), _) if !val.is_null() && matches!(op.kind, Access::Index(_)) => Err(Stop::corrected(
            prose!(
                "After {}, the index applies to each element, which is {what}. Parentheses around the splat \
                 make it apply to the list.",
                code("[*]")
            ),
            vec![insert(at.start, "("), insert(at.before, ")")],
        )),
        _ => Err(prose!("This is {what}, which cannot be indexed.").into()),
    }
}
