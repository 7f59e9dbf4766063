//! Terraform's types, and the conversions between them.
//!
//! A null or an unknown has no type here. So where Terraform refuses two types as inconsistent, we may not.

use std::sync::Arc;

use whyplan_base::{Gap, StableSort, code, prose};
use whyplan_model::config::syntax::{Node, Term};

use super::fault::{Outcome, Stop, unless};
use super::number::Num;
use super::pending;
use super::scope::Scope;
use super::val::{Data, Keys, Order, Val};
use crate::identity::order;

#[derive(Clone)]
pub(super) enum Type {
    Any,
    String,
    Number,
    Bool,
    List(Box<Type>),
    Set(Box<Type>),
    Map(Box<Type>),
    Tuple(Vec<Type>),
    /// An optional attribute has its default, which may be null.
    Object(Vec<(Arc<str>, Type, Option<Val>)>),
}

impl Scope<'_> {
    /// A variable's `type`, or the one that `convert` is given.
    pub fn type_written(&self, node: &Node) -> Type {
        Type::written(node, &|default| self.evaluate(default).unwrap_or_else(|_| Val::gap(Gap::Error)))
    }
}

impl Type {
    /// `constant` evaluates a default.
    fn written(node: &Node, constant: &dyn Fn(&Node) -> Val) -> Self {
        let (name, arguments) = match &node.term {
            Term::Name(name) => (name.as_str(), &[][..]),
            Term::Call(name, arguments, _) => (name.as_str(), &arguments[..]),
            _ => (node.as_str().unwrap_or_default(), &[][..]),
        };
        let inner = || Box::new(arguments.first().map_or(Self::Any, |inner| Self::written(inner, constant)));
        let attribute = |(key, node): &(Node, Node)| {
            let default = match &node.term {
                Term::Call(name, arguments, _) if name == "optional" => {
                    Some(arguments.get(1).map_or(Data::Null.into(), constant))
                }
                _ => None,
            };
            Some((key.as_str()?.into(), Self::written(node, constant), default))
        };
        match (name, arguments.first().map(|first| &first.term)) {
            ("string", _) => Self::String,
            ("number", _) => Self::Number,
            ("bool", _) => Self::Bool,
            ("list", _) => Self::List(inner()),
            ("set", _) => Self::Set(inner()),
            ("map", _) => Self::Map(inner()),
            ("optional", _) => *inner(),
            ("tuple", Some(Term::Tuple(elements))) => {
                Self::Tuple(elements.iter().map(|one| Self::written(one, constant)).collect())
            }
            ("object", Some(Term::Object(members))) => {
                Self::Object(members.iter().filter_map(attribute).collect())
            }
            _ => Self::Any,
        }
    }
}

/// The type that all of `values` convert to.
pub(super) fn common(values: &[&Val]) -> Outcome<Type> {
    let known: Vec<&Val> = values.iter().copied().filter(|val| !val.is_null() && val.has_outline()).collect();
    let Some(first) = known.first() else { return Ok(Type::Any) };
    let all = |test: &dyn Fn(&Val) -> bool| known.iter().all(|val| test(val));
    let pooled = || common(&known.iter().flat_map(|val| val.children()).collect::<Vec<_>>()).map(Box::new);
    let column = |at: usize| {
        common(
            &known
                .iter()
                .filter_map(|val| val.elements().get(at).or(val.entries().get(at).map(|(_, entry)| entry)))
                .collect::<Vec<_>>(),
        )
    };
    let has_same_keys =
        |val: &Val| val.entries().iter().map(|(key, _)| key).eq(first.entries().iter().map(|(key, _)| key));
    Ok(match () {
        _ if all(&|val| matches!(val.data, Data::Number(_))) => Type::Number,
        _ if all(&|val| matches!(val.data, Data::Bool(_))) => Type::Bool,
        _ if all(&|val| matches!(val.data, Data::String(_) | Data::Number(_) | Data::Bool(_)))
            && !all(&|val| val.as_str().is_none()) =>
        {
            Type::String
        }
        _ if all(&|val| {
            matches!(val.data, Data::Sequence(Order::Tuple, _))
                && val.elements().len() == first.elements().len()
        }) =>
        {
            Type::Tuple((0..first.elements().len()).map(column).collect::<Outcome<_>>()?)
        }
        _ if all(&|val| matches!(val.data, Data::Sequence(Order::Set | Order::Tuple, _)))
            && !all(&|val| matches!(val.data, Data::Sequence(Order::Tuple, _))) =>
        {
            Type::Set(pooled()?)
        }
        _ if all(&|val| matches!(val.data, Data::Sequence(..))) => Type::List(pooled()?),
        _ if all(&|val| {
            matches!(val.data, Data::Mapping(Keys::Object | Keys::Unsure, _)) && has_same_keys(val)
        }) =>
        {
            let attribute = |(at, (key, _)): (usize, &(Arc<str>, Val))| Ok((key.clone(), column(at)?, None));
            Type::Object(first.entries().iter().enumerate().map(attribute).collect::<Outcome<_>>()?)
        }
        _ if all(&|val| matches!(val.data, Data::Mapping(..))) => Type::Map(pooled()?),
        _ => return Err(prose!("These values have no type in common.").into()),
    })
}

