//! Ways to get an answer about an attribute whose first trials failed, or planned no change.
//!
//! Each gives a state to start again from, or `None` when it has nothing to offer.

use super::field_path::FieldPath;
use super::hints::mentions;
use super::host::Host;
use super::samples::{scalar_type, values_of};
use super::state::State;
use super::subject::{Refusal, Subject};
use super::{forms, repair, trial};
use crate::value::Value;

/// How many forms are tried on a string.
const MAX_FORMS: usize = 10;
/// How many values of the switches and enums around the attribute are tried.
const MAX_CONTEXTS: usize = 40;

/// The error is empty when the trials planned nothing.
pub type Rescue = fn(&mut Subject, &Host, &State, &FieldPath, &str) -> Option<State>;

pub const IN_ORDER: [Rescue; 4] = [mend_config, fill_computed, set_neighbour, change_form];

/// The attribute may need others to be set.
fn mend_config(
    subject: &mut Subject,
    _: &Host,
    start: &State,
    field_path: &FieldPath,
    error: &str,
) -> Option<State> {
    if error.is_empty() {
        return None;
    }
    let config = subject.with(&start.config, field_path, subject.samples.first(field_path.field()));
    let (mended, planned) = repair::create(subject, config.clone(), field_path).ok()?;
    (mended != config).then(|| subject.applied(mended, planned.value))
}

/// The provider may parse a computed string that the pretended apply left null.
fn fill_computed(
    subject: &mut Subject,
    host: &Host,
    _: &State,
    field_path: &FieldPath,
    error: &str,
) -> Option<State> {
    let form = forms::ranked(error)[0];
    if subject.is_sdk() || host.refusal.is_some() || !form.is_suggested_by(error) {
        return None;
    }
    subject.filler = form.values().into_iter().next();
    let filled = subject.applied(host.state.config.clone(), host.created.clone());
    if swaps(subject, &filled, field_path, &subject.samples.values(field_path.field())) == Ok(true) {
        return Some(filled);
    }
    subject.filler = None;
    None
}

/// The attribute may be ignored, or refused, unless a switch or an enum near it has a certain value.
fn set_neighbour(
    subject: &mut Subject,
    _: &Host,
    start: &State,
    field_path: &FieldPath,
    error: &str,
) -> Option<State> {
    let mut neighbours = field_path.neighbours(subject.schema);
    neighbours.retain(|other| {
        let field = other.field();
        let has_choices = field.has_type("string") && !subject.samples.learned(field).is_empty();
        (has_choices || field.has_type("bool")) && (error.is_empty() || mentions(error, &field.name))
    });
    neighbours.sort_by_key(|other| !other.field().is_required());
    let choices =
        |other| subject.samples.values(FieldPath::field(other)).into_iter().map(move |value| (other, value));
    let mut settings: Vec<_> = neighbours.iter().flat_map(choices).collect();
    settings.retain(|(other, value)| other.only(&start.value) != Some(value));

    let values = subject.samples.values(field_path.field());
    for (other, value) in settings.into_iter().take(MAX_CONTEXTS) {
        let context = subject.patched(start, other, &value);
        match swaps(subject, &context, field_path, &values) {
            Ok(true) => return Some(context),
            Err(Refusal::NoReply) => break,
            _ => {}
        }
    }
    None
}

/// A string may be parsed although no validator says so. A form that works becomes the attribute's sample.
fn change_form(
    subject: &mut Subject,
    _: &Host,
    start: &State,
    field_path: &FieldPath,
    error: &str,
) -> Option<State> {
    let field = field_path.field();
    let ty = field.plain().filter(|_| scalar_type(field) == Some("string"))?;
    let mut crashes = 0;
    for form in forms::ranked(&format!("{} {error}", field.name)).into_iter().take(MAX_FORMS) {
        match swaps(subject, start, field_path, &values_of(ty, &form.values())) {
            Ok(true) => {
                subject.samples.learn(field, form.values());
                return Some(start.clone());
            }
            Err(Refusal::NoReply) if crashes > 0 => break,
            Err(Refusal::NoReply) => crashes += 1,
            _ => {}
        }
    }
    None
}

/// Whether going from the first value to the second plans a change.
fn swaps(
    subject: &mut Subject,
    start: &State,
    field_path: &FieldPath,
    values: &[Value],
) -> Result<bool, Refusal> {
    let [first, second, ..] = values else { return Ok(false) };
    let from = subject.patched(start, field_path, first);
    trial::run(subject, &from, field_path, second).map(|(effect, _)| effect.is_change())
}
