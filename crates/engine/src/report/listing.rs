//! The lists of changes, of drift and of resources: grouped, filtered, and handed out a stretch at a time.

use std::collections::HashMap;
use std::ops::Range;

use serde::{Deserialize, Serialize};
use whyplan_base::StableSort;
use whyplan_explain::PlanContext;
use whyplan_model::value::show;

use super::{Action, Prose, Recurs, Report, Source};

/// Which list.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Tab {
    /// The changes, grouped by root cause, then the outputs.
    #[default]
    Changes,
    /// The instances that the refresh changed, grouped by effect.
    Drift,
    /// All that exists, grouped by module.
    State,
}

/// What to list. The default asks for every change.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Query {
    /// Which list.
    pub tab: Tab,
    /// Words that must all occur in a row's address, attributes or causes, in any case.
    pub search: String,
    /// Only changes with one of these actions, unless it is empty.
    pub actions: Vec<Action>,
    /// Only changes that have returned, or likely will.
    pub only_returning: bool,
    /// Only these lines of the result.
    pub lines: Option<Range<usize>>,
    /// A row whose line is wanted in [`Listing::located`].
    pub locate: Option<usize>,
}

/// The answer to a [`Query`].
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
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
pub enum Line {
    /// Opens a group.
    Heading(Heading),
    /// Belongs to the last heading.
    Row(Row),
}

/// What a group's rows have in common.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Heading {
    /// The cause, in a few words.
    pub topic: Prose,
    /// How many rows follow.
    pub rows: usize,
    /// Whether the cause returns after an apply.
    pub recurs: Recurs,
}

/// One instance or output, with its reason.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Row {
    /// What [`Analysis::detail`](crate::Analysis::detail) takes.
    pub id: usize,
    /// Whether an excerpt names it and does not hold it, so that it has no detail.
    pub is_left_out: bool,
    /// The Terragrunt unit, Atlantis project or file, when there are several.
    pub unit: Option<String>,
    /// The instance's address, or `output.NAME`.
    pub address: String,
    /// The key of a deposed object, which is empty when the input gives none.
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

impl Row {
    /// As in a plan that is the only unit.
    pub(super) fn new(context: &PlanContext, id: usize, reason: Prose) -> Self {
        let instance = context.instance(id);
        Self {
            id,
            is_left_out: false,
            unit: None,
            address: context.address(id),
            deposed: instance.deposed.as_deref().map(show::visible),
            is_output: instance.is_output(),
            action: instance.action,
            reason,
            depth: 0,
        }
    }
    /// The address, with its unit and the key of a deposed object.
    pub fn title(&self) -> String {
        let unit = self.unit.as_ref().map(|unit| format!("[{unit}] ")).unwrap_or_default();
        let deposed = self.deposed.as_ref().map(|key| format!(" ({})", format!("deposed {key}").trim_end()));
        format!("{unit}{}{}", self.address, deposed.unwrap_or_default())
    }
}

/// A topic, and its rows as ids with their depth.
pub(crate) type Section = (Prose, Vec<(usize, usize)>);

pub(crate) fn list(source: &dyn Source, query: &Query) -> Listing {
    let words: Vec<String> = query.search.split_whitespace().map(str::to_lowercase).collect();
    let wanted = query.lines.clone().unwrap_or(0..usize::MAX);
    let mut listing = Listing { start: wanted.start, ..Listing::default() };
    for (topic, mut rows) in source.sections(query.tab) {
        rows.retain(|&(row, _)| passes(source, row, query, &words));
        let Some(&(first, _)) = rows.first() else { continue };
        if wanted.contains(&listing.total) {
            let recurs = if query.tab == Tab::Changes { source.recurs(first) } else { Recurs::Unknown };
            listing.lines.push(Line::Heading(Heading { topic, rows: rows.len(), recurs }));
        }
        for (line, &(row, depth)) in (listing.total + 1..).zip(&rows) {
            listing.located = listing.located.or((query.locate == Some(row)).then_some(line));
            listing.lines.extend(
                wanted.contains(&line).then(|| Line::Row(Row { depth, ..source.row(row, query.tab) })),
            );
        }
        listing.total += rows.len() + 1;
    }
    listing
}

fn passes(source: &dyn Source, row: usize, query: &Query, words: &[String]) -> bool {
    let has_action =
        query.actions.is_empty() || source.action(row).is_some_and(|action| query.actions.contains(&action));
    let is_let_through = query.tab != Tab::Changes
        || (has_action && (!query.only_returning || source.recurs(row).is_expected()));
    is_let_through && words.iter().all(|word| source.searchable(row).contains(word))
}

/// One cause in several units is one section.
pub(super) fn sections(report: &Report, tab: Tab) -> Vec<Section> {
    let (mut sections, mut places) = (Vec::<Section>::new(), HashMap::new());
    for unit in &report.units {
        for (topic, rows) in unit.sections(tab).into_iter().filter(|(_, rows)| !rows.is_empty()) {
            let at = *places.entry(topic.clone()).or_insert_with(|| {
                sections.push((topic, Vec::new()));
                sections.len() - 1
            });
            sections[at].1.extend(rows.into_iter().map(|(id, depth)| (unit.first + id, depth)));
        }
    }
    if report.units.len() > 1 {
        let weight = |&(row, _): &(usize, usize)| {
            let (unit, id) = report.locate(row);
            let instance = unit.explanation.context.instance(id);
            let drift = unit
                .drift_of(id)
                .first()
                .filter(|_| tab == Tab::Drift)
                .map(|entry| (entry.effect, entry.is_noise));
            (drift, instance.is_output(), (tab == Tab::Changes).then_some(instance.action))
        };
        sections.stable_sort_by_key(|(_, rows)| rows.iter().map(weight).min());
    }
    sections
}