pub(super) fn convert(val: &Val, to: &Type) -> Outcome {
    let children = |inner: &Type| -> Outcome<Vec<Val>> {
        let converted: Vec<Val> =
            val.children().map(|child| convert(child, inner)).collect::<Outcome<_>>()?;
        if !has_any(inner) {
            return Ok(converted);
        }
        let unified = common(&converted.iter().collect::<Vec<_>>())?;
        converted.iter().map(|child| convert(child, &unified)).collect()
    };
    let contents = match (&val.data, to) {
        (Data::Null | Data::Unknown | Data::Unevaluated(_), _) | (_, Type::Any) => return Ok(val.clone()),
        (Data::String(_), Type::String) | (Data::Number(_), Type::Number) | (Data::Bool(_), Type::Bool) => {
            return Ok(val.clone());
        }
        (Data::Number(number), Type::String) => {
            number.text().map_or(Val::gap(Gap::Precision), |text| Val::string(&text))
        }
        (Data::Bool(flag), Type::String) => Val::string(&flag.to_string()),
        (Data::String(text), Type::Number) => {
            Data::Number(Num::parse(text).ok_or_else(|| prose!("This string is not a number."))?).into()
        }
        (Data::String(text), Type::Bool) if ["true", "1", "false", "0"].contains(&&**text) => {
            Val::bool(["true", "1"].contains(&&**text))
        }
        (Data::Sequence(Order::Set, elements), Type::List(_)) if elements.len() > 1 && !val.is_settled() => {
            return Ok(pending::deep(&[val]).unwrap_or_else(|| val.clone()));
        }
        (Data::Sequence(..), Type::List(inner)) => Val::sequence(Order::List, children(inner)?),
        (Data::Sequence(..), Type::Set(inner)) => return Ok(set(children(inner)?).marked(val.marks)),
        (Data::Sequence(_, elements), Type::Tuple(types)) if elements.len() == types.len() => Val::sequence(
            Order::Tuple,
            elements.iter().zip(types).map(|(one, to)| convert(one, to)).collect::<Outcome<Vec<_>>>()?,
        ),
        (Data::Mapping(keys, entries), Type::Map(inner)) => {
            let keys = if let Keys::Open(_) = keys { *keys } else { Keys::Map };
            Val::mapping(keys, entries.iter().map(|(key, _)| key.clone()).zip(children(inner)?))
        }
        (Data::Mapping(..), Type::Object(attributes)) => {
            let attribute = |(name, to, default): &(Arc<str>, Type, Option<Val>)| {
                let given = val.get(name).cloned().or_else(|| pending::shallow(&[val]));
                let value = given.filter(|given| !given.is_null() || default.is_none()).or(default.clone());
                Ok((
                    name.clone(),
                    convert(&value.ok_or_else(|| prose!("The attribute {} is required.", code(name)))?, to)?,
                ))
            };
            Val::mapping(Keys::Object, attributes.iter().map(attribute).collect::<Outcome<Vec<_>>>()?)
        }
        _ => {
            return Err(
                prose!("This is {}, which does not convert to the type that is needed.", name(val)).into()
            );
        }
    };
    Ok(val.with(contents))
}

fn has_any(of: &Type) -> bool {
    match of {
        Type::Any => true,
        Type::String | Type::Number | Type::Bool => false,
        Type::List(inner) | Type::Set(inner) | Type::Map(inner) => has_any(inner),
        Type::Tuple(types) => types.iter().any(has_any),
        Type::Object(attributes) => attributes.iter().any(|(_, inner, _)| has_any(inner)),
    }
}

/// In Terraform's order, and without repeats. It takes over the marks of its elements.
pub(super) fn set(elements: Vec<Val>) -> Val {
    let operands: Vec<&Val> = elements.iter().collect();
    if let Some(gap) = elements.iter().find_map(Val::first_gap)
        && elements.len() > 1
    {
        return pending::unevaluated(gap, &operands);
    }
    let marks = pending::marks(&operands);
    let places = order::places(&elements.iter().map(Val::to_value).collect::<Vec<_>>());
    let mut sorted: Vec<(usize, Val)> = places.into_iter().zip(elements).collect();
    sorted.stable_sort_by_key(|(place, _)| *place);
    sorted.dedup_by(|(_, a), (_, b)| equal(a, b));
    Val::sequence(Order::Set, sorted.into_iter().map(|(_, element)| element)).marked(marks)
}

