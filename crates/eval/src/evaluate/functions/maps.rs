//! Functions on maps and objects.

use std::collections::BTreeMap;

use super::Needs::{All, Nothing, Outline};
use super::{ANY, Function, fail, strings};
use crate::evaluate::fault::{Outcome, unless};
use crate::evaluate::types::Type;
use crate::evaluate::val::{Data, Entry, Keys, Order, Val};
use crate::evaluate::{pending, traversal, types};

pub(super) const ALL: &[Function] = &[
    ("keys", 1, 1, Outline, |a| listed(&a[0], |(key, _)| Val::string(key))),
    ("lookup", 2, 3, Nothing, lookup),
    ("map", 0, ANY, Nothing, map),
    ("matchkeys", 3, 3, All, matchkeys),
    ("merge", 0, ANY, Nothing, merge),
    ("transpose", 1, 1, All, transpose),
    ("values", 1, 1, Outline, |a| listed(&a[0], |(_, value)| value.clone())),
    ("zipmap", 2, 2, Outline, zipmap),
];

fn listed(map: &Val, of: fn(&Entry) -> Val) -> Outcome {
    match &map.data {
        Data::Mapping(keys, entries) => Ok(Val::sequence(
            if *keys == Keys::Object { Order::Tuple } else { Order::List },
            entries.iter().map(of),
        )),
        _ => fail("This needs a map or an object."),
    }
}

fn lookup(a: &[Val]) -> Outcome {
    /// All of a map's elements have one type, so a few show it.
    const TYPICAL: usize = 4;
    if !a[0].is_pending() && !matches!(a[0].data, Data::Mapping(..)) {
        return fail("This needs a map or an object.");
    }
    // A map's default takes the type of its elements, whether or not it is needed.
    let default = match (&a[0].data, a.get(2)) {
        (Data::Mapping(Keys::Map, entries), Some(default)) => {
            let elements: Vec<&Val> = entries.iter().map(|(_, element)| element).take(TYPICAL).collect();
            Some(types::convert(default, &types::common(&elements).unwrap_or(Type::Any))?)
        }
        (_, default) => default.cloned(),
    };
    match (traversal::entry(&a[0], &a[1].text()?), default) {
        (Some(entry), _) => Ok(entry.chosen_by(&a[1])),
        (None, Some(default)) => Ok(default.marked(a[0].marks).chosen_by(&a[1])),
        (None, None) => fail("The map has no such key."),
    }
}

/// Of 0.11.
fn map(a: &[Val]) -> Outcome {
    let entries = a.chunks_exact(2).map(|pair| Ok((pair[0].text()?, pair[1].clone())));
    Ok(Val::mapping(Keys::Map, entries.collect::<Outcome<Vec<_>>>()?)
        .marked(pending::marks(&a.iter().step_by(2).collect::<Vec<_>>())))
}

fn matchkeys(a: &[Val]) -> Outcome {
    let values = types::convert(&a[0], &Type::List(Box::new(Type::Any)))?.items()?;
    let (keys, wanted) = (a[1].items()?, a[2].items()?);
    let common = types::common(&keys.iter().chain(&wanted).collect::<Vec<_>>())?;
    let converted =
        |all: &[Val]| all.iter().map(|one| types::convert(one, &common)).collect::<Outcome<Vec<_>>>();
    let (keys, wanted) = (converted(&keys)?, converted(&wanted)?);
    if values.len() != keys.len() {
        return fail("The lists differ in length.");
    }
    super::within_reason(keys.len().saturating_mul(wanted.len()))?;
    let kept =
        values.into_iter().zip(&keys).filter(|(_, key)| wanted.iter().any(|other| types::equal(key, other)));
    Ok(Val::sequence(Order::List, kept.map(|(value, _)| value)))
}

/// What follows an argument that we could not evaluate still stands.
fn merge(a: &[Val]) -> Outcome {
    unless(pending::deep(&a.iter().filter(|map| map.is_unknown()).collect::<Vec<_>>()))?;
    let given: Vec<&Val> = a.iter().filter(|map| !map.is_null()).collect();
    if !given.iter().all(|map| map.is_pending() || matches!(map.data, Data::Mapping(..))) {
        return fail("This needs maps or objects.");
    }
    let open = given.iter().rposition(|map| !map.has_outline());
    let (lost, kept) = given.split_at(open.unwrap_or(0));
    let are_maps =
        !given.is_empty() && given.iter().all(|map| matches!(map.data, Data::Mapping(Keys::Map, _)));
    let keys = match open.and_then(|at| given[at].first_gap()) {
        Some(gap) => Keys::Open(gap),
        None if are_maps => Keys::Map,
        None => Keys::Object,
    };
    let merged = Val::mapping(keys, kept.iter().flat_map(|map| map.entries().iter().cloned()));
    let marks = given.iter().fold(pending::marks(lost), |marks, map| marks | map.marks);
    Ok(merged.with_provenances(pending::provenances(&given[..open.map_or(0, |at| at + 1)])).marked(marks))
}

fn transpose(a: &[Val]) -> Outcome {
    let mut turned = BTreeMap::<_, Vec<&str>>::new();
    for (key, list) in a[0].entries() {
        list.items()?
            .iter()
            .try_for_each(|item| item.text().map(|text| turned.entry(text).or_default().push(key)))?;
    }
    Ok(Val::mapping(Keys::Map, turned.into_iter().map(|(key, keys)| (key, strings(keys.into_iter())))))
}

fn zipmap(a: &[Val]) -> Outcome {
    unless(pending::deep(&[&a[0]]))?;
    let (keys, values) = (a[0].items()?.iter().map(Val::text).collect::<Outcome<Vec<_>>>()?, a[1].items()?);
    let kind = if matches!(a[1].data, Data::Sequence(Order::Tuple, _)) { Keys::Object } else { Keys::Map };
    if keys.len() == values.len() {
        Ok(Val::mapping(kind, keys.into_iter().zip(values)).marked(a[0].all_marks()))
    } else {
        fail("The lists differ in length.")
    }
}
