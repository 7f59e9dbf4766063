//! All that is known of one row. It is worked out only when asked for.

use serde::{Deserialize, Serialize};
use whyplan_base::{count, prose};
use whyplan_explain::{self as explain, Change, Subject, force_new, lines, replacement};
use whyplan_model::value::show;

use super::attribute::{self, Attribute, Cell, DriftEntry};
use super::identity::Extent;
use super::quote::Literals;
use super::{
    Action, Audience, Cause, Certainty, Fix, Identity, Prose, Recurs, Row, Side, SourceLine, Tab, Unit,
};

/// A longer chain is cut at its far end.
const MAX_CHAIN_LENGTH: usize = 32;
const MAX_FOLLOWERS: usize = 50;
const MAX_FIXES: usize = 4;

/// One instance or output, explained.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Detail {
    /// Its line in the list.
    pub row: Row,
    /// The verdict first. Empty for an instance that has no change.
    pub findings: Vec<Finding>,
    /// Whether the change will be planned again after an apply.
    pub recurs: Recurs,
    /// The paths that force its replacement, where the input records them.
    pub forced_by: Vec<String>,
    /// Why it is replaced, if it is.
    pub replacement: Option<Replacement>,
    /// The instances that lead to this one, from the root. Empty when it is its own root.
    pub chain: Vec<Row>,
    /// For each of those, the lines of its verdict. An excerpt may lack them.
    pub chain_lines: Vec<Vec<SourceLine>>,
    /// The addresses at which all of its chains start.
    pub roots: Vec<String>,
    /// The first of the changes that follow directly from this one.
    pub followers: Vec<Row>,
    /// How many follow directly from it in all.
    pub follower_count: usize,
    /// The differences that matter, those that force replacement first.
    pub attributes: Vec<Attribute>,
    /// The differences that only follow from those, or from planning a new object.
    pub effects: Vec<Attribute>,
    /// The attributes that do not differ. For a create or destroy, all of them.
    pub others: Vec<(String, Cell)>,
    /// Whether the stored state is known. If not, an attribute with no `stored` may still have drifted.
    pub knows_stored: bool,
    /// What the input leaves out of it.
    pub remarks: Vec<Prose>,
    /// What is left out of it for others, beside its unchanged values.
    pub left_out: Option<Prose>,
    /// What the refresh changed.
    pub drift: Vec<DriftEntry>,
    /// Every attribute of the object as it exists.
    pub existing: Vec<(String, Cell)>,
    /// Its sets and lists, those that change first.
    pub identities: Vec<Identity>,
    /// What to do, the best first.
    pub fixes: Vec<Fix>,
}

/// One answer to why something changes.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Finding {
    /// `None` for the whole resource.
    pub path: Option<String>,
    /// The kind of answer.
    pub cause: Cause,
    /// How far the input supports it.
    pub certainty: Certainty,
    /// The answer in plain words.
    pub summary: Prose,
    /// What supports it, and what would decide it.
    pub evidence: Vec<Prose>,
    /// The lines of the configuration that lead to it, the resource's own first. Empty without the sources.
    pub lines: Vec<SourceLine>,
    /// Whether it is another reading of a path that an earlier finding answers.
    pub is_alternative: bool,
    /// Whether it adds little to the findings before it.
    pub is_minor: bool,
    /// For an equivalent value, the kind of spelling.
    #[serde(skip)]
    pub(crate) form: Option<String>,
    #[serde(skip)]
    pub(crate) fixes: Vec<Fix>,
}

/// Why an instance is replaced rather than updated.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Replacement {
    /// The reason that the plan gives, or that it gives none.
    pub reason: Prose,
    /// A sentence for each attribute that forces it.
    pub forcing: Vec<Prose>,
    /// What a catalog says of those attributes, or of the candidates when the plan names none.
    pub rules: Vec<Prose>,
    /// The type, if [`Analysis::look_up`](crate::Analysis::look_up) knows it.
    pub listed_type: Option<String>,
    /// What becomes of the old object, and when.
    pub order: Prose,
}

