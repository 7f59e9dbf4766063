//! A step in `ignore_changes` is written with a dot where it needs brackets, or the other way round.
//!
//! ```text
//! ignore_changes = [tags.Owner]       tags is a map, so nothing is ignored
//! ignore_changes = [input["stamp"]]   input is an object, so all of it is ignored
//! ```

use whyplan_base::{Action, Cause, Certainty, Fix, code, prose};
use whyplan_model::config::Place;
use whyplan_model::config::ignored::Ignored;
use whyplan_model::value::Step;

use super::Warning;
use crate::Subject;
use crate::ignoring::{self, Keying};

pub(super) fn find(subject: Subject, entry: &Ignored, place: &Place) -> Option<Warning> {
    let path = subject.context.redactor.path(&entry.path, &[]);
    let is_planned = subject.plans_change_of(&path);
    let known = ignoring::miswritten_step(subject, entry);
    let at = known.or_else(|| dot_that_failed(subject, entry).filter(|_| is_planned))?;
    let mut mended = ignoring::entry_for(subject, &path);
    if known.is_none() {
        *mended.is_index.get_mut(at)? = true;
    }
    let (name, outer, list) =
        (code(ignoring::spelled(subject, entry)), code(path.prefix(at)), code("ignore_changes"));
    let (write, so) = (
        code(ignoring::spelled(subject, &mended)),
        if is_planned { ", and the plan changes it" } else { "" },
    );
    let (cause, what) = if known.is_none() {
        (
            Cause::IgnoreSkipped,
            format!("does nothing{so}. {outer} seems to be a map, whose keys take brackets"),
        )
    } else if !entry.is_index[at] {
        (Cause::IgnoreSkipped, format!("does nothing{so}. {outer} is a map, whose keys take brackets"))
    } else if ignoring::reach(subject, entry).is_none() {
        (Cause::IgnoreSkipped, format!("does nothing{so}. {outer} is an object, whose members take dots"))
    } else {
        (Cause::IgnoreWidened, format!("ignores all of {outer}. That is an object, whose members take dots"))
    };
    // An object's member that is no identifier cannot be named at all.
    let is_mendable = mended.path == path;
    let advice = if is_mendable { format!(": write {write}.") } else { ".".to_owned() };
    let fix = Fix::new(prose!("Write it like this")).code(ignoring::snippet(subject, &mended));
    let is_shown = is_planned && known.is_some() && subject.instance.action != Action::Unknown;
    Some(Warning {
        address: subject.instance.address.to_string(),
        path: Some(path.to_string()),
        cause,
        certainty: if is_shown { Certainty::Proven } else { Certainty::Likely },
        summary: prose!("{name} in {list} {what}{advice}"),
        place: place.clone(),
        steps: Vec::new(),
        fix: is_mendable.then_some(fix),
        correction: Vec::new(),
    })
}

/// The last dot on a mapping of unknown kind. On an object it would have worked.
fn dot_that_failed(subject: Subject, entry: &Ignored) -> Option<usize> {
    let is_on_both_sides =
        [subject.refreshed(), subject.planned()].iter().all(|side| !side.at(&entry.path).is_null());
    (1..entry.is_index.len()).rev().find(|&at| {
        is_on_both_sides
            && !entry.is_index[at]
            && matches!(entry.path.steps()[at], Step::Key(_))
            && ignoring::keying(subject, &entry.path.prefix(at)) == Keying::Unsure
    })
}
