//! The made-up API. It stores what it is sent, as its habits have it.

use whyplan_base::{Prose, StableSort, code, prose};
use whyplan_eval::diff::alike;
use whyplan_eval::identity::order;
use whyplan_model::schema::Shape;
use whyplan_model::value::{ABSENT, Kind, Path, Step, Value};

use super::{Act, Habit, hcl};

/// Habits feed on each other, so a few of them could otherwise make a value of any size.
const MAX_HABITS: usize = 32;
const MAX_VALUE_LENGTH: usize = 2000;
const MAX_LEAVES: usize = 10_000;

pub(super) fn check(habits: &[Habit], shape: &Shape) -> Result<(), Prose> {
    if habits.len() > MAX_HABITS || habits.iter().any(|habit| habit.value.len() > MAX_VALUE_LENGTH) {
        return Err(prose!(
            "The lab takes at most {MAX_HABITS} habits, each with a value of at most {MAX_VALUE_LENGTH} \
             bytes."
        ));
    }
    let mut paths = habits
        .iter()
        .flat_map(|habit| [Some(&habit.path), (habit.act == Act::Reports).then_some(&habit.value)])
        .flatten();
    match paths.find(|path| {
        shape.fields_on(&path.trim().split('.').fold(Path::default(), |path, key| path.key(key))).is_none()
    }) {
        Some(path) if path.is_empty() => Err(prose!("A habit of the remote needs an attribute.")),
        Some(path) => Err(prose!("A habit of the remote names {}, which the schema lacks.", code(path))),
        None => Ok(()),
    }
}

/// What it holds after being sent `sent`. `before` is absent for a new object.
pub(super) fn store<'a>(
    mut habits: impl Iterator<Item = &'a Habit>,
    sent: &Value,
    before: &Value,
) -> Result<Value, Prose> {
    habits.try_fold(sent.clone(), |object, habit| {
        let (names, mut number): (Vec<&str>, _) = (habit.path.split('.').collect(), 0);
        let stored = at(&object, before, &names, &mut |value, had| match habit.act {
            Act::Sorts => sorted(value, habit.value.trim()),
            Act::Fills if value.is_empty() => {
                number += 1;
                hcl::constant(&habit.value.replace("{n}", &number.to_string()))
            }
            Act::Expands => value
                .as_str()
                .and_then(|name| expanded(name, habit.value.trim()))
                .map_or_else(|| value.clone(), |name| Value::string(&name)),
            Act::Nulls if value.is_blank() => Kind::Null.into(),
            Act::Adds => with_element(value, hcl::constant(&habit.value)),
            Act::Ignores if !habit.value.trim().is_empty() => hcl::constant(&habit.value),
            Act::Ignores if before.is_mapping() => had.or_null(),
            Act::Reports => Value::sequence(found(&object, habit.value.trim())),
            _ => value.clone(),
        });
        (stored.leaves().len() <= MAX_LEAVES)
            .then_some(stored)
            .ok_or_else(|| prose!("The remote's object grows too large for the lab."))
    })
}

/// With `change` made at `names`, in every element on the way. It is given the value, and the one before.
fn at(
    value: &Value,
    before: &Value,
    names: &[&str],
    change: &mut dyn FnMut(&Value, &Value) -> Value,
) -> Value {
    match names {
        [] => change(value, before),
        [name, rest @ ..] if value.is_mapping() => {
            value.with(name, at(value.get(name), before.get(name), rest, change))
        }
        _ => value.map_children(|step, element| at(element, before.child(&step), names, change)),
    }
}

/// The values at a dotted path, in every element on the way.
pub(super) fn found(object: &Value, path: &str) -> Vec<Value> {
    let mut found = Vec::new();
    at(object, &ABSENT, &path.split('.').collect::<Vec<_>>(), &mut |value, _| {
        found.extend(
            if value.is_sequence() { value.elements() } else { std::slice::from_ref(value) }
                .iter()
                .filter(|one| !one.is_null())
                .cloned(),
        );
        value.clone()
    });
    found
}

fn sorted(value: &Value, member: &str) -> Value {
    if let Some(text) = value.as_str() {
        let mut items: Vec<&str> = text.split(',').collect();
        items.stable_sort();
        return Value::string(&items.join(","));
    }
    let mut elements = value.elements().to_vec();
    elements.stable_sort_by_key(|element| {
        order::sort_key(if member.is_empty() { element } else { element.get(member) })
    });
    if value.is_sequence() { Value::sequence(elements) } else { value.clone() }
}

/// `None` for a name that is in its full form already.
fn expanded(name: &str, pattern: &str) -> Option<String> {
    let (start, end) = (pattern.split('{').next()?, pattern.rsplit('}').next()?);
    let parts = name
        .split('/')
        .zip(1..10)
        .fold(pattern.to_owned(), |text, (part, number)| text.replacen(&format!("{{{number}}}"), part, 1));
    let is_full = name.starts_with(start) && name.ends_with(end);
    Some(parts.replacen("{}", name, 1))
        .filter(|full| !is_full && !name.is_empty() && full.len() <= MAX_VALUE_LENGTH)
}

fn with_element(list: &Value, element: Value) -> Value {
    let is_there = list.elements().iter().any(|other| lost(&element, other, &Path::default()).is_none());
    Value::sequence(list.elements().iter().cloned().chain((!is_there).then_some(element)).collect())
}

/// The first place where `held` lacks what `asked` sets. The order of elements does not count.
pub(super) fn lost(asked: &Value, held: &Value, path: &Path) -> Option<Path> {
    if asked.is_null()
        || asked.is_unknown()
        || asked.is_hidden()
        || (asked.is_collection() && asked.is_empty())
    {
        return None;
    }
    if asked.is_mapping() {
        return asked
            .members()
            .iter()
            .find_map(|(key, member)| lost(member, held.get(key), &path.join(Step::Key(key.clone()))));
    }
    if !asked.is_sequence() {
        return (!alike(asked, held) && asked.flat_text() != held.flat_text()).then(|| path.clone());
    }
    if let ([asked], [held]) = (asked.elements(), held.elements()) {
        return lost(asked, held, path);
    }
    // One that sets little fits many, so it chooses last.
    let (mut wanted, mut unused) = (Vec::from_iter(asked.elements()), Vec::from_iter(held.elements()));
    wanted.stable_sort_by_key(|element| element.children().filter(|member| member.is_null()).count());
    let mut takes = |element: &Value| {
        unused
            .iter()
            .position(|other| lost(element, other, path).is_none())
            .map(|at| unused.remove(at))
            .is_some()
    };
    (wanted.len() != held.elements().len() || !wanted.into_iter().all(&mut takes)).then(|| path.clone())
}
