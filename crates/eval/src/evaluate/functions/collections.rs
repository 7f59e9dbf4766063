//! Functions on lists and sets, and conversions.

use std::collections::HashSet;

use unicode_segmentation::UnicodeSegmentation;
use whyplan_base::StableSort;
use whyplan_model::value::Value;

use super::Needs::{All, Nothing, Outline};
use super::{ANY, Function, fail, within_reason};
use crate::evaluate::fault::{Outcome, unless};
use crate::evaluate::pending;
use crate::evaluate::types::{self, Type, convert};
use crate::evaluate::val::{Data, Order, SECRET, SENSITIVE, Val};

pub(super) const ALL: &[Function] = &[
    ("alltrue", 1, 1, Outline, |a| any_is(&a[0], false)),
    ("anytrue", 1, 1, Outline, |a| any_is(&a[0], true)),
    ("chunklist", 2, 2, Outline, chunklist),
    ("coalesce", 1, ANY, Nothing, coalesce),
    ("coalescelist", 1, ANY, Nothing, |a| first(a, |list| !list.elements().is_empty())),
    ("compact", 1, 1, Outline, compact),
    ("concat", 1, ANY, Outline, concat),
    ("contains", 2, 2, Outline, contains),
    ("distinct", 1, 1, Outline, distinct),
    ("element", 2, 2, Outline, element),
    ("flatten", 1, 1, Outline, |a| Ok(Val::sequence(Order::Tuple, flatten(&a[0])?))),
    ("index", 2, 2, All, index),
    ("issensitive", 1, 1, Nothing, |a| {
        Ok(if a[0].is_pending() { a[0].clone() } else { Val::bool(a[0].marks & SENSITIVE != 0) })
    }),
    ("length", 1, 1, Outline, length),
    ("list", 0, ANY, Nothing, |a| Ok(Val::sequence(Order::List, a.to_vec()))),
    ("nonsensitive", 1, 1, Nothing, nonsensitive),
    ("one", 1, 1, Outline, one),
    ("reverse", 1, 1, Outline, |a| like(&a[0], a[0].items()?.into_iter().rev())),
    ("sensitive", 1, 1, Nothing, |a| Ok(a[0].clone().marked(SENSITIVE | SECRET))),
    ("setintersection", 1, ANY, Outline, |a| filtered(a, true)),
    ("setproduct", 2, ANY, Outline, setproduct),
    ("setsubtract", 2, 2, Outline, |a| filtered(a, false)),
    ("setunion", 1, ANY, Outline, |a| {
        convert(&Val::sequence(Order::Tuple, all_items(a)?), &Type::Set(any()))
    }),
    ("slice", 3, 3, Outline, slice),
    ("sort", 1, 1, Outline, sort),
    ("tobool", 1, 1, Nothing, |a| convert(&a[0], &Type::Bool)),
    ("tolist", 1, 1, Nothing, |a| convert(&a[0], &Type::List(any()))),
    ("tomap", 1, 1, Nothing, |a| convert(&a[0], &Type::Map(any()))),
    ("tonumber", 1, 1, Nothing, |a| convert(&a[0], &Type::Number)),
    ("toset", 1, 1, Nothing, |a| convert(&a[0], &Type::Set(any()))),
    ("tostring", 1, 1, Nothing, |a| convert(&a[0], &Type::String)),
];

fn any() -> Box<Type> {
    Box::new(Type::Any)
}

fn all_items(lists: &[Val]) -> Outcome<Vec<Val>> {
    Ok(lists.iter().map(Val::items).collect::<Outcome<Vec<_>>>()?.concat())
}

/// As a list of `inner`, once all of it is known.
fn settled(list: &Val, inner: Type) -> Outcome<Vec<Val>> {
    unless(pending::deep(&[list]))?;
    convert(list, &Type::List(inner.into()))?.items()
}

/// A tuple if `model` is one, and otherwise a list.
fn like(model: &Val, elements: impl IntoIterator<Item = Val>) -> Outcome {
    Ok(Val::sequence(
        if matches!(model.data, Data::Sequence(Order::Tuple, _)) { Order::Tuple } else { Order::List },
        elements,
    ))
}

