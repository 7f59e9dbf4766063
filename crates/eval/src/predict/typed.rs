//! A configuration as a value of its resource's type.
//!
//! What could not be evaluated takes the value that the state has, so it is never a change.

use std::collections::HashSet;
use std::sync::Arc;

use whyplan_base::{Gap, StableSort};
use whyplan_model::schema::{Field, Shape};
use whyplan_model::value::{ABSENT, Kind, Number, Path, Step, Value};

use crate::evaluate::{Data, Order, Val};
use crate::identity::order;

pub struct Typing {
    is_legacy: bool,
    path: Vec<Step>,
    /// What took its prior value, and why.
    pub gaps: Vec<(Path, Gap)>,
    /// Whether what hangs on a change that could not be predicted is unknown, and not as before.
    pub is_undecided_unknown: bool,
}

impl Typing {
    /// Under 0.11 a set keeps the order and the repeats that it is written with.
    pub fn new(is_legacy: bool) -> Self {
        Self { is_legacy, path: Vec::new(), gaps: Vec::new(), is_undecided_unknown: false }
    }

    /// `prior` is absent for a new object, where what is not evaluated stays hidden.
    pub fn object(&mut self, written: &Val, shape: &Shape, prior: &Value) -> Value {
        let member = |(name, field): (&String, &Field)| {
            let prior = if prior.is_mapping() { prior.get(name).or_null() } else { ABSENT.clone() };
            let is_no_block = |val: &&Val| {
                matches!(&val.data, Data::Sequence(Order::Unsure, blocks) if blocks.is_empty())
                    && field.shape.has_blocks()
            };
            let value = match written.get(name).filter(|val| !val.is_null() && !is_no_block(val)) {
                Some(val) => self.at(Step::Key(name.as_str().into()), val, &field.shape, &prior),
                None if field.setter.is_none() && field.shape.has_blocks() && is_array(&field.shape) => {
                    Value::sequence(Vec::new())
                }
                None => Kind::Null.into(),
            };
            (name.as_str().into(), value)
        };
        Value::mapping(shape.fields().map(member).collect())
    }

    fn at(&mut self, step: Step, val: &Val, shape: &Shape, prior: &Value) -> Value {
        self.path.push(step);
        let value = self.value(val, shape, prior);
        self.path.pop();
        Value { marked: value.marked || val.marks != 0, ..value }
    }

    fn value(&mut self, val: &Val, shape: &Shape, prior: &Value) -> Value {
        let is_whole_gap = !val.has_outline() || matches!(shape, Shape::Set(_) | Shape::Other);
        if self.is_undecided_unknown && !val.has_outline() && is_undecided(val) {
            return Kind::Unknown.into();
        }
        if self.is_undecided_unknown && is_whole_gap && is_undecided(val) {
            return self.value(&undecided_as_unknown(val), shape, prior);
        }
        if let Some(gap) = val.first_gap()
            && is_whole_gap
            && *prior != ABSENT
        {
            self.gaps.push((self.path.iter().cloned().collect(), gap));
            return prior.clone();
        }
        match (shape, &val.data) {
            (_, Data::Unknown) if self.is_legacy && !is_array(shape) => {
                source_of(val).unwrap_or(Kind::Unknown.into())
            }
            _ if !val.has_outline() && !val.is_unknown() => Value::hidden(),
            // A single block comes as a list of one, and so does a map under 0.11.
            (Shape::Object(_) | Shape::Map(_), Data::Sequence(_, blocks)) => {
                blocks.last().map_or(Kind::Null.into(), |block| self.value(block, shape, prior))
            }
            (Shape::Object(_), Data::Mapping(..)) => self.object(val, shape, prior),
            (Shape::Map(inner), Data::Mapping(_, entries)) => {
                let entry = |(key, entry): &(Arc<str>, Val)| {
                    let prior = if *prior == ABSENT { ABSENT.clone() } else { prior.get(key).or_null() };
                    let value = self.at(Step::Key(key.clone()), entry, inner, &prior);
                    (!value.is_null() || entry.is_null()).then(|| (key.clone(), value))
                };
                Value::mapping(entries.iter().filter_map(entry).collect())
            }
            (Shape::List(inner) | Shape::Set(inner), Data::Sequence(_, elements)) => {
                self.array(elements, inner, prior, matches!(shape, Shape::Set(_)))
            }
            (Shape::List(inner) | Shape::Set(inner), Data::Mapping(..)) => {
                self.array(std::slice::from_ref(val), inner, prior, false)
            }
            _ => plain(val.to_value(), shape),
        }
    }

