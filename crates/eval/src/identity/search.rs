//! Finds the function that reproduces the codes which an input records.
//!
//! A wrong guess matches a code once in 2³² tries. With at most [`MAX_TRIALS`] guesses for each of
//! [`MAX_SEEDS`] elements, about one search in a million finds such a match. It is then still turned
//! down if any element that is shown whole contradicts it. Empty bytes hash to 0, and never count.

use whyplan_base::{CRC32, StableSort};
use whyplan_model::value::Value;

use super::hash::{Function, Sdk};
use super::layout::Layout;
use super::recipes::{self, Recipe};

const MAX_TRIALS: usize = 2048;
const MAX_SEEDS: usize = 2;
/// Bounds the work for a large element, which gets fewer trials.
const MAX_BYTES: usize = 1 << 20;
/// So many elements decide between the guesses that match one.
const MAX_WITNESSES: usize = 32;

#[derive(Clone)]
pub struct Scheme {
    pub function: Function,
    pub layout: Layout,
}

/// One way in which a member may differ from what its values suggest. `None` leaves it out.
type Deviation<'a> = (&'a String, Option<Layout>);

impl Scheme {
    pub fn new(function: Function, layout: &Layout) -> Self {
        let layout = if let Function::Recipe(recipe) = function {
            recipe.narrow(layout.clone())
        } else {
            layout.clone()
        };
        Self { function, layout }
    }

    /// Whether it gives the code that `element` carries.
    pub fn reproduces(&self, element: &Value) -> bool {
        let hashed = Sdk::V1.hash(element, &self.layout, self.function);
        element.code.is_some_and(|code| code.number() == hashed.code.number())
            && hashed.parts.iter().any(|part| !part.text.is_empty())
    }
}

/// `elements` carry their codes, and hold no secret. `expected` is the recipe known for their attribute.
pub fn find(elements: &[&Value], layout: &Layout, expected: Option<&'static Recipe>) -> Option<Scheme> {
    // The fullest say the most. One that is shown in part may lack a member that was hashed.
    let mut witnesses = elements.to_vec();
    witnesses.stable_sort_by_key(|element| {
        (
            element.partial,
            element.code.is_some_and(|code| code.is_tentative),
            std::cmp::Reverse(element.members().len()),
        )
    });
    witnesses.truncate(MAX_WITNESSES);
    let is_whole = |element: &Value| !element.partial && element.code.is_some_and(|code| !code.is_tentative);
    let holds = |scheme: &Scheme| {
        witnesses.iter().any(|element| scheme.reproduces(element))
            && witnesses.iter().all(|element| !is_whole(element) || scheme.reproduces(element))
    };
    let own = [expected.map(Function::Recipe), Some(Function::Default), Some(Function::String)]
        .into_iter()
        .flatten();
    let others = recipes::all().iter().filter(|recipe| recipe.suits(layout)).map(Function::Recipe);
    let named = own.chain(others).map(|function| Scheme::new(function, layout)).find(holds);
    let bare_number = |scheme: Scheme| match (&scheme.layout, scheme.function) {
        (Layout::Int, Function::String) => Scheme { function: Function::Int, ..scheme },
        _ => scheme,
    };
    named
        .map(bare_number)
        .or_else(|| witnesses.iter().take(MAX_SEEDS).find_map(|seed| by_members(seed, layout, &holds)))
}

