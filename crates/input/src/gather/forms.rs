//! Whether two inputs hold one plan: copies of it, or its text, its JSON and its saved file.
//!
//! Taking two plans for one makes changes vanish, so whatever both show must agree. Equal times prove nothing, as
//! Terragrunt plans many units in one second.

use std::collections::{BTreeSet, HashMap};

use whyplan_base::{Action, InputKind};
use whyplan_model::plan::{Instance, Mode, Plan};
use whyplan_model::value::fit::fits;
use whyplan_model::value::{Lazy, Value};

/// A plan, and the kind of input that holds it.
pub(super) type Form<'a> = (&'a Plan, InputKind);

/// What the forms of one plan have exactly in common.
pub(super) fn actions(plan: &Plan) -> BTreeSet<(&str, Action)> {
    changes(plan).map(|change| (change.address.as_str(), change.action)).collect()
}

fn changes(plan: &Plan) -> impl Iterator<Item = &Instance> {
    plan.instances.iter().filter(|instance| instance.is_change() && !instance.is_output())
}

/// The two must have the same [`actions`].
pub(super) fn are_of_one_plan((a, a_kind): Form, (b, b_kind): Form) -> bool {
    let times = a.timestamp.as_ref().zip(b.timestamp.as_ref());
    let is_one_kind = a_kind == b_kind;
    if times.is_some_and(|(a, b)| a != b) || !end_alike(a, b, is_one_kind) || !start_alike(a, b) {
        return false;
    }
    // A saved plan and its JSON hold collections in their own ways, and their time speaks for them.
    let agree = if times.is_some() && !is_one_kind { fit_at_top } else { fits };
    let agree = |a: &Option<Lazy>, b: &Option<Lazy>| {
        a.as_ref().zip(b.as_ref()).is_none_or(|(a, b)| agree(&a.load(), &b.load()))
    };
    let theirs: HashMap<_, &Instance> =
        b.instances.iter().map(|instance| (instance.key(), instance)).collect();
    let is_compared = |instance: &&Instance| is_one_kind || (instance.is_change() && !instance.is_output());
    a.instances.iter().filter(is_compared).all(|ours| {
        theirs.get(&ours.key()).is_none_or(|theirs| {
            agree(&ours.refreshed, &theirs.refreshed) && agree(&ours.planned, &theirs.planned)
        })
    })
}

fn fit_at_top(a: &Value, b: &Value) -> bool {
    let mut plain = a.members().iter().filter(|(_, member)| member.scalar_text().is_some());
    plain.all(|(name, member)| b.get(name).scalar_text().is_none() || fits(member, b.get(name)))
}

/// A plan that failed or is cut short must not hide behind a whole one, unless its changes show that it is a part of
/// that one.
fn end_alike(a: &Plan, b: &Plan, is_one_kind: bool) -> bool {
    let is_whole = |plan: &Plan| plan.coverage.changes && !plan.errored;
    if changes(a).next().is_none() && !(is_whole(a) && is_whole(b)) {
        return !is_one_kind && a.errored && b.errored;
    }
    a.errored == b.errored && (!is_one_kind || (is_whole(a), a.incomplete) == (is_whole(b), b.incomplete))
}

/// Whether they have the same state, variables and resources, as far as both record them.
fn start_alike(a: &Plan, b: &Plan) -> bool {
    fn managed(plan: &Plan) -> BTreeSet<&str> {
        let addresses = plan.instances.iter().map(|instance| &instance.address);
        addresses.filter(|address| address.mode() == Mode::Managed).map(|address| address.as_str()).collect()
    }
    let variables_agree = a.variables.iter().zip(&b.variables).all(|(ours, theirs)| {
        let is_plain = |value: &Value| value.scalar_text().is_some();
        let mut shared = ours.iter().filter_map(|(name, value)| Some((value, theirs.get(name)?)));
        shared.all(|(a, b)| !is_plain(a) || !is_plain(b) || fits(a, b))
    });
    let lists_all =
        |plan: &Plan| plan.coverage.unchanged && !plan.incomplete && !plan.errored && !plan.is_refresh_only;
    a.prior_lineage.iter().zip(&b.prior_lineage).all(|(a, b)| a == b)
        && variables_agree
        && (!lists_all(a) || !lists_all(b) || managed(a) == managed(b))
}
