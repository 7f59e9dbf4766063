//! What is predicted for one instance. Where something cannot be decided, it is planned twice: once with the least
//! change that may come of it, and once with the most. Only what both plans agree on is stated.

use std::cell::RefCell;

use whyplan_base::{Action, Gap, Prose, prose};
use whyplan_model::plan::Instance;
use whyplan_model::schema::Shape;

use super::marks;
use crate::evaluate::{Data, Evaluator, Keys, Val};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Extreme {
    Least,
    Most,
}

/// One of the two plans while it is made.
pub(super) struct Attempt {
    pub extreme: Extreme,
    /// Each is a clause, marked up.
    doubts: RefCell<Vec<String>>,
}

pub(super) struct Forecast {
    least: Instance,
    limit: Option<Box<Instance>>,
    /// Why the action is unknown, if the two differ in it.
    remark: Option<Prose>,
}

impl Attempt {
    /// Notes what cannot be decided, and says whether to take it as a change.
    pub fn assumes_change(&self, doubt: String) -> bool {
        self.doubts.borrow_mut().push(doubt);
        self.extreme == Extreme::Most
    }
}

impl Forecast {
    pub fn of(plan: impl Fn(&Attempt) -> Instance) -> Self {
        let attempt = |extreme| {
            let attempt = Attempt { extreme, doubts: RefCell::default() };
            (plan(&attempt), attempt.doubts.into_inner())
        };
        let (least, mut doubts) = attempt(Extreme::Least);
        if doubts.is_empty() {
            return Self { least, limit: None, remark: None };
        }
        let limit = attempt(Extreme::Most).0;
        let outcomes = match (least.action, limit.action) {
            (Action::NoOp, Action::Replace) => "It may stay as it is, or even be replaced",
            (Action::NoOp, Action::Update) => "It may stay as it is or be updated",
            (Action::NoOp, _) => "It may be read now or during the apply",
            (Action::Update, _) => "It may be updated or replaced",
            _ => "It may not be replaced after all",
        };
        doubts.dedup();
        let remark = Some(prose!("{outcomes}: {}.", doubts.join(", and ")));
        Self { least, limit: Some(Box::new(limit)), remark }
    }

    /// For an object whose present values we do not have, so that anything may happen to it.
    pub fn blind(instance: Instance, remark: Option<Prose>) -> Self {
        let least =
            Instance { action: Action::NoOp, stored: None, refreshed: None, planned: None, ..instance };
        Self { limit: Some(Box::new(Instance { action: Action::Replace, ..least.clone() })), least, remark }
    }

    /// The two are the same where there is no doubt.
    pub fn extremes(&self) -> [&Instance; 2] {
        [&self.least, self.limit.as_deref().unwrap_or(&self.least)]
    }

    /// What references to it see. `None` when it has no values.
    pub fn seen(&self, evaluator: &Evaluator, shape: &Shape) -> Option<Val> {
        let seen = |instance| evaluator.as_planned(&marks::as_seen(instance, shape), shape);
        let least = seen(&self.least)?;
        let Some(limit) = &self.limit else { return Some(least) };
        Some(agreed(&least, &seen(limit)?))
    }

    pub fn stated(self) -> Instance {
        let mut instance = self.least;
        if self.limit.is_some_and(|limit| limit.action != instance.action) {
            instance.planned = instance.planned.or_else(|| instance.refreshed.clone());
            (instance.action, instance.reason) = (Action::Unknown, None);
            instance.remarks.extend(self.remark);
        }
        instance
    }
}

fn agreed(least: &Val, limit: &Val) -> Val {
    let undecided = || least.with(Val::gap(Gap::Undecided)).marked(least.all_marks() | limit.all_marks());
    let has_same_keys = !least.entries().is_empty()
        && least.entries().iter().map(|(key, _)| key).eq(limit.entries().iter().map(|(key, _)| key));
    match () {
        _ if has_same_keys => least.map_children(|at, _, child| agreed(child, &limit.entries()[at].1)),
        _ if least.to_value() == limit.to_value() => least.clone(),
        _ => undecided(),
    }
}

/// What references see of an object that we cannot read: the plain arguments for which `is_kept` holds.
pub(super) fn arguments_only(written: &Val, is_kept: impl Fn(&str) -> bool) -> Val {
    let is_plain = |value: &Val| {
        !value.is_null() && value.children().all(|child| !matches!(child.data, Data::Mapping(..)))
    };
    let known = written.entries().iter().filter(|(name, value)| is_plain(value) && is_kept(name));
    Val::mapping(Keys::Open(Gap::Undecided), known.cloned())
}