/// As `==`, which never converts. What is pending equals nothing.
pub(super) fn equal(a: &Val, b: &Val) -> bool {
    let has_equal_children = || {
        a.children().count() == b.children().count()
            && a.children().zip(b.children()).all(|(a, b)| equal(a, b))
    };
    match (&a.data, &b.data) {
        (Data::Null, Data::Null) => true,
        (Data::Bool(a), Data::Bool(b)) => a == b,
        (Data::Number(a), Data::Number(b)) => a == b,
        (Data::String(a), Data::String(b)) => a == b,
        (Data::Sequence(x, _), Data::Sequence(y, _)) => {
            (x == y || ([x, y].contains(&&Order::Unsure) && ![x, y].contains(&&Order::Tuple)))
                && has_equal_children()
        }
        (Data::Mapping(x, ours), Data::Mapping(y, theirs)) => {
            (x == y || [x, y].contains(&&Keys::Unsure))
                && ours.iter().zip(theirs.iter()).all(|(a, b)| a.0 == b.0)
                && has_equal_children()
        }
        _ => false,
    }
}

/// Such as "a list".
pub fn name(val: &Val) -> &'static str {
    match &val.data {
        Data::Null => "null",
        Data::Bool(_) => "a bool",
        Data::Number(_) => "a number",
        Data::String(_) => "a string",
        Data::Sequence(Order::Tuple, _) => "a tuple",
        Data::Sequence(Order::List, _) => "a list",
        Data::Sequence(Order::Set, _) => "a set",
        Data::Sequence(Order::Unsure, _) => "a list or a set",
        Data::Mapping(Keys::Map, _) => "a map",
        Data::Mapping(..) => "an object",
        Data::Unknown => "not known until apply",
        Data::Unevaluated(_) => "not evaluated",
    }
}

impl Val {
    fn plain(&self, to: &Type, wanted: &str) -> Outcome<Data> {
        let converted = convert(self, to).ok().filter(|val| !val.is_null());
        let converted = converted
            .ok_or_else(|| Stop::from(prose!("This needs {wanted}, and is given {}.", name(self))))?;
        unless(converted.is_pending().then(|| converted.clone()))?;
        Ok(converted.data)
    }

    pub(super) fn text(&self) -> Outcome<Arc<str>> {
        Ok(if let Data::String(text) = self.plain(&Type::String, "a string")? { text } else { "".into() })
    }

    pub(super) fn flag(&self) -> Outcome<bool> {
        Ok(matches!(self.plain(&Type::Bool, "a bool")?, Data::Bool(true)))
    }

    pub(super) fn number(&self) -> Outcome<Num> {
        Ok(if let Data::Number(number) = self.plain(&Type::Number, "a number")? {
            number
        } else {
            Num::whole(0)
        })
    }

    pub(super) fn integer(&self) -> Outcome<i64> {
        let whole = self.number()?.as_whole().and_then(|whole| whole.try_into().ok());
        whole.ok_or_else(|| prose!("This needs a whole number.").into())
    }

    /// Each with the marks of the whole.
    pub(super) fn items(&self) -> Outcome<Vec<Val>> {
        unless(pending::shallow(&[self]))?;
        match &self.data {
            Data::Sequence(_, elements) => {
                Ok(elements.iter().map(|one| one.clone().marked(self.marks)).collect())
            }
            _ => Err(prose!("This needs a list, and is given {}.", name(self)).into()),
        }
    }

    /// The keys and values that a `for` visits.
    pub(super) fn pairs(&self) -> Outcome<Vec<(Val, Val)>> {
        unless(pending::shallow(&[self]))?;
        let pairs: Vec<(Val, Val)> = match &self.data {
            Data::Sequence(Order::Set, elements) => {
                elements.iter().map(|one| (one.clone(), one.clone())).collect()
            }
            Data::Sequence(_, elements) => {
                elements.iter().enumerate().map(|(at, one)| (Val::whole(at), one.clone())).collect()
            }
            Data::Mapping(_, entries) => {
                entries.iter().map(|(key, one)| (Data::String(key.clone()).into(), one.clone())).collect()
            }
            _ => return Err(prose!("This needs a collection, and is given {}.", name(self)).into()),
        };
        Ok(pairs.into_iter().map(|(key, value)| (key.marked(self.marks), value.marked(self.marks))).collect())
    }
}
