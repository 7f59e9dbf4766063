//! Learns which values each attribute accepts, by validating junk and reading the complaints.
//!
//! Planning skips most validators, but the provider's own code may choke on what they would have stopped.

use super::field_path::FieldPath;
use super::samples::{scalar_type, values_of};
use super::subject::Subject;
use super::{forms, hints};
use crate::plugin::messages::Diagnostic;
use crate::value::Value;

/// Above most ranges, and within a 32-bit integer.
const JUNK_NUMBER: i64 = 987_654_321;
/// How many forms are offered to the strings that were refused without a hint.
const ROUNDS_TOGETHER: usize = 6;
const ROUNDS_ALONE: usize = 2;

/// Summaries of complaints about which attributes are set. The SDK checks no value below such a complaint.
const ABOUT_PRESENCE: [&str; 4] = ["conflict", "combination", "missing required", "exactlyone"];

enum Verdict {
    Accepted,
    Refused(String),
    Unchecked,
}

pub fn survey(subject: &mut Subject, field_paths: &[FieldPath]) {
    let is_open = |field_path: &&FieldPath| {
        let field = field_path.field();
        matches!(scalar_type(field), Some("string" | "number")) && subject.samples.learned(field).is_empty()
    };
    let open = field_paths.iter().filter(is_open).collect();
    for field_path in learn(subject, open, ROUNDS_TOGETHER) {
        learn(subject, vec![field_path], ROUNDS_ALONE);
    }
}

/// Returns the attributes that were not checked, as they conflict with others of the group.
fn learn<'t, 's>(
    subject: &mut Subject,
    group: Vec<&'t FieldPath<'s>>,
    rounds: usize,
) -> Vec<&'t FieldPath<'s>> {
    let is_number = |field_path: &FieldPath| scalar_type(field_path.field()) == Some("number");
    let junk = |field_path| {
        (field_path, if is_number(field_path) { vec![Value::Int(JUNK_NUMBER)] } else { Vec::new() })
    };
    let offers: Vec<_> = group.iter().copied().map(junk).collect();
    let (mut unchecked, mut hopeful) = (Vec::new(), Vec::new());
    for (field_path, verdict) in group.into_iter().zip(offer(subject, &offers)) {
        match verdict {
            Verdict::Accepted => {
                let form = forms::named(&field_path.field().name).filter(|_| !is_number(field_path));
                hopeful.extend(form.map(|form| (field_path, vec![form])));
            }
            Verdict::Unchecked => unchecked.push(field_path),
            Verdict::Refused(text) if is_number(field_path) => {
                subject.samples.learn(field_path.field(), hints::numbers(&text).unwrap_or_default());
            }
            Verdict::Refused(text) => match hints::strings(&text) {
                Some(values) => subject.samples.learn(field_path.field(), values),
                None => hopeful.push((field_path, forms::ranked(&text))),
            },
        }
    }
    for round in 0..rounds {
        hopeful.retain(|(_, forms)| round < forms.len());
        let offers: Vec<_> =
            hopeful.iter().map(|(field_path, forms)| (*field_path, forms[round].values())).collect();
        for (verdict, (field_path, values)) in offer(subject, &offers).into_iter().zip(offers) {
            if let Verdict::Accepted = verdict {
                subject.samples.learn(field_path.field(), values);
            }
        }
        hopeful.retain(|(field_path, _)| subject.samples.learned(field_path.field()).is_empty());
    }
    unchecked
}

/// Validates one configuration with all these attributes set. There are no verdicts if the call fails.
fn offer(subject: &mut Subject, offers: &[(&FieldPath, Vec<Value>)]) -> Vec<Verdict> {
    if offers.is_empty() {
        return Vec::new();
    }
    let mut config = subject.samples.least(subject.schema);
    for (field_path, scalars) in offers {
        if let Some(ty) = field_path.field().plain() {
            subject.samples.place(&mut config, field_path, values_of(ty, scalars).swap_remove(0));
        }
    }
    let Some(diagnostics) = subject.validate(&config) else { return Vec::new() };
    let locate = |error: &Diagnostic| {
        let names = error.path.as_ref().map(|path| path.names()).unwrap_or_default();
        let summary = error.summary.to_lowercase();
        let is_about_presence = ABOUT_PRESENCE.iter().any(|words| summary.contains(words));
        Complaint { place: FieldPath::named(subject.schema, &names), text: error.text(), is_about_presence }
    };
    let mut complaints: Vec<_> = diagnostics.iter().filter(|one| one.is_error()).map(locate).collect();
    complaints.sort_by(|a, b| a.text.cmp(&b.text));
    offers.iter().map(|(field_path, _)| verdict(field_path, &complaints)).collect()
}

struct Complaint<'s> {
    /// Cut short at a set, and empty when the provider gave none.
    place: FieldPath<'s>,
    text: String,
    is_about_presence: bool,
}

fn verdict(field_path: &FieldPath, complaints: &[Complaint]) -> Verdict {
    let above = || complaints.iter().filter(|complaint| field_path.starts_with(&complaint.place));
    let is_about_it = |complaint: &&Complaint| {
        let is_cut_short = complaint.place.fields().last().is_none_or(|field| field.is_set());
        let is_named = is_cut_short && hints::mentions(&complaint.text, &field_path.field().name);
        !complaint.is_about_presence && (complaint.place.starts_with(field_path) || is_named)
    };
    let texts: Vec<&str> = above().filter(is_about_it).map(|complaint| complaint.text.as_str()).collect();
    if !texts.is_empty() {
        Verdict::Refused(texts.join("\n"))
    } else if above().any(|complaint| complaint.is_about_presence && !complaint.place.fields().is_empty()) {
        Verdict::Unchecked
    } else {
        Verdict::Accepted
    }
}
