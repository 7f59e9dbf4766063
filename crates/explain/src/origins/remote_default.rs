//! The configuration says nothing, the remote holds a value, and the plan wants it gone.
//!
//! ```text
//! config     (no execution_class)
//! refreshed  execution_class = "STANDARD"
//! planned    execution_class = null
//! ```

use whyplan_base::{Cause, Certainty, Fix, code, listed, prose};
use whyplan_eval::diff::{self, Delta};
use whyplan_model::plan::config::Setting;
use whyplan_model::value::{Kind, Step};

use crate::attribute::Attribute;
use crate::{Finding, fixes, ignoring, wording};

pub(super) fn find(attribute: &Attribute) -> Option<Finding> {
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
            "The remote object has blocks of {name} that the config lacks. The plan tries to remove them{forces}."
        )
    } else {
        prose!(
            "The config does not set {name}, but the remote object has {held}. The plan tries to remove it{forces}."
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
            "If the argument was never written, the API filled it in and this returns after each apply. If it was just \
             taken out, this is that edit. The previous plan or config would tell."
        )
    };
    let finding = Finding::new(
        Cause::RemoteDefault,
        if is_likely { Certainty::Likely } else { Certainty::Possible },
        summary,
    )
    .brief(prose!("{name} is not in the config; the remote has {held}"))
    .because(evidence);
    Some(finding.fix(fixes::pin(prose!("Write the remote's value in the config"), attribute)))
}

/// The real differences in its document, if each is a setting that the plan drops.
fn dropped_keys(attribute: &Attribute) -> Option<Vec<Delta>> {
    let (_, inner) = attribute.document.as_ref()?;
    let deltas: Vec<Delta> =
        diff::deltas(inner.clone()).into_iter().filter(|delta| !delta.diff.is_cosmetic()).collect();
    let is_dropped_setting = |delta: &Delta| {
        delta.diff.after.is_null()
            && !delta.diff.before.is_collection()
            && matches!(delta.path.steps().last(), Some(Step::Key(_)))
    };
    (!deltas.is_empty() && deltas.iter().all(is_dropped_setting)).then_some(deltas)
}

pub(super) fn only_drops_keys(attribute: &Attribute) -> bool {
    dropped_keys(attribute).is_some()
}

/// An API that stores a document often returns it with its defaults written out.
fn in_document(attribute: &Attribute) -> Option<Finding> {
    let ((syntax, _), deltas) = attribute.document.as_ref().zip(dropped_keys(attribute))?;
    let certainty = if attribute.history.is_return() { Certainty::Likely } else { Certainty::Possible };
    let (name, forces) = (attribute.name(), attribute.and_forces());
    let keys = listed(deltas.iter().map(|delta| code(&delta.path)));
    let summary =
        prose!("The remote's {} in {name} has {keys}, which the config leaves out{forces}.", syntax.name());
    let finding = Finding::new(Cause::RemoteDefault, certainty, summary)
        .brief(prose!("{name} only drops keys, which the API may have filled in"))
        .because(prose!(
            "Nothing else in it differs. The previous plan would tell an API's defaults from an edit."
        ));
    Some(finding.fix(Fix::new(prose!("If you did not remove them, write those keys in the config"))))
}
