//! `timestamp()`, `uuid()` and `bcrypt()` give another result on every run, so the value is unknown in every plan.
//!
//! ```text
//! config  triggers = { run = uuid() }
//! plan    run = (known after apply)
//! ```
//!
//! Keep the value in the state, with `time_static`, `random_uuid` or `random_password`. A plan does not record function
//! names, so without the config this goes by what the old value looks like.

use whyplan_base::{Certainty, code, prose};
use whyplan_eval::evaluate::{End, Val};
use whyplan_model::conventions::CONVENTIONS;
use whyplan_model::plan::config::Setting;
use whyplan_model::value::{Path, Step, Value};

use crate::attribute::Attribute;
use crate::clues::old_value::{self, Clue};
use crate::clues::provider_block;
use crate::upstream::Basis;
use crate::{Axis, Cause, Find, Finding, Fix, FixKind, Follows, Role, Rule, Site, ignoring};

pub static CAUSE: Cause = Cause {
    fixes: &[FixKind::KeepsIntent, FixKind::HidesDiff],
    follows: Follows::Function,
    ..Cause::new("impure-function", "new on every run", Axis::Origin)
};

pub(super) const RULES: &[Rule] = &[Rule { rank: 20, find: Find::Attribute(find) }];

/// So many entries show whether a map holds only strings.
const MAX_ENTRIES: usize = 32;

fn find(attribute: &Attribute) -> Option<Finding> {
    in_config(attribute).or_else(|| inferred(attribute))
}

/// The sources show the call.
fn in_config(attribute: &Attribute) -> Option<Finding> {
    let redactor = &attribute.subject.context.redactor;
    let (mut path, mut places) = (attribute.path.clone(), Vec::new());
    let (function, certainty, evidence) =
        match attribute.unknowns()?.trace.functions.iter().find(|(name, ..)| *name != "plantimestamp") {
            Some((function, is_sure, via)) => {
                path = entry_from(attribute.subject.configured()?.value.at(&path).0, function, path);
                let via: Vec<String> = via.iter().map(|name| code(redactor.address(name))).collect();
                let evidence = if via.is_empty() {
                    prose!("Its expression calls it.")
                } else {
                    prose!("It gets there through {}.", via.join(", then "))
                };
                (*function, if *is_sure { Certainty::Proven } else { Certainty::Likely }, evidence)
            }
            None => {
                let (function, provenance) = provider_block::unknown_function(attribute)?;
                places = provenance.hops().cloned().collect();
                (
                    function,
                    Certainty::Likely,
                    prose!("The provider's block calls it, for a default that it adds to each resource."),
                )
            }
        };
    let (function, forces) = (format!("{function}()"), attribute.and_forces());
    let name = if path == *attribute.path { attribute.name() } else { code(&path) };
    let summary = prose!(
        "{name} comes from {}, which is new on every run. So it is unknown in every plan{forces}.",
        code(&function)
    );
    let finding = Finding::new(&CAUSE, certainty, summary)
        .brief(prose!("{name} gets a new value on every run"))
        .topic(prose!("{} is new on every run", code(path.without_indices())))
        .because(evidence)
        .recurs(true)
        .fix(keep_in_state(&function).at(Site::Last))
        .fix(places.is_empty().then(|| ignoring::fix_at(attribute, &path)).flatten());
    Some(Finding { path: Some(path), places, ..finding })
}

/// A plan may have a whole map unknown for one entry's sake. `value` is the config's at `path`.
fn entry_from(value: &Val, function: &str, path: Path) -> Path {
    let is_from = |part: &&Val| {
        part.provenances
            .iter()
            .any(|provenance| matches!(provenance.end, End::Function(name) if name == function))
    };
    let entry = value
        .entries()
        .iter()
        .find(|(_, entry)| entry.all_marks() == 0 && value.marks == 0 && entry.parts().iter().any(is_from));
    entry.map_or(path.clone(), |(key, entry)| entry_from(entry, function, path.key(key)))
}