impl Unit {
    pub(super) fn detail(&self, id: usize, audience: Audience) -> Option<Detail> {
        let context = &self.explanation.context;
        let subject = context.ids().contains(&id).then(|| context.subject(id))?;
        let change = self.explanation.change(id);
        let answers = change.map_or(&[][..], |change| &change.findings);
        let (roots, followers) =
            change.map_or((&[][..], &[][..]), |change| (&change.chain.roots, &change.chain.children));
        let (attributes, effects) =
            change.map(|change| attribute::changed(subject, change, audience)).unwrap_or_default();
        let drift: Vec<DriftEntry> =
            self.drift_of(id).iter().map(|entry| DriftEntry::new(subject, entry, audience)).collect();
        let (row, chain) = (self.row(id, Tab::Changes), self.chain(id));
        let shown;
        let literals = match audience {
            Audience::Private => Literals::All,
            Audience::Public => {
                let rows = chain.iter().chain([&row]).map(|row| format!("{} {}", row.address, row.reason));
                shown =
                    rows.chain(attributes.iter().flat_map(Attribute::texts)).collect::<Vec<_>>().join("\n");
                Literals::ShownIn(&shown)
            }
        };
        let findings: Vec<Finding> = (0..answers.len())
            .map(|at| Finding::quoting(literals, subject, &answers[at], answers[..at].last()))
            .collect();
        let lines = |row: &Row| {
            let id = row.id - self.first;
            self.explanation.change(id).map_or(Vec::new(), |change| {
                Finding::quoting(literals, context.subject(id), change.verdict(), None).lines
            })
        };
        let other_config = subject.has_other_config().then(|| {
            prose!("The config that is loaded differs from the one that was planned here, so it is not used.")
        });
        let mut detail = Detail {
            row,
            fixes: fixes(answers, &findings),
            findings,
            chain_lines: chain.iter().map(lines).collect(),
            recurs: change.map_or(Recurs::No, |change| change.recurs),
            replacement: change
                .filter(|_| subject.instance.action == Action::Replace)
                .map(|change| Replacement::new(subject, change)),
            forced_by: subject.replace_paths().iter().map(ToString::to_string).collect(),
            chain,
            roots: roots.iter().map(|&root| context.address(root)).collect(),
            followers: followers
                .iter()
                .take(MAX_FOLLOWERS)
                .map(|&follower| self.row(follower, Tab::Changes))
                .collect(),
            follower_count: followers.len(),
            attributes,
            effects,
            others: Vec::new(),
            existing: Vec::new(),
            knows_stored: context.plan.coverage.drift
                || context.plan.is_drift_inferred
                || subject.instance.stored.is_some(),
            left_out: None,
            remarks: subject.instance.remarks.iter().cloned().chain(other_config).collect(),
            drift,
            identities: Vec::new(),
        };
        match audience {
            Audience::Public => {
                detail.identities = self.public_identities(id, &detail);
                detail.leave_out_effects();
            }
            Audience::Private => {
                detail.identities = self.identities(id, Extent::Page);
                detail.others = attribute::others(subject);
                detail.existing = attribute::cells_of(subject.refreshed(), |_| true);
            }
        }
        Some(detail)
    }

    fn chain(&self, id: usize) -> Vec<Row> {
        let parent = |id: &usize| self.explanation.change(*id)?.chain.parent;
        let ancestors = std::iter::successors(parent(&id), parent).take(MAX_CHAIN_LENGTH);
        let mut chain: Vec<Row> = ancestors.map(|ancestor| self.row(ancestor, Tab::Changes)).collect();
        chain.reverse();
        chain
    }
}

impl Detail {
    /// Whether the refresh changed more than null against empty.
    pub fn has_real_drift(&self) -> bool {
        self.drift.iter().any(|entry| !entry.is_noise)
    }

