//! What a link holds, shown as it was shared. Nothing is worked out again.

mod unpack;

use std::collections::HashMap;

use whyplan_base::StableSort;

use super::listing::Section;
use super::{Action, Detail, Overview, Prose, Recurs, Report, Row, Source, Tab};
use crate::link::v1;

pub(crate) struct Excerpt {
    overview: Overview,
    pub details: Vec<Detail>,
    sections: [Vec<Section>; 3],
    /// By tab and row.
    reasons: [HashMap<usize, Prose>; 3],
    searchable: Vec<String>,
}

fn place(tab: Tab) -> usize {
    match tab {
        Tab::Changes => 0,
        Tab::Drift => 1,
        Tab::State => 2,
    }
}

impl Excerpt {
    /// Each row of `shared` is one of its items.
    pub fn new(shared: &v1::Excerpt) -> Self {
        let lists = [&shared.changes, &shared.drift, &shared.state];
        let section = |group: &v1::Group| {
            let rows = group.rows.iter().map(|(at, depth, _)| (*at as usize, usize::from(*depth)));
            (!group.rows.is_empty()).then(|| (unpack::prose(&group.topic), rows.collect()))
        };
        let reasons = lists.map(|groups| {
            let rows = groups.iter().flat_map(|group| &group.rows);
            rows.map(|(at, _, reason)| (*at as usize, unpack::prose(reason))).collect::<HashMap<_, _>>()
        });
        let ids = shared.items.iter().map(|item| unpack::key(&item.of)).zip(0..).collect();
        let detail = |(id, item): (usize, &v1::Item)| {
            let reason = reasons.iter().find_map(|reasons| reasons.get(&id)).cloned().unwrap_or_default();
            unpack::detail(item, id, reason, &ids)
        };
        let details: Vec<Detail> = shared.items.iter().enumerate().map(detail).collect();
        Self {
            overview: overview(shared, &details),
            searchable: details.iter().map(searchable).collect(),
            sections: lists.map(|groups| groups.iter().filter_map(section).collect()),
            details,
            reasons,
        }
    }
}

fn overview(shared: &v1::Excerpt, details: &[Detail]) -> Overview {
    let listed = |groups: &[v1::Group]| -> Vec<&Detail> {
        groups.iter().flat_map(|group| &group.rows).map(|(at, ..)| &details[*at as usize]).collect()
    };
    let mut changes = listed(&shared.changes);
    changes.retain(|detail| !detail.row.is_output);
    let mut actions: Vec<_> = changes.iter().map(|detail| detail.row.action).collect();
    actions.stable_sort();
    let recurring = |recurs: Recurs| changes.iter().filter(|detail| detail.recurs == recurs).count();
    let answers =
        changes.iter().flat_map(|detail| &detail.findings).filter(|finding| !finding.is_alternative);
    let mut causes: Vec<_> = answers.map(|finding| finding.cause).collect();
    causes.extend(shared.warnings.iter().map(|warning| warning.cause));
    causes.stable_sort();
    causes.dedup();
    let tabs = [(Tab::Changes, &shared.changes), (Tab::Drift, &shared.drift), (Tab::State, &shared.state)];
    Overview {
        headline: shared.headline.0.clone(),
        first_tab: tabs.iter().find(|(_, groups)| !groups.is_empty()).map_or(Tab::Changes, |(tab, _)| *tab),
        first_row: (details.len() == 1).then_some(0),
        is_excerpt: true,
        is_predicted: shared.predicted,
        has_plan: !shared.no_plan,
        is_config_only: shared.config_only,
        has_config: false,
        warnings: shared.warnings.iter().map(unpack::warning).collect(),
        faults: Vec::new(),
        tool: shared.tool.as_ref().map(|tool| tool.0.clone()),
        providers: unpack::texts(&shared.providers),
        actions: actions.chunk_by(PartialEq::eq).map(|alike| (alike[0], alike.len())).collect(),
        causes,
        returned: recurring(Recurs::Yes),
        returning: recurring(Recurs::Likely),
        drifted: listed(&shared.drift).iter().filter(|detail| detail.has_real_drift()).count(),
        has_all_drift: shared.all_drift,
        resources: listed(&shared.state).iter().filter(|detail| !detail.row.is_output).count(),
        shortfalls: unpack::sentences(&shared.shortfalls),
        notices: unpack::sentences(&shared.notices),
        unread: 0,
        hints: Vec::new(),
    }
}

fn searchable(detail: &Detail) -> String {
    let mut words = vec![detail.row.title(), detail.row.action.label().into(), detail.row.reason.to_string()];
    for finding in detail.findings.iter().filter(|finding| !finding.is_alternative) {
        words.extend([finding.cause.code(), finding.cause.label()].map(String::from));
        words.extend(finding.path.clone());
    }
    words.extend(detail.drift.iter().filter_map(|entry| Some(entry.attribute.as_ref()?.path.clone())));
    words.join(" ").to_lowercase()
}

impl Source for Excerpt {
    fn report(&self) -> Option<&Report> {
        None
    }

    fn overview(&self) -> Overview {
        self.overview.clone()
    }

    fn sections(&self, tab: Tab) -> Vec<Section> {
        self.sections[place(tab)].clone()
    }

    fn row(&self, row: usize, tab: Tab) -> Row {
        let reason = self.reasons[place(tab)].get(&row).cloned().unwrap_or_default();
        Row { reason, ..self.details[row].row.clone() }
    }

    fn detail(&self, row: usize) -> Option<Detail> {
        self.details.get(row).cloned()
    }

    fn action(&self, row: usize) -> Option<Action> {
        Some(&self.details[row].row).filter(|row| !row.is_output).map(|row| row.action)
    }

    fn recurs(&self, row: usize) -> Recurs {
        self.details[row].recurs
    }

    fn searchable(&self, row: usize) -> &str {
        &self.searchable[row]
    }
}
