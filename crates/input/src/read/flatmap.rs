//! The flat form of values that Terraform had up to 0.11, in its states and its plan text.
//!
//! ```text
//! tags.%                   = 1         a map
//! tags.a.b                 = "x"       whose keys keep their dots
//! disk.#                   = 1         a list
//! disk.0.size              = "10"
//! listener.3057123346.port = "80"      a set, whose elements go by their hash codes
//! ```
//!
//! It has no types and no null. A set whose only code happens to be 0 reads as a list.

use std::collections::BTreeMap;

use whyplan_base::StableSort;
use whyplan_model::plan::Collection;
use whyplan_model::value::{ABSENT, Code, Kind, MAX_DEPTH, Member, Number, Path, Step, Value};

use super::Refusal;
use super::limits::too_deep;

/// A larger number in the place of an index is a set's code.
const MAX_INDEX: usize = 999;
/// Longer runs of digits are more often ids than amounts.
const MAX_NUMBER_LENGTH: usize = 9;

/// One key with its old and new value. A state has the same on both sides.
pub(super) struct Entry<'a> {
    pub key: &'a str,
    pub sides: [Value; 2],
    pub forces: bool,
}

/// An entry, and what is left of its key.
type Rest<'a> = (&'a str, &'a Entry<'a>);

#[derive(Default)]
pub(super) struct Expander {
    is_partial: bool,
    pub replace_paths: Vec<Path>,
    pub collections: BTreeMap<Path, Collection>,
    /// How many more elements may be stood in for. A short text can claim any number.
    allowance: usize,
}

/// A flat value with the type that it most likely has.
pub(super) fn typed(text: &str) -> Value {
    let is_count = text.len() <= MAX_NUMBER_LENGTH && text.bytes().all(|byte| byte.is_ascii_digit());
    match (text, Number::parse(text).filter(|_| is_count)) {
        ("true" | "false", _) => Kind::Bool(text == "true").into(),
        ("74D93920-ED26-11E3-AC10-0800200C9A66", _) => Kind::Unknown.into(),
        (_, Some(number)) => Kind::Number(number).into(),
        _ => Value::string(text),
    }
}

pub(super) fn check_depth(key: &str) -> Result<(), Refusal> {
    if key.matches('.').count() < MAX_DEPTH { Ok(()) } else { Err(too_deep()) }
}

impl Expander {
    /// `is_partial` says that keys may have been left out, as text leaves out those that do not change.
    pub fn new(is_partial: bool) -> Self {
        Self { is_partial, ..Self::default() }
    }

    /// The old and the new object. Each key must have passed [`check_depth`].
    pub fn expand(&mut self, entries: &[Entry]) -> [Value; 2] {
        self.allowance = 200 + 8 * entries.len();
        self.object(entries.iter().map(|entry| (entry.key, entry)).collect(), &Path::default(), None)
    }

    /// `set` is the outermost set around `path`, which is where a replace path ends.
    fn object(&mut self, entries: Vec<Rest>, path: &Path, set: Option<&Path>) -> [Value; 2] {
        let members =
            grouped(entries).into_iter().map(|(name, inner)| (name, self.value(inner, &path.key(name), set)));
        let members = members.collect();
        self.mappings(members)
    }

    fn mappings(&self, members: Vec<(&str, [Value; 2])>) -> [Value; 2] {
        [0, 1].map(|side| {
            let member =
                |(name, sides): &(&str, [Value; 2])| -> Member { ((*name).into(), sides[side].clone()) };
            let members = members.iter().map(member).filter(|(_, value)| *value != ABSENT);
            Value { partial: self.is_partial, ..Value::mapping(members.collect()) }
        })
    }

    fn value(&mut self, entries: Vec<Rest>, path: &Path, set: Option<&Path>) -> [Value; 2] {
        let is_size = |(rest, _): &Rest| matches!(*rest, "#" | "%");
        let (sizes, inner): (Vec<Rest>, Vec<Rest>) = entries.iter().partition(|entry| is_size(entry));
        let is_index =
            |(rest, _): &Rest| rest.split('.').next().is_some_and(|first| position(first).is_some());
        let whole = sizes.first().or(entries.iter().find(|(rest, _)| rest.is_empty()));
        if whole.is_some_and(|(_, entry)| entry.forces) {
            self.force(path, set);
        }
        let mut sides = match whole {
            Some(("", entry)) => return entry.sides.clone(),
            Some(("%", _)) => self.map(inner, path, set),
            _ if inner.iter().all(is_index) => {
                self.sequence(inner, whole.map(|(_, size)| &size.sides), path, set)
            }
            _ => self.map(inner, path, set),
        };
        if whole.is_some_and(|(_, size)| size.sides[1].is_unknown()) {
            sides[1] = Kind::Unknown.into();
        }
        sides
    }

