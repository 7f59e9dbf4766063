//! Says why each instance changes.
//!
//! Each cause is one rule in `origins/`, `shapes/` or `resource/`. Rules work from values and
//! references, never from the name of a provider or resource type.

mod attribute;
mod chains;
mod context;
mod dialect;
pub mod drift;
mod finding;
mod fixes;
pub mod force_new;
mod hints;
mod history;
mod ignoring;
pub mod lines;
mod origins;
pub mod replacement;
mod resource;
mod respelling;
mod roles;
mod shapes;
mod siblings;
mod upstream;
pub mod warnings;
mod wording;
mod written;

use std::collections::BTreeSet;

use attribute::Attribute;
pub use chains::{Chain, Group};
pub use context::{PlanContext, Subject};
pub use finding::Finding;
use history::{History, Previous};
pub use roles::Role;
use upstream::Upstream;
use whyplan_base::{Action, Cause, Certainty, Recurs, StableSort};

/// The next best guess may close another cycle. What is left after so many rounds is cut where chains are built.
const MAX_CYCLE_ROUNDS: usize = 3;

pub struct Explanation {
    pub context: PlanContext,
    /// By instance. `None` where nothing changes.
    pub changes: Vec<Option<Change>>,
    /// The resource changes under their root causes, the most destructive first.
    pub groups: Vec<Group>,
    pub drift: Vec<drift::Drifted>,
    /// Whether the previous plan seems not to have been applied.
    pub doubts_previous: bool,
}

pub struct Change {
    /// The best first, and never empty.
    pub findings: Vec<Finding>,
    /// One for each of the subject's deltas.
    pub roles: Vec<Role>,
    pub recurs: Recurs,
    /// Whether the previous plan had the same action for it.
    was_planned: bool,
    pub chain: Chain,
}

impl Explanation {
    /// `previous` is the plan that was applied just before.
    pub fn new(context: PlanContext, previous: Option<&PlanContext>) -> Self {
        let mut relations = Relations::new(&context, previous);
        let change =
            |id: usize| context.instance(id).is_change().then(|| explain(context.subject(id), &relations));
        let mut changes: Vec<Option<Change>> = context.ids().map(change).collect();
        for _ in 0..MAX_CYCLE_ROUNDS {
            let refuted = upstream::guesses_on_cycles(&changes);
            if refuted.is_empty() {
                break;
            }
            relations.upstream.refuted.extend(refuted.iter().copied());
            for id in refuted.into_iter().map(|(id, _)| id).collect::<BTreeSet<usize>>() {
                changes[id] = Some(explain(context.subject(id), &relations));
            }
        }
        let groups = chains::connect(&context, &mut changes);
        let drift = drift::assess(&context, &changes);
        let doubts_previous = relations.previous.as_ref().is_some_and(|previous| previous.seems_unapplied);
        drop(relations);
        Self { context, changes, groups, drift, doubts_previous }
    }

    pub fn change(&self, id: usize) -> Option<&Change> {
        self.changes.get(id)?.as_ref()
    }
}

impl Change {
    pub fn verdict(&self) -> &Finding {
        &self.findings[0]
    }
}

/// What rules may know about the rest of the plan.
struct Relations<'a> {
    upstream: Upstream<'a>,
    rivals: origins::Rivals,
    patterns: resource::Patterns,
    previous: Option<Previous<'a>>,
}

impl<'a> Relations<'a> {
    fn new(context: &'a PlanContext, previous: Option<&'a PlanContext>) -> Self {
        let ids = Vec::from_iter(context.ids());
        Self {
            previous: previous.map(|previous| Previous::new(previous, context)),
            upstream: Upstream::new(context),
            rivals: origins::Rivals::new(context, &ids),
            patterns: resource::Patterns::new(context, &ids),
        }
    }
}