    /// Whether the array at `path`, with these sides, explains what the list `tab` says of it.
    pub(crate) fn is_explained_by(&self, path: &str, sides: (Side, Option<Side>), tab: Tab) -> bool {
        let is_at_path = |attribute: &Attribute| attribute.path == path;
        match sides {
            (Side::Configured, _) => true,
            (_, Some(Side::Refreshed)) => {
                let real = self.drift.iter().filter(|entry| !entry.is_noise);
                tab == Tab::Drift && real.flat_map(|entry| &entry.attribute).any(is_at_path)
            }
            (_, later) => later.is_some() && self.attributes.iter().any(is_at_path),
        }
    }

    /// Their old values explain nothing, and may be what a resource generated: a password, a key or a digest.
    pub(crate) fn leave_out_effects(&mut self) {
        if !self.effects.is_empty() {
            self.left_out = Some(prose!("{} not shown", count(self.effects.len(), "side effect")));
            self.effects.clear();
        }
    }
}

impl Finding {
    pub(crate) fn new(
        subject: Subject,
        finding: &explain::Finding,
        previous: Option<&explain::Finding>,
    ) -> Self {
        Self::quoting(Literals::All, subject, finding, previous)
    }

    fn quoting(
        literals: Literals,
        subject: Subject,
        finding: &explain::Finding,
        previous: Option<&explain::Finding>,
    ) -> Self {
        let (context, hops) = (subject.context, lines::of(subject, finding));
        let placed = |fix: &Fix| {
            let place = fix.site.and_then(|site| lines::site(subject, &hops, site));
            Fix { place: place.map(|place| context.place(place)), site: None, ..fix.clone() }
        };
        let end = finding.sources.first().map_or("", |source| context.instance(source.id).address.local());
        let is_minor = previous.is_some_and(|previous| match finding.cause {
            Cause::ConfigChanged => previous.path == finding.path,
            Cause::ComputedUnknown => !finding.is_decisive || finding.certainty == Certainty::Proven,
            _ => false,
        });
        Self {
            path: finding.path.as_ref().map(ToString::to_string),
            cause: finding.cause,
            certainty: finding.certainty,
            summary: finding.summary.clone(),
            evidence: finding.evidence.clone(),
            is_alternative: finding.is_alternative,
            form: finding.form.map(String::from),
            fixes: finding.fixes.iter().map(|fix| placed(fix)).collect(),
            lines: SourceLine::along(context, &hops, literals, end),
            is_minor,
        }
    }
}

impl Replacement {
    fn new(subject: Subject, change: &Change) -> Self {
        let mut forcing: Vec<Prose> = subject
            .replace_paths()
            .iter()
            .flat_map(|path| replacement::forcing(subject, change, path))
            .collect();
        forcing.dedup();
        let address = &subject.instance.address;
        Self {
            reason: replacement::reason(subject, change),
            forcing,
            rules: force_new::statements(subject, change),
            listed_type: subject
                .context
                .redactor
                .schemas
                .listed(address)
                .map(|_| show::visible(address.resource_type())),
            order: replacement::order(subject),
        }
    }
}

/// The fixes of what decides the change. Where an answer has the same fix as another, it stands once.
fn fixes(answers: &[explain::Finding], findings: &[Finding]) -> Vec<Fix> {
    let mut fixes: Vec<Fix> = Vec::new();
    let is_open =
        |answer: &explain::Finding| answer.is_decisive || (answer.is_alternative && answer.path.is_none());
    for fix in findings
        .iter()
        .zip(answers)
        .filter(|(_, answer)| is_open(answer))
        .flat_map(|(finding, _)| &finding.fixes)
    {
        let is_repeat =
            |known: &Fix| known.title == fix.title || (known.code.is_some() && known.code == fix.code);
        if fixes.len() < MAX_FIXES && !fixes.iter().any(is_repeat) {
            fixes.push(Fix::clone(fix));
        }
    }
    fixes
}