fn is_set(val: &Val) -> bool {
    matches!(val.data, Data::Sequence(Order::Set, _))
}

fn any_is(list: &Val, decider: bool) -> Outcome {
    let items = list.items()?;
    let flags =
        items.iter().filter(|item| !item.is_pending()).map(|item| Ok(!item.is_null() && item.flag()?));
    let is_decided = flags.collect::<Outcome<Vec<bool>>>()?.contains(&decider);
    unless(pending::deep(&[list]).filter(|_| !is_decided))?;
    Ok(pending::derived(&Val::bool(is_decided == decider), &[list]))
}

fn chunklist(a: &[Val]) -> Outcome {
    let items = types::convert(&a[0], &Type::List(Box::new(Type::Any)))?.items()?;
    let size = usize::try_from(a[1].integer()?).or_else(|_| fail("The size is negative."))?;
    let chunks = items.chunks(if size == 0 { usize::MAX } else { size });
    Ok(Val::sequence(Order::List, chunks.map(|chunk| Val::sequence(Order::List, chunk.to_vec()))))
}

fn first(a: &[Val], counts: fn(&Val) -> bool) -> Outcome {
    let Some(at) = a.iter().position(|argument| argument.is_pending() || counts(argument)) else {
        return fail("Every argument is null or empty.");
    };
    let marks = a.iter().fold(0, |marks, argument| marks | argument.marks);
    unless(a[at].first_gap().filter(|_| a[at].is_pending()).map(Val::gap))?;
    Ok(a[at].clone().marked(marks))
}

fn coalesce(a: &[Val]) -> Outcome {
    let found = first(a, |argument| !argument.is_null() && argument.as_str() != Some(""))?;
    convert(
        &found,
        &if a.iter().any(|argument| argument.as_str().is_some()) { Type::String } else { Type::Any },
    )
}

fn compact(a: &[Val]) -> Outcome {
    let kept = settled(&a[0], Type::String)?
        .into_iter()
        .filter(|item| item.as_str().is_some_and(|text| !text.is_empty()));
    Ok(Val::sequence(Order::List, kept))
}

fn concat(a: &[Val]) -> Outcome {
    if a.iter().any(is_set) {
        return fail("A set cannot be concatenated.");
    }
    let all = Val::sequence(Order::Tuple, all_items(a)?);
    let are_lists = a.iter().all(|list| !matches!(list.data, Data::Sequence(Order::Tuple, _)));
    Ok(are_lists.then(|| convert(&all, &Type::List(any())).ok()).flatten().unwrap_or(all))
}

fn contains(a: &[Val]) -> Outcome {
    let is_there = a[0].items()?.iter().any(|item| types::equal(item, &a[1]));
    unless(pending::deep(&[&a[0], &a[1]]).filter(|_| !is_there))?;
    Ok(pending::derived(&Val::bool(is_there), &[&a[0], &a[1]]))
}

fn distinct(a: &[Val]) -> Outcome {
    let mut seen = HashSet::new();
    Ok(Val::sequence(
        Order::List,
        settled(&a[0], Type::Any)?.into_iter().filter(|item| seen.insert(item.to_value())),
    ))
}

fn element(a: &[Val]) -> Outcome {
    match a[0].elements() {
        [] => fail("This needs a list with at least one element."),
        elements => {
            Ok(elements[a[1].integer()?.rem_euclid(elements.len() as i64) as usize].clone().chosen_by(&a[1]))
        }
    }
}

/// An unknown that we look up has no type, and is taken to be no list.
fn flatten(list: &Val) -> Outcome<Vec<Val>> {
    let inner = |item: Val| match item.data {
        Data::Sequence(..) | Data::Unevaluated(_) => flatten(&item),
        _ => Ok(vec![item]),
    };
    Ok(list.items()?.into_iter().map(inner).collect::<Outcome<Vec<_>>>()?.concat())
}

