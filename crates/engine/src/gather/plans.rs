//! Which of the loaded plans are explained, under which names, and after which previous plan.

use std::collections::{BTreeSet, HashMap};
use std::sync::Arc;

use super::{Loaded, Unit};
use crate::plan::{Address, Instance, Plan};
use crate::read::Content;
use crate::value::Lazy;
use crate::value::fit::fits;
use crate::vocabulary::{Action, Usage, prose};

/// Many units may plan the same actions. A plan is compared with so many of those.
const MOST_COMPARED: usize = 8;

#[derive(Clone, Copy)]
struct Candidate<'a> {
    /// The place of its input.
    at: usize,
    input: &'a Loaded,
    plan: &'a Arc<Plan>,
    /// Its place in its input, if that holds several.
    number: Option<usize>,
}

pub(super) fn choose(inputs: &[Loaded], previous: Option<usize>, usages: &mut [Usage]) -> Vec<Unit> {
    let all = inputs.iter().enumerate().flat_map(|(at, input)| {
        let plans = if let Content::Plans(_, plans) = &input.content { &plans[..] } else { &[] };
        plans.iter().zip(1..).map(move |(plan, number)| Candidate {
            at,
            input,
            plan,
            number: (plans.len() > 1).then_some(number),
        })
    });
    let (earlier, mut current): (Vec<Candidate>, Vec<Candidate>) =
        all.partition(|candidate| Some(candidate.input.id) == previous);
    earlier.iter().for_each(|candidate| usages[candidate.at] = Usage::Previous);
    current.iter().for_each(|candidate| usages[candidate.at] = Usage::Replaced);

    // Any text in a folder may pass for a fragment.
    let batch = current.iter().map(|candidate| candidate.input.batch).max();
    let is_latest = |candidate: &Candidate| Some(candidate.input.batch) == batch;
    let has_addresses = |candidate: &Candidate| {
        candidate.plan.instances.iter().all(|instance| instance.address.as_str() != Address::NONE)
            || candidate.plan.instances.len() > 1
    };
    if current.iter().any(|candidate| is_latest(candidate) && has_addresses(candidate)) {
        current.retain(|candidate| candidate.number.is_some() || has_addresses(candidate));
    }
    // A script or a template beside a configuration may too.
    let config_batches: BTreeSet<usize> = inputs
        .iter()
        .filter(|input| matches!(input.content, Content::Source(_)))
        .map(|input| input.batch)
        .collect();
    current.retain(|candidate| {
        has_addresses(candidate)
            || candidate.folder().is_empty()
            || !config_batches.contains(&candidate.input.batch)
    });
    let batch = current.iter().map(|candidate| candidate.input.batch).max();
    let is_latest = |candidate: &Candidate| Some(candidate.input.batch) == batch;
    let mut chosen: Vec<Candidate> = Vec::new();
    for forms in by_plan(current).into_iter().filter(|forms| forms.iter().any(is_latest)) {
        forms.iter().for_each(|form| usages[form.at] = usages[form.at].min(Usage::Repeat));
        chosen.extend(forms.into_iter().min_by_key(|form| (form.input.content.kind(), !is_latest(form))));
    }
    chosen.iter().for_each(|candidate| usages[candidate.at] = Usage::Used);

    let has_several_inputs = chosen.iter().any(|candidate| candidate.at != chosen[0].at);
    let by_name: HashMap<String, &Arc<Plan>> =
        earlier.iter().map(|other| (other.name(false), other.plan)).collect();
    let unit = |candidate: &Candidate| Unit {
        name: (chosen.len() > 1).then(|| candidate.name(has_several_inputs)),
        source: candidate.input.name.clone(),
        kind: candidate.input.content.kind(),
        plan: Arc::clone(candidate.plan),
        previous: match (&chosen[..], &earlier[..]) {
            ([_], [only]) => Some(Arc::clone(only.plan)),
            _ => by_name.get(&candidate.name(false)).map(|plan| Arc::clone(plan)),
        },
    };
    let mut units: Vec<Unit> = chosen.iter().map(unit).collect();
    units.iter_mut().for_each(check_order);
    if !earlier.is_empty() && units.iter().all(|unit| unit.previous.is_none()) && !units.is_empty() {
        usages[earlier[0].at] = Usage::Unrelated;
    }
    units
}

impl Candidate<'_> {
    fn name(&self, with_input: bool) -> String {
        let own = self.plan.unit.clone().or(self.number.map(|number| format!("plan {number}")));
        match own {
            Some(own) if with_input && self.plan.unit.is_none() => format!("{}, {own}", self.input.name),
            own => own.unwrap_or_else(|| self.input.name.clone()),
        }
    }

    fn folder(&self) -> &str {
        self.input.name.rsplit_once(['/', '\\']).map_or("", |(folder, _)| folder)
    }
}

/// Groups the forms and the copies of each plan.
fn by_plan(candidates: Vec<Candidate>) -> Vec<Vec<Candidate>> {
    if candidates.len() < 2 {
        return candidates.into_iter().map(|candidate| vec![candidate]).collect();
    }
    let (mut groups, mut by_actions) = (Vec::<Vec<Candidate>>::new(), HashMap::<_, Vec<usize>>::new());
    for candidate in candidates {
        let actions: BTreeSet<(&str, Action)> =
            changes(candidate.plan).map(|change| (change.address.as_str(), change.action)).collect();
        let alike = by_actions.entry((candidate.plan.unit.as_deref(), actions)).or_default();
        let is_same = |at: &&usize| {
            groups[**at].iter().take(MOST_COMPARED).all(|other| is_same_plan(&candidate, other))
        };
        match alike.iter().rev().take(MOST_COMPARED).find(is_same) {
            Some(&at) => groups[at].push(candidate),
            None => {
                alike.push(groups.len());
                groups.push(vec![candidate]);
            }
        }
    }
    groups
}

fn changes(plan: &Plan) -> impl Iterator<Item = &Instance> {
    plan.instances.iter().filter(|instance| instance.is_change() && !instance.is_output())
}

/// The two have the same actions. In two folders, files of one kind are two units however alike.
fn is_same_plan(a: &Candidate, b: &Candidate) -> bool {
    let times = a.plan.timestamp.as_ref().zip(b.plan.timestamp.as_ref());
    if times.is_some_and(|(a, b)| a != b)
        || (a.input.content.kind() == b.input.content.kind() && a.folder() != b.folder())
    {
        return false;
    }
    let theirs: HashMap<_, &Instance> = changes(b.plan).map(|change| (change.key(), change)).collect();
    let agree = |a: &Option<Lazy>, b: &Option<Lazy>| {
        a.as_ref().zip(b.as_ref()).is_none_or(|(a, b)| fits(&a.load(), &b.load()))
    };
    let agrees = |ours: &Instance| {
        theirs.get(&ours.key()).is_none_or(|theirs| {
            agree(&ours.refreshed, &theirs.refreshed) && agree(&ours.planned, &theirs.planned)
        })
    };
    times.is_some() || changes(a.plan).all(agrees)
}

/// A plan that is not the older of the two says nothing of what returns.
fn check_order(unit: &mut Unit) {
    let times = unit
        .previous
        .as_ref()
        .and_then(|previous| previous.timestamp.as_ref())
        .zip(unit.plan.timestamp.as_ref());
    if times.is_some_and(|(previous, current)| previous >= current) {
        unit.previous = None;
        let remark = prose!(
            "The plan that was given as the previous one is not older than this one, so it is not used."
        );
        Arc::make_mut(&mut unit.plan).remarks.push(remark);
    }
}
