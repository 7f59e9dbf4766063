//! The lists of changes and of drift: grouped, filtered, and handed out a stretch at a time.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use super::{Action, Effect, Prose, Recurs, Report};
use crate::explain::drift::Drifted;
use crate::value::show;
use crate::vocabulary::{code, listed, prose};

/// Which list.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Tab {
    /// The changes, grouped by root cause, then the outputs.
    #[default]
    Changes,
    /// The instances that the refresh changed, grouped by effect.
    Drift,
}

/// What to list. The default asks for every change.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Query {
    /// Which list.
    pub tab: Tab,
    /// Words that must all occur in a row's address, attributes or causes, in any case.
    pub search: String,
    /// Only changes with one of these actions, unless it is empty.
    pub actions: Vec<Action>,
    /// Only changes that will likely return.
    pub only_returning: bool,
    /// Only these lines of the result.
    pub lines: Option<Range<usize>>,
    /// A row whose line is wanted in [`Listing::located`].
    pub locate: Option<usize>,
}

/// The answer to a [`Query`].
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Listing {
    /// The lines that were asked for.
    pub lines: Vec<Line>,
    /// The position of the first of them.
    pub start: usize,
    /// How many lines the whole result has.
    pub total: usize,
    /// The position of the row that the query wanted located, if it is in the result.
    pub located: Option<usize>,
}

/// One line of a list.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Line {
    /// Opens a group.
    Heading(Heading),
    /// Belongs to the last heading.
    Row(Row),
}

/// What a group's rows have in common.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Heading {
    /// The cause, in a few words.
    pub topic: Prose,
    /// How many rows follow.
    pub rows: usize,
    /// Whether the cause will likely return after an apply.
    pub is_returning: bool,
}

/// One instance or output, with its reason.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Row {
    /// What [`Analysis::detail`](crate::Analysis::detail) takes.
    pub id: usize,
    /// The instance's address, or `output.NAME`.
    pub address: String,
    /// The key of a deposed object.
    pub deposed: Option<String>,
    /// Whether this is an output and not a resource.
    pub is_output: bool,
    /// What is planned for it.
    pub action: Action,
    /// Why, in a few words.
    pub reason: Prose,
    /// How many steps it lies from its root cause.
    pub depth: usize,
}

/// A topic, and its rows as ids with their depth.
pub(crate) type Section = (Prose, Vec<(usize, usize)>);

impl Report {
    pub(crate) fn list(&self, query: &Query) -> Listing {
        let words: Vec<String> = query.search.split_whitespace().map(str::to_lowercase).collect();
        let wanted = query.lines.clone().unwrap_or(0..usize::MAX);
        let mut listing = Listing { start: wanted.start, ..Listing::default() };
        for (topic, mut rows) in self.sections(query.tab) {
            rows.retain(|&(id, _)| {
                self.passes(id, query) && words.iter().all(|word| self.searchable()[id].contains(word))
            });
            let Some(&(first, _)) = rows.first() else { continue };
            if wanted.contains(&listing.total) {
                let is_returning = query.tab == Tab::Changes && self.is_returning(first);
                listing.lines.push(Line::Heading(Heading { topic, rows: rows.len(), is_returning }));
            }
            for (line, &(id, depth)) in (listing.total + 1..).zip(&rows) {
                listing.located = listing.located.or((query.locate == Some(id)).then_some(line));
                listing.lines.extend(
                    wanted.contains(&line).then(|| Line::Row(Row { depth, ..self.row(id, query.tab) })),
                );
            }
            listing.total += rows.len() + 1;
        }
        listing
    }

    pub(crate) fn sections(&self, tab: Tab) -> Vec<Section> {
        let mut sections: Vec<Section> = match tab {
            Tab::Changes => {
                let groups =
                    self.explanation.groups.iter().map(|group| (group.topic.clone(), group.rows.clone()));
                groups
                    .chain([(prose!("Outputs"), self.changed_outputs().map(|id| (id, 0)).collect())])
                    .collect()
            }
            Tab::Drift => {
                let kind = |drifted: &Drifted| (drifted.entries[0].effect, drifted.entries[0].is_noise);
                let section = |group: &[Drifted]| {
                    let topic = match kind(&group[0]) {
                        (Effect::CausesChange, _) => prose!("Causes a change"),
                        (_, false) => prose!("Harmless to this plan"),
                        (_, true) => prose!("Only null against empty"),
                    };
                    (topic, group.iter().map(|drifted| (drifted.id, 0)).collect())
                };
                self.explanation.drift.chunk_by(|a, b| kind(a) == kind(b)).map(section).collect()
            }
        };
        sections.retain(|(_, rows)| !rows.is_empty());
        sections
    }

    pub(crate) fn row(&self, id: usize, tab: Tab) -> Row {
        let instance = self.explanation.scene.instance(id);
        let change = self.explanation.change(id).filter(|_| tab == Tab::Changes);
        Row {
            id,
            address: self.explanation.scene.address(id),
            deposed: instance.deposed.as_deref().map(show::visible),
            is_output: instance.is_output(),
            action: instance.action,
            reason: change.map_or_else(|| self.drift_reason(id), |change| change.verdict().brief.clone()),
            depth: 0,
        }
    }

    /// The attributes of the instance's weightiest drift.
    fn drift_reason(&self, id: usize) -> Prose {
        let entries = self.drift_of(id);
        let Some(first) = entries.first() else {
            return prose!("read while planning, with no change of its own");
        };
        let alike =
            entries.iter().filter(|entry| (entry.effect, entry.is_noise) == (first.effect, first.is_noise));
        let drift = self.explanation.scene.subject(id).drift();
        match listed(alike.filter_map(|entry| entry.delta).map(|at| code(&drift[at].path))) {
            names if names.is_empty() => prose!("deleted outside Terraform"),
            names if first.is_noise => prose!("{names} read back as empty"),
            names => prose!("{names} changed outside Terraform"),
        }
    }

    fn is_returning(&self, id: usize) -> bool {
        self.explanation.change(id).is_some_and(|change| change.recurs == Recurs::Likely)
    }

    fn passes(&self, id: usize, query: &Query) -> bool {
        let instance = self.explanation.scene.instance(id);
        let has_action =
            query.actions.is_empty() || (query.actions.contains(&instance.action) && !instance.is_output());
        query.tab != Tab::Changes || (has_action && (!query.only_returning || self.is_returning(id)))
    }

    fn searchable(&self) -> &[String] {
        let scene = &self.explanation.scene;
        let text = |id: usize| {
            let change = self.explanation.change(id);
            if change.is_none() && self.drift_of(id).is_empty() {
                return String::new();
            }
            let mut words = vec![scene.address(id), scene.instance(id).action.label().to_owned()];
            for finding in
                change.iter().flat_map(|change| &change.findings).filter(|finding| !finding.is_alternative)
            {
                words.extend([finding.cause.code(), finding.cause.label()].map(String::from));
                words.extend(
                    [finding.brief.to_string()]
                        .into_iter()
                        .chain(finding.path.as_ref().map(ToString::to_string)),
                );
            }
            words.extend(scene.subject(id).drift().iter().map(|drift| drift.path.to_string()));
            words.join(" ").to_lowercase()
        };
        self.searchable.get_or_init(|| scene.ids().map(text).collect())
    }
}
