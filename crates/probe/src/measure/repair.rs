//! Finds a configuration that plans, by setting what the provider's error asks for.
//!
//! Given `iops can only be set when type is io1`, it tries `type = "io1"`, and goes on from any new error.

use super::field_path::FieldPath;
use super::hints::mentions;
use super::subject::{Planned, Refusal, Subject};
use crate::value::Value;

const MAX_ATTEMPTS: usize = 10;
/// Each attempt after a crash may be another crash.
const MAX_FILLERS: usize = 2;

/// Plans a create of `config`, or of a mended one that leaves `target` as it is. The refusal is of the original.
pub fn create(subject: &mut Subject, config: Value, target: &FieldPath) -> Result<(Value, Planned), Refusal> {
    let mut refusals = Vec::new();
    let mut waiting = vec![config];
    for _ in 0..=MAX_ATTEMPTS {
        let Some(config) = waiting.pop() else { break };
        match subject.create(&config) {
            Ok(planned) => return Ok((config, planned)),
            Err(refusal) if refusals.contains(&refusal) => {}
            Err(refusal) => {
                let mended = match &refusal {
                    Refusal::Error(text) => asked_for(subject, &config, target, text),
                    Refusal::NoReply => filled(subject, &config, target),
                };
                waiting.extend(mended.into_iter().rev());
                refusals.push(refusal);
            }
        }
    }
    Err(refusals.into_iter().next().unwrap_or(Refusal::NoReply))
}

/// Why an edit might help, the most promising first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Lead {
    NameAndValue,
    NameOfUnset,
    Value,
    Name,
}

/// Configurations to try, the most promising first.
fn asked_for(subject: &Subject, config: &Value, target: &FieldPath, error: &str) -> Vec<Value> {
    let is_named = |field_path: &FieldPath| mentions(error, &field_path.field().name);
    let near = target.neighbours(subject.schema);
    let inside = near
        .iter()
        .filter(|field_path| is_named(field_path))
        .flat_map(|field_path| field_path.members(subject.schema));

    let mut edits = Vec::new();
    for field_path in inside.chain(near.iter().cloned()) {
        let (field, current) = (field_path.field(), field_path.only(config));
        let mut offer = |lead, value: &Value| {
            if current != Some(value) {
                edits.push((lead, field_path.clone(), value.clone()));
            }
        };
        let is_quoted = |value: &&Value| value.as_text().is_some_and(|text| mentions(error, text));
        for value in
            subject.samples.learned(field).iter().filter(is_quoted).filter(|_| field.has_type("string"))
        {
            offer(if is_named(&field_path) { Lead::NameAndValue } else { Lead::Value }, value);
        }
        if is_named(&field_path) {
            for (nth, value) in subject.samples.values(field).iter().enumerate() {
                let is_unset = nth == 0 && current.is_none_or(Value::is_empty);
                offer(if is_unset { Lead::NameOfUnset } else { Lead::Name }, value);
            }
        }
    }
    edits.sort_by_key(|(lead, ..)| *lead);
    let mut configs: Vec<Value> =
        edits.iter().map(|(_, field_path, value)| subject.with(config, field_path, value.clone())).collect();

    // One error may ask for several attributes, and stay the same until all are set.
    let unset: Vec<_> = edits.into_iter().filter(|(lead, ..)| *lead == Lead::NameOfUnset).collect();
    if unset.len() > 1 {
        let all = unset
            .into_iter()
            .fold(config.clone(), |config, (_, field_path, value)| subject.with(&config, &field_path, value));
        configs.insert(2, all);
    }
    configs
}

/// The SDK hands an element with nothing set to the provider as nil, which is a common cause of crashes.
fn filled(subject: &Subject, config: &Value, target: &FieldPath) -> Vec<Value> {
    let is_unset = |field_path: &FieldPath| {
        field_path.field().plain().is_some() && field_path.only(config) == Some(&Value::Null)
    };
    let unset = target.members(subject.schema).into_iter().filter(is_unset).take(MAX_FILLERS);
    unset
        .map(|field_path| subject.with(config, &field_path, subject.samples.first(field_path.field())))
        .collect()
}
