//! Finds a configuration that plans, by setting what the provider's error asks for.
//!
//! Given `iops can only be set when type is io1`, it tries `type = "io1"`, and goes on from any new error.

use super::hints::mentions;
use super::subject::{Planned, Refusal, Subject};
use super::trail::Trail;
use crate::value::Value;

const MOST_ATTEMPTS: usize = 10;
/// Each attempt after a crash may be another crash.
const MOST_FILLERS: usize = 2;

/// Plans a create of `config`, or of a mended one that leaves `target` as it is. The refusal is of the original.
pub fn create<'s>(
    subject: &mut Subject<'s, '_>,
    config: Value,
    target: &Trail<'s>,
) -> Result<(Value, Planned), Refusal> {
    let mut refusals = Vec::new();
    let mut waiting = vec![config];
    for _ in 0..=MOST_ATTEMPTS {
        let Some(config) = waiting.pop() else { break };
        match subject.create(&config) {
            Ok(planned) => return Ok((config, planned)),
            Err(refusal) if refusals.contains(&refusal) => {}
            Err(refusal) => {
                let edits = match &refusal {
                    Refusal::Error(text) => asked_for(subject, &config, target, text),
                    Refusal::NoReply => fillers(subject, &config, target),
                };
                waiting.extend(
                    edits.into_iter().rev().map(|(trail, value)| subject.with(&config, &trail, value)),
                );
                refusals.push(refusal);
            }
        }
    }
    Err(refusals.into_iter().next().unwrap_or(Refusal::NoReply))
}

/// Edits to try, the most promising first.
fn asked_for<'s>(
    subject: &Subject<'s, '_>,
    config: &Value,
    target: &Trail<'s>,
    error: &str,
) -> Vec<(Trail<'s>, Value)> {
    let is_named = |trail: &Trail| mentions(error, &trail.field().name);
    let levels = (0..=target.fields().len()).rev();
    let mut near: Vec<Trail> =
        levels.flat_map(|depth| target.prefix(depth).members(subject.schema)).collect();
    near.retain(|trail| !target.starts_with(trail));
    let inside = near.iter().filter(|trail| is_named(trail)).flat_map(|trail| trail.members(subject.schema));
    let inside: Vec<Trail> = inside.collect();

    let mut edits = Vec::new();
    for trail in inside.into_iter().chain(near) {
        let (field, current) = (trail.field(), trail.only(config));
        let is_quoted = |value: &&Value| value.as_text().is_some_and(|text| mentions(error, text));
        let quoted =
            subject.samples.learned(field).iter().filter(is_quoted).filter(|_| field.has_type("string"));
        let named = if is_named(&trail) { subject.samples.values(field) } else { Vec::new() };
        let is_unset = current.is_none_or(Value::is_empty);
        let ranked = quoted.map(|value| (if is_named(&trail) { 0 } else { 2 }, value.clone())).chain(
            named
                .into_iter()
                .enumerate()
                .map(|(nth, value)| (if is_unset && nth == 0 { 1 } else { 3 }, value)),
        );
        edits.extend(
            ranked
                .filter(|(_, value)| Some(value) != current)
                .map(|(rank, value)| (rank, trail.clone(), value)),
        );
    }
    edits.sort_by_key(|(rank, ..)| *rank);
    edits.into_iter().map(|(_, trail, value)| (trail, value)).collect()
}

/// The SDK hands an element with nothing set to the provider as nil, which is a common cause of crashes.
fn fillers<'s>(subject: &Subject<'s, '_>, config: &Value, target: &Trail<'s>) -> Vec<(Trail<'s>, Value)> {
    let is_unset =
        |trail: &Trail| trail.field().plain().is_some() && trail.only(config) == Some(&Value::Null);
    let unset = target.members(subject.schema).into_iter().filter(is_unset).take(MOST_FILLERS);
    unset.map(|trail| (trail.clone(), subject.samples.first(trail.field()))).collect()
}
