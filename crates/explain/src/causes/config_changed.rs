//! The config asks for another value than the state holds, and nothing else explains it.
//!
//! ```text
//! state   instance_type = "t3.micro"
//! config  instance_type = "t3.small"
//! ```
//!
//! If you meant the edit, there is nothing to fix. One plan cannot tell an edit from a diff that returns after each apply,
//! so give the previous plan if you edited nothing.

use whyplan_base::{Certainty, Prose, StableSort, code, prose};
use whyplan_model::plan::config::Setting;
use whyplan_model::schema::Setter;

use crate::attribute::Attribute;
use crate::{
    Axis, Cause, Find, Finding, Fix, FixKind, History, Role, Rule, Weight, fixes, ignoring, wording,
};

pub static CAUSE: Cause = Cause {
    fixes: &[FixKind::UndoesEdit, FixKind::HidesDiff],
    weight: Weight::Fallback,
    ..Cause::new("config-changed", "config differs", Axis::Origin)
};

pub(super) const RULES: &[Rule] = &[Rule { rank: 120, find: Find::Attribute(find) }];

fn find(attribute: &Attribute) -> Option<Finding> {
    if !attribute.has_known_change() || attribute.is_put_back() || attribute.history == History::Returned {
        return None;
    }
    let (name, what, forces) = (attribute.name(), wording::what_happens(attribute), attribute.and_forces());
    let is_dropped = attribute.setting == Setting::Unset && attribute.after().is_empty();
    let (certainty, summary) = match &attribute.setting {
        Setting::Unset if is_dropped => {
            let is_new = attribute.history == History::New && attribute.subject.context.plan.coverage.drift;
            let certainty = if is_new { Certainty::Likely } else { Certainty::Possible };
            (certainty, prose!("{name} {what}{forces}. It may have been taken out of the config."))
        }
        Setting::Unset if attribute.subject.setter(attribute.path) == Some(Setter::Provider) => (
            Certainty::Possible,
            prose!(
                "{name} {what}{forces}. Only the provider sets it, perhaps from something else in the \
                 config."
            ),
        ),
        Setting::Unset => (
            Certainty::Likely,
            prose!(
                "{name} {what}{forces}. The resource does not set it, so the provider supplies the new \
                 value."
            ),
        ),
        Setting::Unrecorded => {
            let is_unseen = attribute.after().is_hidden() || attribute.may_be_masked_unknown();
            let is_open = is_unseen || attribute.dropped_keys().is_some() || attribute.history.is_return();
            (if is_open { Certainty::Possible } else { Certainty::Likely }, prose!("{name} {what}{forces}."))
        }
        _ => (Certainty::Likely, prose!("In the config, {name} {what}{forces}.")),
    };
    let brief = match attribute.role {
        Role::Forces => prose!("{name} changes and cannot be updated in place"),
        _ => prose!("{name} {what}"),
    };
    let overwritten = attribute.drift.as_ref().map(|drift| {
        let from = wording::quote(drift.stored).map(|stored| format!(", from {stored}")).unwrap_or_default();
        prose!("It was also changed outside Terraform{from}. The plan overwrites that.")
    });
    let keep = (attribute.role == Role::Forces && attribute.setting.is_written()).then(|| {
        let fix = fixes::restore(prose!("To keep the object, keep the value that it has"), attribute);
        Fix { kind: FixKind::UndoesEdit, ..fix }
    });
    let finding = Finding::new(&CAUSE, certainty, summary)
        .brief(brief)
        .topic(topic(attribute))
        .because(written_as(attribute))
        .because(overwritten)
        .because(doubt(attribute))
        .fix(keep);
    let title = prose!("If nobody edited it and it keeps returning, ignore {name}");
    Some(finding.fix(ignoring::fix(attribute).map(|fix| Fix { title, ..fix })))
}

fn doubt(attribute: &Attribute) -> Prose {
    match attribute.history {
        History::New => prose!("The previous plan did not change it, so this difference is new."),
        History::MovedOn => prose!("The previous plan set the value that it now leaves, so that apply held."),
        _ if !attribute.subject.context.plan.coverage.drift => prose!(
            "That reads as an edit of the config. But this input does not record all drift, so an outside \
             change that is put back, or a diff that returns after each apply, would look the same."
        ),
        _ => prose!(
            "One plan cannot tell an edit from a diff that returns after each apply. The previous plan \
             would."
        ),
    }
}

/// The same new value in many resources is one edit.
fn topic(attribute: &Attribute) -> Prose {
    let (name, before, after) =
        (code(attribute.path.without_indices()), attribute.before(), attribute.after());
    match wording::quote_both(attribute.diff) {
        Some((old, new)) if !before.is_null() && !after.is_null() => prose!("{name}: {old} → {new}"),
        _ => prose!("{name} changes in {}", code(attribute.subject.instance.address.local())),
    }
}

fn written_as(attribute: &Attribute) -> Option<Prose> {
    let redactor = &attribute.subject.context.redactor;
    Some(match &attribute.setting {
        Setting::Constant => prose!("The config writes the new value as a constant."),
        Setting::Unset if attribute.subject.block.is_none() => return None,
        Setting::Unset => {
            prose!("The resource's block does not set it. A default, or the provider's block, may.")
        }
        Setting::Dynamic(references) if references.is_empty() => {
            prose!("The config computes it with a function, from constants.")
        }
        Setting::Dynamic(references) => {
            let trace = attribute.trace();
            let inputs = [&trace.root_variables[..], &trace.dead_ends].concat();
            let mut inputs: Vec<String> = (if inputs.is_empty() { references } else { &inputs })
                .iter()
                .map(|r| redactor.address(r))
                .collect();
            inputs.stable_sort();
            inputs.dedup();
            prose!("The config takes it from {}.", wording::names(inputs.iter().map(String::as_str)))
        }
        Setting::NoBlock | Setting::Unrecorded => return None,
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::*;

    #[test]
    fn a_new_value_in_the_config_is_an_edit() {
        assert_eq!(
            Example::new([update(r#"{"size": 1}"#, r#"{"size": 2}"#)]).arguments("size = 2").finds(&CAUSE),
            Some(Certainty::Likely)
        );
    }

    #[test]
    fn a_value_that_only_puts_drift_back_is_no_edit() {
        assert_eq!(
            Example::new([update(r#"{"size": 1}"#, r#"{"size": 2}"#).stored(r#"{"size": 2}"#)])
                .arguments("size = 2")
                .finds(&CAUSE),
            None
        );
    }

    #[test]
    fn the_words_of_a_dropped_value_do_not_say_who_wrote_it() {
        for old in ["STANDARD", "Managed by Terraform"] {
            let example = Example::new([update(&format!(r#"{{"class": "{old}"}}"#), r#"{"class": null}"#)]);
            assert_ne!(example.arguments("").finds(&CAUSE), Some(Certainty::Likely));
        }
    }
}