fn explain(subject: Subject, relations: &Relations) -> Change {
    let roles = roles::assign(subject, &relations.upstream);
    let (leading, trailing): (Vec<_>, Vec<_>) = resource::findings(subject, relations)
        .into_iter()
        .partition(|finding| !is_bookkeeping(finding.cause));
    let is_shifted = leading.iter().any(|finding| finding.cause == Cause::IndexShift);
    let (is_self_explained, is_forced) = (!leading.is_empty(), roles.contains(&Role::Forces));

    let mut by_attribute: Vec<(Role, Vec<Finding>)> = Vec::new();
    for (delta, &role) in subject.deltas().iter().zip(&roles).filter(|(_, role)| role.needs_explaining()) {
        let mut findings = explain_attribute(&Attribute::new(subject, delta, role, relations));
        // A shift explains every new value, and calling each an edit would contradict it.
        findings.retain(|finding| !is_shifted || finding.cause == Cause::UnknownUpstream);
        // What does not force a replacement is not why it happens, and does not bring it back.
        let is_decisive = !is_self_explained && (role == Role::Forces || !is_forced);
        findings.iter_mut().for_each(|finding| finding.is_decisive &= is_decisive && !finding.is_alternative);
        by_attribute.extend((!findings.is_empty()).then_some((role, findings)));
    }
    by_attribute
        .extend(shapes::sensitivity_only(subject).into_iter().map(|finding| (Role::Changes, vec![finding])));
    by_attribute.stable_sort_by_key(|(role, findings)| {
        let is_empties = findings.iter().any(|finding| finding.cause == Cause::NullVsEmpty);
        (*role != Role::Forces, rank(&findings[0]).max(if is_empties { 4 } else { 0 }))
    });

    let mut findings = leading;
    findings.extend(by_attribute.into_iter().flat_map(|(_, findings)| findings));
    if findings.is_empty() && subject.instance.acts() {
        findings.push(resource::invisible_change(subject));
    }
    findings.extend(trailing);
    findings.extend(shapes::in_new_object(subject));
    findings.extend(origins::in_new_object(subject));
    findings.extend(shapes::in_lone_blocks(subject, &findings));
    if subject.context.plan.is_predicted {
        findings.iter_mut().for_each(|finding| finding.certainty = finding.certainty.max(Certainty::Likely));
    }
    findings.shrink_to_fit();
    let was_planned = relations.previous.as_ref().is_some_and(|previous| previous.has_same_action(subject));
    // With no value to compare, the same action is all that is known to have come back.
    findings[0].recurs |= was_planned && findings[0].cause == Cause::InvisibleChange;
    Change { recurs: recurs(subject, &findings), was_planned, findings, roles, chain: Chain::default() }
}

/// A move or an import is worth saying, but is not why a value changes.
fn is_bookkeeping(cause: Cause) -> bool {
    matches!(cause, Cause::Moved | Cause::Imported)
}

/// The answer on each axis, then the alternatives. A shape leads when the origin says little.
fn explain_attribute(attribute: &Attribute) -> Vec<Finding> {
    let (mut origins, mut shapes) = (origins::findings(attribute), shapes::findings(attribute));
    let says_little =
        |origin: &Finding| origin.cause == Cause::ConfigChanged || origin.certainty == Certainty::Possible;
    let says_much =
        |shape: &Finding| shape.cause != Cause::SetSiblingNoise && shape.certainty != Certainty::Possible;
    if origins.first().is_none_or(says_little) && shapes.first().is_some_and(says_much) {
        std::mem::swap(&mut origins, &mut shapes);
    }
    let mut findings = origins;
    findings.extend(shapes);
    findings.stable_sort_by_key(|finding| finding.is_alternative);
    history::note(attribute, &mut findings);
    findings
}

/// Which attribute a change is best told by, the lowest first.
fn rank(finding: &Finding) -> u8 {
    match finding.cause {
        Cause::ComputedUnknown => 5,
        Cause::SensitivityOnly | Cause::ProviderUpgrade => 4,
        _ if finding.recurs => 0,
        Cause::UnknownUpstream => 1,
        _ if finding.certainty == Certainty::Possible => 3,
        _ => 2,
    }
}

fn recurs(subject: Subject, findings: &[Finding]) -> Recurs {
    if findings.iter().any(|finding| finding.has_returned && finding.is_decisive) {
        Recurs::Yes
    } else if findings.iter().any(|finding| finding.recurs && finding.is_decisive) {
        Recurs::Likely
    } else if matches!(subject.instance.action, Action::Delete | Action::Forget | Action::NoOp) {
        Recurs::No
    } else {
        Recurs::Unknown
    }
}