fn index(a: &[Val]) -> Outcome {
    a[0].items()?
        .iter()
        .position(|item| types::equal(item, &a[1]))
        .map_or_else(|| fail("The list has no such element."), |at| Ok(Val::whole(at)))
}

/// The elements of a set that are unknown may yet merge.
fn length(a: &[Val]) -> Outcome {
    let length = match &a[0].data {
        Data::String(text) => text.graphemes(true).count(),
        Data::Sequence(Order::Set, elements) if elements.len() > 1 => {
            unless(pending::deep(&[&a[0]])).map(|()| elements.len())?
        }
        Data::Sequence(_, elements) => elements.len(),
        Data::Mapping(_, entries) => entries.len(),
        _ => return fail("This needs a string or a collection."),
    };
    Ok(a[0].with(Val::whole(length)))
}

fn nonsensitive(a: &[Val]) -> Outcome {
    let mut value = a[0].clone();
    value.marks &= !SENSITIVE;
    Ok(value)
}

fn one(a: &[Val]) -> Outcome {
    match &a[0].items()?[..] {
        [] => Ok(Data::Null.into()),
        [only] => Ok(only.clone()),
        _ => unless(pending::deep(&[&a[0]]).filter(|_| is_set(&a[0])))
            .and_then(|()| fail("This has more than one element.")),
    }
}

/// The elements of the first set that are in all the others, or in none.
fn filtered(a: &[Val], is_shared: bool) -> Outcome {
    unless(pending::deep(&a.iter().collect::<Vec<_>>()))?;
    let inner = types::common(&a.iter().flat_map(Val::elements).collect::<Vec<_>>())?;
    let sets: Vec<Vec<Val>> = a.iter().map(|set| settled(set, inner.clone())).collect::<Outcome<_>>()?;
    let others: Vec<HashSet<Value>> =
        sets[1..].iter().map(|set| set.iter().map(Val::to_value).collect()).collect();
    let kept = sets[0]
        .iter()
        .filter(|item| others.iter().all(|other| other.contains(&item.to_value()) == is_shared));
    Ok(types::set(kept.cloned().collect()).marked(pending::marks(&a.iter().collect::<Vec<_>>())))
}

fn setproduct(a: &[Val]) -> Outcome {
    within_reason(
        a.iter().fold(a.len() * 8, |size, list| size.saturating_mul(list.elements().len().max(1))),
    )?;
    let mut rows = vec![Vec::new()];
    for list in a {
        let items = convert(list, &Type::List(any()))?.items()?;
        rows = rows
            .iter()
            .flat_map(|row: &Vec<Val>| {
                items.iter().map(|item| [&row[..], std::slice::from_ref(item)].concat())
            })
            .collect();
    }
    let rows = rows.into_iter().map(|row| Val::sequence(Order::Tuple, row));
    Ok(if a.iter().any(is_set) { types::set(rows.collect()) } else { Val::sequence(Order::List, rows) })
}

fn slice(a: &[Val]) -> Outcome {
    let [start, end] = [a[1].integer()?, a[2].integer()?].map(|at| usize::try_from(at).unwrap_or(usize::MAX));
    a[0].items()?
        .get(start..end)
        .filter(|_| !is_set(&a[0]))
        .map_or_else(|| fail("The range is outside the list."), |items| like(&a[0], items.to_vec()))
}

/// With an unknown in it, each element is unknown and the length is not.
fn sort(a: &[Val]) -> Outcome {
    unless(a[0].first_gap().map(Val::gap))?;
    if let Some(unknown) = pending::deep(&[&a[0]])
        && !is_set(&a[0])
    {
        return Ok(Val::sequence(Order::List, vec![unknown; a[0].elements().len()]));
    }
    let mut items = settled(&a[0], Type::String)?;
    items.iter().try_for_each(|item| item.text().map(drop))?;
    items.stable_sort_by(|a, b| a.as_str().cmp(&b.as_str()));
    Ok(Val::sequence(Order::List, items))
}
