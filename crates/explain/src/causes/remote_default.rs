//! The config says nothing, the remote object has a value, and the plan tries to remove it.
//!
//! ```text
//! config     (no execution_class)
//! refreshed  execution_class = "STANDARD"
//! planned    execution_class = null
//! ```
//!
//! Write the remote's value in the config. An argument that you have just taken out looks the same, so this is only
//! possible until the refresh, an import or the previous plan speaks for it.

use whyplan_base::{Act, Certainty, code, listed, prose};
use whyplan_model::plan::config::Setting;
use whyplan_model::value::{Kind, Step};

use crate::attribute::Attribute;
use crate::{Axis, Cause, Find, Finding, Fix, FixKind, Rule, fixes, ignoring, wording};

pub static CAUSE: Cause = Cause {
    fixes: &[FixKind::KeepsIntent, FixKind::HidesDiff],
    remote_habit: Some(Act::Fills),
    ..Cause::new("remote-default", "filled in by the API", Axis::Origin)
};

pub(super) const RULES: &[Rule] = &[Rule { rank: 60, find: Find::Attribute(find) }];

fn find(attribute: &Attribute) -> Option<Finding> {
    let finding = if attribute.document.is_some() { in_document(attribute) } else { in_argument(attribute) }?;
    let topic = prose!("The API may fill in {}", code(attribute.path.without_indices()));
    Some(finding.topic(topic).fix(ignoring::fix(attribute)))
}

fn in_argument(attribute: &Attribute) -> Option<Finding> {
    // A key that leaves a map is absent afterwards. Someone added or removed those, nearly always.
    let is_argument = attribute.after().kind != Kind::Absent
        || matches!(attribute.path.steps().last(), Some(Step::Index(_)));
    let is_unset = matches!(attribute.setting, Setting::Unset | Setting::NoBlock);
    if !is_argument || !is_unset || attribute.before().is_empty() || !attribute.after().is_empty() {
        return None;
    }
    // The state held null until the refresh, and an import has seen nothing but the remote.
    let has_appeared = attribute.drift.as_ref().is_some_and(|drift| drift.stored.is_null());
    let has_returned = attribute.history.is_return();
    let is_likely = has_appeared || has_returned || attribute.subject.instance.importing;
    let (name, forces) = (attribute.name(), attribute.and_forces());
    let held = wording::quote(attribute.before()).unwrap_or("a value".into());
    let summary = if attribute.after().partial {
        prose!(
            "The remote object has blocks of {name} that the config lacks. The plan tries to remove \
             them{forces}."
        )
    } else {
        prose!(
            "The config does not set {name}, but the remote object has {held}. The plan tries to remove \
             it{forces}."
        )
    };
    let evidence = if has_appeared {
        prose!("The state held no value until this refresh, so the API or someone outside Terraform set it.")
    } else if has_returned {
        prose!("Removing it did not last, so the API fills it in.")
    } else if is_likely {
        prose!("The value comes from the object that is being imported.")
    } else {
        prose!(
            "If the argument was never written, the API filled it in and this returns after each apply. If \
             it was just taken out, this is that edit. The previous plan or config would tell."
        )
    };
    let finding =
        Finding::new(&CAUSE, if is_likely { Certainty::Likely } else { Certainty::Possible }, summary)
            .brief(prose!("{name} is not in the config; the remote has {held}"))
            .because(evidence);
    Some(finding.fix(fixes::pin(prose!("Write the remote's value in the config"), attribute)))
}

/// An API that stores a document often returns it with its defaults written out.
fn in_document(attribute: &Attribute) -> Option<Finding> {
    let ((syntax, _), deltas) = attribute.document.as_ref().zip(attribute.dropped_keys())?;
    let certainty = if attribute.history.is_return() { Certainty::Likely } else { Certainty::Possible };
    let (name, forces) = (attribute.name(), attribute.and_forces());
    let keys = listed(deltas.iter().map(|delta| code(&delta.path)));
    let summary =
        prose!("The remote's {} in {name} has {keys}, which the config leaves out{forces}.", syntax.name());
    let finding = Finding::new(&CAUSE, certainty, summary)
        .brief(prose!("{name} only drops keys, which the API may have filled in"))
        .because(prose!(
            "Nothing else in it differs. The previous plan would tell an API's defaults from an edit."
        ));
    Some(finding.fix(Fix::new(
        FixKind::KeepsIntent,
        prose!("If you did not remove them, write those keys in the config"),
    )))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::*;

    #[test]
    fn a_value_that_the_refresh_brought_is_the_apis() {
        assert_eq!(
            Example::new([
                update(r#"{"class": "STANDARD"}"#, r#"{"class": null}"#).stored(r#"{"class": null}"#)
            ])
            .arguments("")
            .finds(&CAUSE),
            Some(Certainty::Likely)
        );
    }

    #[test]
    fn a_key_that_leaves_a_map_is_not() {
        assert_eq!(
            Example::new([update(r#"{"tags": {"a": "1", "b": "2"}}"#, r#"{"tags": {"a": "1"}}"#)])
                .arguments(r#"tags = { a = "1" }"#)
                .finds(&CAUSE),
            None
        );
    }
}
