//! Learns which values each attribute accepts, by validating junk and reading the complaints.
//!
//! Planning skips most validators, but the provider's own code may choke on what they would have stopped.

use super::samples::{scalar_type, values_of};
use super::subject::Subject;
use super::trail::Trail;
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

pub fn survey(subject: &mut Subject, trails: &[Trail]) {
    let is_open = |trail: &&Trail| {
        let field = trail.field();
        matches!(scalar_type(field), Some("string" | "number")) && subject.samples.learned(field).is_empty()
    };
    let open = trails.iter().filter(is_open).collect();
    for trail in learn(subject, open, ROUNDS_TOGETHER) {
        learn(subject, vec![trail], ROUNDS_ALONE);
    }
}

/// Returns the attributes that were not checked, as they conflict with others of the group.
fn learn<'t, 's>(subject: &mut Subject, group: Vec<&'t Trail<'s>>, rounds: usize) -> Vec<&'t Trail<'s>> {
    let is_number = |trail: &Trail| scalar_type(trail.field()) == Some("number");
    let junk = |trail| (trail, if is_number(trail) { vec![Value::Int(JUNK_NUMBER)] } else { Vec::new() });
    let offers: Vec<_> = group.iter().copied().map(junk).collect();
    let (mut unchecked, mut hopeful) = (Vec::new(), Vec::new());
    for (trail, verdict) in group.into_iter().zip(offer(subject, &offers)) {
        match verdict {
            Verdict::Accepted => {
                let form = forms::named(&trail.field().name).filter(|_| !is_number(trail));
                hopeful.extend(form.map(|form| (trail, vec![form])));
            }
            Verdict::Unchecked => unchecked.push(trail),
            Verdict::Refused(text) if is_number(trail) => {
                subject.samples.learn(trail.field(), hints::numbers(&text).unwrap_or_default());
            }
            Verdict::Refused(text) => match hints::strings(&text) {
                Some(values) => subject.samples.learn(trail.field(), values),
                None => hopeful.push((trail, forms::ranked(&text))),
            },
        }
    }
    for round in 0..rounds {
        hopeful.retain(|(_, forms)| round < forms.len());
        let offers: Vec<_> = hopeful.iter().map(|(trail, forms)| (*trail, forms[round].values())).collect();
        for (verdict, (trail, values)) in offer(subject, &offers).into_iter().zip(offers) {
            if let Verdict::Accepted = verdict {
                subject.samples.learn(trail.field(), values);
            }
        }
        hopeful.retain(|(trail, _)| subject.samples.learned(trail.field()).is_empty());
    }
    unchecked
}

/// Validates one configuration with all these attributes set. There are no verdicts if the call fails.
fn offer(subject: &mut Subject, offers: &[(&Trail, Vec<Value>)]) -> Vec<Verdict> {
    if offers.is_empty() {
        return Vec::new();
    }
    let mut config = subject.samples.least(subject.schema);
    for (trail, scalars) in offers {
        if let Some(ty) = trail.field().plain() {
            subject.samples.place(&mut config, trail, values_of(ty, scalars).swap_remove(0));
        }
    }
    let Some(diagnostics) = subject.validate(&config) else { return Vec::new() };
    let locate = |error: &Diagnostic| {
        let names = error.path.as_ref().map(|path| path.names()).unwrap_or_default();
        let summary = error.summary.to_lowercase();
        let is_about_presence = ABOUT_PRESENCE.iter().any(|words| summary.contains(words));
        Complaint { place: Trail::named(subject.schema, &names), text: error.text(), is_about_presence }
    };
    let mut complaints: Vec<_> = diagnostics.iter().filter(|one| one.is_error()).map(locate).collect();
    complaints.sort_by(|a, b| a.text.cmp(&b.text));
    offers.iter().map(|(trail, _)| verdict(trail, &complaints)).collect()
}

struct Complaint<'s> {
    /// Cut short at a set, and empty when the provider gave none.
    place: Trail<'s>,
    text: String,
    is_about_presence: bool,
}

fn verdict(trail: &Trail, complaints: &[Complaint]) -> Verdict {
    let above = || complaints.iter().filter(|complaint| trail.starts_with(&complaint.place));
    let is_about_it = |complaint: &&Complaint| {
        let is_cut_short = complaint.place.fields().last().is_none_or(|field| field.is_set());
        let is_named = is_cut_short && hints::mentions(&complaint.text, &trail.field().name);
        !complaint.is_about_presence && (complaint.place.starts_with(trail) || is_named)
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
