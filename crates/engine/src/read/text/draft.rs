//! Gathers what is read of one plan, and decides at the end which of it belongs to the plan.

use std::collections::{HashMap, HashSet};

use super::Line;
use super::entry::{Entry, Standing};
use super::header::Topic;
use super::landmark::Landmark;
use crate::plan::overlay::overlay;
use crate::plan::{Address, Coverage, Instance, Plan, Unread};
use crate::value::{ABSENT, Lazy, Member};
use crate::vocabulary::{Action, prose};

#[derive(Default)]
pub(super) struct Draft {
    pub unit: Option<String>,
    pub is_tofu: bool,
    /// Whether it has a change in the form of 0.11.
    pub is_flat: bool,
    pub outputs: Vec<Instance>,
    pub unread: Vec<Unread>,
    /// Each with its lines, where it may yet turn out to be no change.
    entries: Vec<(Entry, Option<Unread>)>,
    addressed: HashSet<(String, Option<String>)>,
    summary: Option<[usize; 3]>,
    has_start: bool,
    plan: Plan,
}

impl Draft {
    pub fn of_unit(unit: Option<String>) -> Self {
        Self { unit, ..Self::default() }
    }

    /// Whether the opening of a plan would be that of another.
    pub fn is_over(&self) -> bool {
        self.summary.is_some() || (self.has_start && !self.addressed.is_empty())
    }

    pub fn is_in_changes(&self) -> bool {
        self.has_start && self.summary.is_none()
    }

    /// Whether `entry` must belong to another plan, as this one has no changes or one at its address.
    pub fn is_followed_by(&self, entry: &Entry) -> bool {
        entry.is_addressed_change()
            && (self.addressed.contains(&entry.key())
                || (self.summary == Some([0; 3]) && self.entries.is_empty()))
    }

    pub fn note(&mut self, landmark: Landmark) {
        match landmark {
            Landmark::Changes { errored } => (self.has_start, self.plan.errored) = (true, errored),
            Landmark::Summary(counts) => self.summary = self.summary.or(Some(counts)),
            Landmark::NoChanges => self.summary = self.summary.or(Some([0; 3])),
            Landmark::RefreshOnly => (self.plan.is_refresh_only, self.summary) = (true, Some([0; 3])),
            Landmark::Targeted => self.plan.incomplete = true,
            _ => {}
        }
    }

    /// `lines` are all that the entry was read from.
    pub fn add(&mut self, entry: Entry, lines: &[Line]) {
        if entry.standing == Standing::NotAPlan {
            return lines
                .iter()
                .filter(|line| !line.text.trim().is_empty())
                .for_each(|line| self.skip(line, false));
        }
        let is_doubtful = entry.standing == Standing::Doubtful;
        let strays =
            lines.iter().filter(|line| !is_doubtful && entry.strays.binary_search(&line.number).is_ok());
        strays.for_each(|line| self.skip(line, true));
        self.addressed.extend(entry.is_addressed_change().then(|| entry.key()));
        self.entries.push((entry, (is_doubtful && !lines.is_empty()).then(|| unread(lines, false))));
    }

    pub fn skip(&mut self, line: &Line, is_inside: bool) {
        match self.unread.last_mut() {
            Some(run) if run.is_inside == is_inside && run.numbers.last() == Some(&(line.number - 1)) => {
                run.numbers.push(line.number);
                run.text.extend(["\n", &line.text]);
            }
            _ => self.unread.push(unread(std::slice::from_ref(line), is_inside)),
        }
    }

    /// Drops the entries that are no change of their own. `has_better` says that the text has a sure one.
    pub fn settle(&mut self, has_better: bool) {
        let sure =
            || self.entries.iter().map(|(entry, _)| entry).filter(|entry| entry.standing <= Standing::Named);
        let shown: HashSet<(usize, Member)> =
            if self.entries.iter().any(|(entry, _)| entry.standing == Standing::Fragment) {
                sure().flat_map(Entry::members).collect()
            } else {
                HashSet::new()
            };
        let (mut mentioned, is_flat) = (self.addressed.clone(), self.is_flat);
        let is_repeat = |entry: &Entry, mentioned: &mut HashSet<_>| match entry.standing {
            Standing::Mentioned => entry.topic == Topic::Change && !mentioned.insert(entry.key()),
            // People quote the line that they are asking about.
            Standing::Fragment => entry.members().all(|member| shown.contains(&member)) && !shown.is_empty(),
            Standing::Doubtful => {
                has_better && !(is_flat && entry.instance.address.as_str() != Address::NONE)
            }
            _ => false,
        };
        for (entry, lines) in std::mem::take(&mut self.entries) {
            if is_repeat(&entry, &mut mentioned) {
                self.unread.extend(lines);
            } else {
                self.entries.push((entry, None));
            }
        }
    }