/// The default function, with as few members left out or read as another type as it takes.
fn by_members(seed: &Value, layout: &Layout, holds: &dyn Fn(&Scheme) -> bool) -> Option<Scheme> {
    let deviations: Vec<Deviation> = layout
        .members()
        .flat_map(|(name, member)| {
            let others = readings(seed.get(name), &member.layout).into_iter().map(Some);
            member.counts.then_some(None).into_iter().chain(others).map(move |layout| (name, layout))
        })
        .collect();
    let text = |name: &String, layout: &Layout| format!("{name}:{};", Sdk::V1.value(seed.get(name), layout));
    let usual: Vec<(&String, String)> = layout
        .members()
        .filter(|(_, member)| member.counts)
        .map(|(name, member)| (name, text(name, &member.layout)))
        .collect();
    let deviant: Vec<String> = deviations
        .iter()
        .map(|(name, layout)| layout.as_ref().map(|layout| text(name, layout)).unwrap_or_default())
        .collect();
    let trials = MAX_TRIALS.min(MAX_BYTES / usual.iter().map(|(_, text)| text.len()).sum::<usize>().max(1));

    // Breadth first: each choice is a rising list of deviations, and is followed by those one longer.
    let mut choices: Vec<Vec<usize>> = vec![Vec::new()];
    for at in 0..trials {
        let choice = choices.get(at)?.clone();
        let mut crc = CRC32.digest();
        for (name, text) in &usual {
            crc.update(
                choice
                    .iter()
                    .find(|&&one| deviations[one].0 == *name)
                    .map_or(text, |&one| &deviant[one])
                    .as_bytes(),
            );
        }
        let scheme = (Some(crc.finalize()) == seed.code.map(|code| code.number()))
            .then(|| deviated(layout, choice.iter().map(|&one| &deviations[one])));
        if let Some(scheme) = scheme.filter(holds) {
            return Some(scheme);
        }
        let last = choice.last().copied();
        let later = (last.map_or(0, |last| last + 1)..deviations.len())
            .filter(|&one| last.is_none_or(|last| deviations[last].0 != deviations[one].0));
        choices
            .extend(later.take(trials - choices.len().min(trials)).map(|one| [&choice[..], &[one]].concat()));
    }
    None
}

/// The other types that a flat value may have.
fn readings(value: &Value, layout: &Layout) -> Vec<Layout> {
    let set = |inner: &Layout| Layout::Set(inner.clone().into(), Function::Default);
    match layout {
        Layout::List(inner) if value.is_empty() => vec![set(inner), Layout::Map(inner.clone())],
        Layout::Bool => vec![Layout::Text],
        Layout::Text if value.is_empty() => vec![Layout::Int],
        _ => Vec::new(),
    }
}

fn deviated<'a>(layout: &Layout, deviations: impl Iterator<Item = &'a Deviation<'a>>) -> Scheme {
    let mut layout = layout.clone();
    for (name, reading) in deviations {
        if let Layout::Block(members) = &mut layout
            && let Some(member) = members.get_mut(*name)
        {
            member.counts = reading.is_some();
            member.layout = reading.clone().unwrap_or(member.layout.clone());
        }
    }
    Scheme { function: Function::Default, layout }
}

#[cfg(test)]
mod tests {
    use whyplan_model::value::Code;
    use whyplan_model::value::json::literal;

    use super::*;

    fn coded(json: &str, bytes: &str) -> Value {
        Value { code: Some(Code::new(CRC32.checksum(bytes.as_bytes()), false)), ..literal(json) }
    }

    fn counted(elements: &[Value]) -> Option<Vec<String>> {
        let elements: Vec<&Value> = elements.iter().collect();
        let scheme = find(&elements, &Layout::of_elements(&elements), None)?;
        Some(
            scheme
                .layout
                .members()
                .filter(|(_, member)| member.counts)
                .map(|(name, _)| name.clone())
                .collect(),
        )
    }

    #[test]
    fn computed_members_are_found_out_and_empty_ones_get_their_type() {
        let element = coded(r#"{"arn": "x", "id": "y", "n": "", "on": true, "s": []}"#, "n:0;on:1;s:{};");
        assert_eq!(counted(&[element]).unwrap(), ["n", "on", "s"]);
    }

    #[test]
    fn a_match_that_another_element_contradicts_is_not_believed() {
        let first = coded(r#"{"a": "1x", "b": "2x"}"#, "a:1x;");
        assert_eq!(counted(std::slice::from_ref(&first)).unwrap(), ["a"]);
        assert_eq!(counted(&[first, coded(r#"{"a": "3x", "b": "4x"}"#, "b:4x;")]), None);
    }

    #[test]
    fn nothing_hashed_and_arbitrary_codes_confirm_nothing() {
        assert_eq!(counted(&[coded(r#"{"a": "x"}"#, "")]), None);
        let wide = format!(
            "{{{}}}",
            (0..40).map(|at| format!(r#""m{at}": """#)).collect::<Vec<_>>().join(",") + r#","z": "x""#
        );
        assert!((0..20).all(|at| counted(&[coded(&wide, &at.to_string())]).is_none()));
    }
}