    fn map(&mut self, entries: Vec<Rest>, path: &Path, set: Option<&Path>) -> [Value; 2] {
        let member = |(key, entry): Rest<'_>| {
            if entry.forces {
                self.force(&path.key(key), set);
            }
            entry.sides.clone().map(|side| if side.is_null() { ABSENT.clone() } else { side })
        };
        let members = entries.iter().map(|(key, _)| *key).zip(entries.iter().copied().map(member)).collect();
        self.mappings(members)
    }

    fn sequence(
        &mut self,
        entries: Vec<Rest>,
        sizes: Option<&[Value; 2]>,
        path: &Path,
        set: Option<&Path>,
    ) -> [Value; 2] {
        let sizes = [0, 1].map(|side| size(&sizes?[side]));
        let mut elements: Vec<(&str, Vec<Rest>)> = grouped(entries).into_iter().collect();
        elements.stable_sort_by_key(|(index, _)| position(index));
        let bound = sizes
            .iter()
            .flatten()
            .max()
            .map_or(MAX_INDEX + 1, |size| (*size).min(elements.len() + MAX_INDEX));
        let is_set = elements
            .iter()
            .any(|(index, _)| index.starts_with('~') || position(index) >= Some(bound.max(1) as u64));
        if !elements.is_empty() {
            self.collections
                .insert(path.without_indices(), if is_set { Collection::Set } else { Collection::List });
        }

        let mut sides = [Vec::new(), Vec::new()];
        for (index, inner) in elements {
            let at = if is_set { 0 } else { position(index).unwrap_or_default() as usize };
            let is_there = presence(&inner, is_set);
            let (place, set) = (path.join(Step::Index(at)), set.or(is_set.then_some(path)));
            let values = if inner[0].0.is_empty() {
                self.value(inner, &place, set)
            } else {
                self.object(inner, &place, set)
            };
            while !is_set && sides.iter().all(|side| side.len() < at) && self.allows() {
                let hidden = Value::hidden();
                sides.iter_mut().for_each(|side| side.push(hidden.clone()));
            }
            for (side, value) in values.into_iter().enumerate() {
                let is_there = if is_set { is_there[side] } else { sizes[side].is_none_or(|size| at < size) };
                sides[side]
                    .extend(is_there.then(|| Value { code: Code::parse(index).filter(|_| is_set), ..value }));
            }
        }
        self.fill(&mut sides, sizes, !is_set);
        sides.map(|side| Value { partial: self.is_partial && sizes[0].is_none(), ..Value::sequence(side) })
    }

    /// Stands in for the elements that the sizes count and no key shows. Text shows each argument of a
    /// block that it adds, so an added block that it does not show is empty.
    fn fill(&mut self, sides: &mut [Vec<Value>; 2], sizes: [Option<usize>; 2], is_list: bool) {
        let [old, new] = [0, 1].map(|side| sizes[side].unwrap_or(0).saturating_sub(sides[side].len()));
        for at in (0..old.max(new)).take_while(|_| self.allows()) {
            let element = if at >= old && is_list { Value::mapping(Vec::new()) } else { Value::hidden() };
            sides[0].extend((at < old).then(|| element.clone()));
            sides[1].extend((at < new).then_some(element));
        }
    }

    fn allows(&mut self) -> bool {
        self.allowance = self.allowance.saturating_sub(1);
        self.allowance > 0
    }

    fn force(&mut self, path: &Path, set: Option<&Path>) {
        self.replace_paths.push(set.unwrap_or(path).clone());
    }
}

/// By the first part of their keys.
fn grouped(entries: Vec<Rest<'_>>) -> BTreeMap<&str, Vec<Rest<'_>>> {
    let mut groups = BTreeMap::<&str, Vec<Rest>>::new();
    for (key, entry) in entries {
        let (first, rest) = key.split_once('.').unwrap_or((key, ""));
        groups.entry(first).or_default().push((rest, entry));
    }
    groups
}

fn position(index: &str) -> Option<u64> {
    index.strip_prefix('~').unwrap_or(index).parse().ok()
}

fn size(value: &Value) -> Option<usize> {
    if value.is_null() { Some(0) } else { value.scalar_text()?.parse().ok() }
}

/// Whether a set has the element before and after. One that comes or goes is all zeros on the other side.
fn presence(entries: &[Rest], is_set: bool) -> [bool; 2] {
    let is_there = [0, 1].map(|side| entries.iter().any(|(_, entry)| !entry.sides[side].is_empty()));
    if is_set && is_there != [false, false] { is_there } else { [true, true] }
}