/// A plan records no function names, so this goes by what the old value looks like.
fn inferred(attribute: &Attribute) -> Option<Finding> {
    let unknowns = attribute.unknowns()?;
    let clue = old_value::find(attribute.before(), attribute.path);
    if unknowns.trace.is_evaluated && (clue.is_none() || !unknowns.trace.is_open()) {
        return None;
    }
    let references = match &unknowns.setting {
        Setting::Dynamic(references) => Some(references),
        Setting::Unrecorded if clue.as_ref().is_some_and(|clue| is_surely_configured(attribute, clue)) => {
            None
        }
        _ => return None,
    };
    let is_dated = clue.as_ref().is_some_and(|clue| clue.function == "timestamp()");
    let is_traced = |certainty, basis| certainty == Certainty::Proven || basis == Basis::Value || !is_dated;
    if unknowns.sources.iter().any(|source| is_traced(source.certainty, source.basis)) {
        return None;
    }
    // In a block, unknown members that no expression names are the provider's.
    let is_block = attribute.after().children().any(Value::is_mapping);
    if clue.is_none() && is_block {
        return None;
    }
    let has_no_other_input =
        unknowns.trace.dead_ends.is_empty() || attribute.subject.instance.dependencies == Some(Vec::new());
    let is_only_reading = match references {
        Some(references) => {
            references.is_empty()
                || (has_no_other_input && (clue.is_some() || !attribute.has_changed_sibling()))
        }
        None => !attribute.relations.upstream.may_have_source(attribute.subject),
    };
    let is_likely = is_only_reading || clue.as_ref().is_some_and(|clue| clue.is_strong);
    if !is_likely && references.is_none() {
        return None;
    }

    let (function, path) =
        clue.clone().map_or(("", attribute.path.clone()), |clue| (clue.function, clue.path));
    let called = if function.is_empty() {
        format!("{}, {} or {}", code("timestamp()"), code("uuid()"), code("bcrypt()"))
    } else {
        code(function)
    };
    let (name, forces) =
        (if path == *attribute.path { attribute.name() } else { code(&path) }, attribute.and_forces());
    let seems = if is_likely { "seems to" } else { "may" };
    let summary = prose!(
        "{name} {seems} come from {called}, which is new on every run. So it is unknown in every \
         plan{forces}."
    );
    let evidence = if references.is_none() {
        prose!("It is in a place that the config sets, and nothing in the plan is seen to feed it.")
    } else if references.is_some_and(Vec::is_empty) {
        prose!(
            "Its expression refers to nothing, yet is unknown. Only {}, {} and {} do that.",
            code("timestamp()"),
            code("uuid()"),
            code("bcrypt()")
        )
    } else {
        prose!("The config sets it, and nothing that the plan shows it to refer to is unknown.")
    };
    let finding =
        Finding::new(&CAUSE, if is_likely { Certainty::Likely } else { Certainty::Possible }, summary)
            .brief(prose!("{name} {seems} get a new value on every run"))
            .topic(prose!("{} {seems} be new on every run", code(path.without_indices())))
            .because(evidence)
            .because(clue.map(|_| {
                prose!(
                    "The value that it had looks like a result of {called}. A plan does not record function \
                     names."
                )
            }))
            .recurs(is_likely);
    let finding = finding.fix(keep_in_state(function)).fix(ignoring::fix(attribute));
    Some(Finding { path: Some(path), ..finding })
}

/// Providers compute times and ids too, but not in the maps that are there for users to fill, and their times force nothing.
fn is_surely_configured(attribute: &Attribute, Clue { function, path, .. }: &Clue) -> bool {
    let is_entry = matches!(path.steps(), [Step::Key(_), Step::Key(_)])
        && attribute
            .subject
            .refreshed()
            .get(path.attribute())
            .children()
            .take(MAX_ENTRIES)
            .all(|entry| entry.as_str().is_some() || entry.is_opaque());
    let is_users =
        |key: &str| CONVENTIONS.user_maps.has_ending_of(key) || CONVENTIONS.user_values.has_ending_of(key);
    let is_user_map = path.steps().iter().any(|step| matches!(step, Step::Key(key) if is_users(key)));
    let is_forced = attribute.role == Role::Forces;
    attribute.is_never_computed() || is_user_map || (is_forced && (is_entry || *function == "timestamp()"))
}

fn keep_in_state(function: &str) -> Fix {
    let snippet = match function {
        "uuid()" => {
            "resource \"random_uuid\" \"this\" {}\n\n# use random_uuid.this.result in place of uuid()"
        }
        "timestamp()" => {
            "resource \"time_static\" \"this\" {}\n\n# use time_static.this.rfc3339 in place of timestamp()"
        }
        _ => {
            let stand_ins = ["time_static", "random_uuid", "random_password"].map(code);
            return Fix::new(
                FixKind::KeepsIntent,
                prose!(
                    "Keep the value in the state, with {}, {} or {}",
                    stand_ins[0],
                    stand_ins[1],
                    stand_ins[2]
                ),
            );
        }
    };
    Fix::new(FixKind::KeepsIntent, prose!("Keep the value in the state"))
        .code(snippet.to_owned())
        .note(prose!("It changes one last time, and then stays."))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::*;

    #[test]
    fn the_config_calls_the_function() {
        assert_eq!(
            Example::new([update(r#"{"run": "a"}"#, r#"{"run": "?"}"#)])
                .arguments("run = uuid()")
                .finds(&CAUSE),
            Some(Certainty::Proven)
        );
    }

    #[test]
    fn a_time_that_the_provider_computes_is_not_from_a_function() {
        assert_eq!(
            Example::new([update(r#"{"modified": "2026-01-01T09:00:00Z"}"#, r#"{"modified": "?"}"#)])
                .arguments("")
                .finds(&CAUSE),
            None
        );
    }
}