    fn array(&mut self, written: &[Val], inner: &Shape, prior: &Value, is_set: bool) -> Value {
        // Under 0.11, a list that is put inside brackets is spread.
        let is_spread =
            |element: &Val| self.is_legacy && !is_array(inner) && matches!(element.data, Data::Sequence(..));
        let spread = written.iter().flat_map(|element| {
            if is_spread(element) { element.elements() } else { std::slice::from_ref(element) }
        });
        let elements: Vec<&Val> = spread.collect();
        let element = |(at, val): (usize, &Val)| {
            let value = self.at(
                Step::Index(at),
                val,
                inner,
                prior.elements().get(at).filter(|_| !is_set).unwrap_or(&ABSENT),
            );
            if is_source(&value) { Kind::Unknown.into() } else { value }
        };
        let elements = elements.into_iter().enumerate().map(element).collect();
        Value::sequence(if is_set && !self.is_legacy { as_set(elements) } else { elements })
    }
}

/// Whether some part of it hangs on a change that could not be predicted.
pub(super) fn is_undecided(val: &Val) -> bool {
    let is_part = |part: &&Val| !part.has_outline() && part.first_gap() == Some(Gap::Undecided);
    val.first_gap().is_some() && val.parts().iter().any(is_part)
}

fn undecided_as_unknown(val: &Val) -> Val {
    if !val.has_outline() && is_undecided(val) {
        return val.with(Data::Unknown);
    }
    val.map_children(|_, _, child| undecided_as_unknown(child))
}

/// In Terraform's order. Equal elements merge, unless they hold an unknown.
pub fn as_set(elements: Vec<Value>) -> Vec<Value> {
    let mut placed: Vec<(usize, Value)> = order::places(&elements).into_iter().zip(elements).collect();
    placed.stable_sort_by_key(|(place, _)| *place);
    let mut seen = HashSet::new();
    placed
        .into_iter()
        .map(|(_, element)| element)
        .filter(|element| element.has_unknown() || seen.insert(element.clone()))
        .collect()
}

fn is_array(shape: &Shape) -> bool {
    matches!(shape, Shape::List(_) | Shape::Set(_))
}

/// Terraform 0.11 hands a provider the source text of an unknown, and that is what gets hashed.
fn source_of(unknown: &Val) -> Option<Value> {
    let place = &unknown.provenances.first()?.hops().next()?.place;
    let text = place.source.text[place.span.clone()].split_once('"')?.1.rsplit_once('"')?.0;
    text.contains("${").then(|| Value { partial: true, ..Value::string(text) })
}

/// Whether it stands for an unknown, under 0.11.
pub(super) fn is_source(value: &Value) -> bool {
    value.partial && value.as_str().is_some()
}

/// What does not convert stays as it is.
fn plain(value: Value, shape: &Shape) -> Value {
    let kind = match (shape, value.flat_text()) {
        (Shape::Text, Some(text)) => Kind::String(text.into()),
        (Shape::Number, Some(text)) => Number::parse(text).map_or(value.kind.clone(), Kind::Number),
        (Shape::Bool, Some("true" | "1")) => Kind::Bool(true),
        (Shape::Bool, Some("false" | "0")) => Kind::Bool(false),
        _ => return value,
    };
    Value { kind, ..value }
}