    pub fn has_sure_entry(&self) -> bool {
        self.entries.iter().any(|(entry, _)| entry.standing < Standing::Doubtful)
    }

    /// `None` when nothing of a plan was read.
    pub fn into_plan(self, unit: Option<&str>) -> Option<Plan> {
        if self.entries.is_empty() && self.outputs.is_empty() && self.summary != Some([0; 3]) {
            return None;
        }
        let mut plan = Plan {
            unit: self.unit.or(unit.map(str::to_owned)),
            tool: self.is_tofu.then(|| "OpenTofu".into()),
            ..self.plan
        };
        let mut drift = Vec::new();
        for (entry, _) in self.entries {
            match entry.topic {
                Topic::Change => plan.instances.push(entry.into_instance()),
                Topic::Drift => drift.push(entry),
                Topic::Deferral => plan.deferred.push(entry.instance.address),
                Topic::Invocation => plan.invocations.push(entry.instance.address),
            }
        }
        let counts = counts(&plan.instances);
        if let Some(summary) = self.summary.filter(|summary| *summary != counts) {
            let [said, read] = [summary, counts].map(|[add, change, destroy]| {
                format!("{add} to add, {change} to change and {destroy} to destroy")
            });
            plan.remarks
                .push(prose!("The text's own summary says {said}, but the changes in it come to {read}."));
        }
        plan.coverage =
            Coverage { changes: self.summary == Some(counts), replace_paths: true, ..Coverage::default() };
        join_drift(&mut plan.instances, drift);
        plan.instances.extend(self.outputs);
        Some(plan)
    }
}

fn unread(lines: &[Line], is_inside: bool) -> Unread {
    let text = lines.iter().map(|line| &*line.text).collect::<Vec<_>>().join("\n");
    Unread { numbers: lines.iter().map(|line| line.number).collect(), text, is_inside }
}

/// As the summary line counts them.
fn counts(instances: &[Instance]) -> [usize; 3] {
    let with =
        |actions: &[Action]| instances.iter().filter(|instance| actions.contains(&instance.action)).count();
    [
        with(&[Action::Create, Action::Replace]),
        with(&[Action::Update]),
        with(&[Action::Delete, Action::Replace]),
    ]
}

/// The text prints an instance's drift and its change apart, and hides other attributes in each.
fn join_drift(instances: &mut Vec<Instance>, drift: Vec<Entry>) {
    let current =
        instances.iter().enumerate().filter(|(_, instance)| instance.deposed.is_none() && !drift.is_empty());
    let places: HashMap<String, usize> =
        current.map(|(at, instance)| (instance.address.to_string(), at)).collect();
    for entry in drift {
        let is_gone = entry.instance.action == Action::Delete;
        let [stored, refreshed] = entry.sides.clone();
        let Some(instance) = places.get(entry.instance.address.as_str()).map(|&at| &mut instances[at]) else {
            let refreshed = (!is_gone).then_some(Lazy::Ready(refreshed));
            instances.push(Instance {
                action: Action::NoOp,
                stored: Some(Lazy::Ready(stored)),
                refreshed,
                planned: None,
                ..entry.into_instance()
            });
            continue;
        };
        let [before, after] = [&instance.refreshed, &instance.planned]
            .map(|side| side.as_ref().map_or(ABSENT.clone(), Lazy::load));
        let [stored, before, after] = if before.is_mapping() {
            overlay(&stored, &refreshed, &before, &after)
        } else {
            [stored, refreshed, after]
        };
        instance.set_values(before, after);
        instance.stored = Some(Lazy::Ready(stored));
    }
}
