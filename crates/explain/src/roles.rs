//! Tells the differences that matter from those that follow from them.
//!
//! A replacement is planned as a new object, so computed attributes turn unknown and empty ones turn
//! null. Those are effects. Only the replace paths name causes.

use std::collections::HashSet;

use whyplan_base::Action;
use whyplan_eval::diff::{self, Delta, Diff, spelling};
use whyplan_model::conventions::CONVENTIONS;
use whyplan_model::plan::config::Setting;
use whyplan_model::schema::Setter;
use whyplan_model::value::{Kind, Path, Step, Value};

use super::attribute::unknown_setting;
use super::upstream::Upstream;
use super::{drift, siblings};
use crate::Subject;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// It forces the replacement.
    Forces,
    Changes,
    /// It differs only because a new object is planned.
    Effect,
    /// The provider's copy of another attribute that changes, as `tags_all` is of `tags`.
    Mirror,
}

impl Role {
    pub fn needs_explaining(self) -> bool {
        matches!(self, Role::Forces | Role::Changes)
    }
}

pub(super) fn assign(subject: Subject, upstream: &Upstream) -> Vec<Role> {
    let deltas = subject.deltas();
    let is_replaced = subject.instance.action == Action::Replace;
    let is_written = |delta: &Delta| match subject.setting(&delta.path.prefix(1)) {
        Setting::Unrecorded => CONVENTIONS.original_of(delta.path.attribute()).is_none(),
        setting => setting.is_written(),
    };
    let originals: HashSet<Entry> =
        deltas.iter().filter_map(|delta| entry(delta).filter(|_| is_written(delta))).collect();
    let role = |delta: &Delta| match entry(delta) {
        Some(entry) if originals.contains(&entry) && !is_written(delta) => Role::Mirror,
        _ if is_refiled(subject, delta) => Role::Mirror,
        // The new object is planned without `ignore_changes`.
        _ if is_replaced && subject.ignores(&delta.path) => Role::Effect,
        _ if is_replaced && is_effect(subject, delta) && !upstream.held_another_id(subject, delta) => {
            Role::Effect
        }
        _ => Role::Changes,
    };
    let mut roles: Vec<Role> = deltas.iter().map(role).collect();
    for path in subject.replace_paths() {
        for at in forcing(subject, &roles, path) {
            roles[at] = Role::Forces;
        }
    }
    roles
}

fn is_refiled(subject: Subject, delta: &Delta) -> bool {
    let is_source = |drift: &Delta| drift.path == delta.path && drift::already_in(subject, drift).is_some();
    delta.diff.after.is_null() && subject.drift_at(&delta.path).any(is_source)
}

/// A changed map entry, without the name of its map. Text does not tell whether two secrets are equal.
type Entry<'a> = (&'a [Step], [Option<&'a Value>; 2]);

fn entry(delta: &Delta) -> Option<Entry<'_>> {
    match delta.path.steps() {
        [_, inner @ ..] if matches!(inner, [Step::Key(_)]) => Some((
            inner,
            [&delta.diff.before, &delta.diff.after]
                .map(|side| Some(side).filter(|side| !side.is_opaque() && !side.is_null())),
        )),
        _ => None,
    }
}

/// The deltas that a replace path stands for. Terraform compares lists by index and we align them,
/// so a path with an index may point beside the element that we show as added or removed.
pub(super) fn forcing(subject: Subject, roles: &[Role], path: &Path) -> Vec<usize> {
    let is_real = |(at, _): &(usize, &Delta)| roles[*at].needs_explaining();
    let places = |deltas: &mut dyn Iterator<Item = (usize, &Delta)>| {
        Some(deltas.map(|(at, _)| at).collect::<Vec<_>>()).filter(|found| !found.is_empty())
    };
    let shifts = |(_, delta): &(usize, &Delta)| {
        let is_element = matches!(delta.path.steps().last(), Some(Step::Index(_)));
        is_element && path.is_within(&delta.path.prefix(delta.path.steps().len() - 1))
    };
    // One insertion shifts every later index, and the first few that we show are enough to name it.
    const MAX_TRIED: usize = 256;
    places(&mut subject.deltas_at(path).filter(is_real))
        .or_else(|| {
            places(&mut subject.deltas_at(&path.prefix(1)).take(MAX_TRIED).filter(is_real).filter(shifts))
        })
        .or_else(|| places(&mut subject.deltas_at(path)))
        .unwrap_or_default()
}

fn is_effect(subject: Subject, delta: &Delta) -> bool {
    let diff = &delta.diff;
    if matches!(unknown_setting(subject, delta), Some(Setting::Dynamic(_))) || diff.has_moves() {
        return false;
    }
    if subject.setter(&delta.path) == Some(Setter::Provider) {
        return true;
    }
    // With no replace paths, an argument that was dropped may be the very cause.
    let may_forget = subject.context.plan.coverage.replace_paths;
    if may_forget
        && matches!(subject.setting(&delta.path), Setting::Unset | Setting::NoBlock)
        && diff.after.is_blank()
    {
        return true;
    }
    // Text masks an unknown that is sensitive, and a new object has many.
    if siblings::may_be_masked_unknown(subject, delta) {
        return true;
    }
    let is_reset = |leaf: &Diff| {
        let documents = || {
            leaf.before
                .as_str()
                .zip(leaf.after.as_str())
                .and_then(|(old, new)| diff::compare_documents(old, new))
        };
        leaf.after.is_unknown()
            || leaf.is_cosmetic()
            || (may_forget && documents().is_some_and(|(_, inner)| inner.is_cosmetic()))
            || (may_forget
                && (diff.is_set() && leaf.after.kind == Kind::Null || spelling::is_shorthand(leaf)))
    };
    diff.leaves().into_iter().all(is_reset)
}
