//! An attribute's stored, refreshed and planned values, side by side.

use std::collections::{BTreeMap, HashSet};

use serde::{Deserialize, Serialize};
use whyplan_base::{StableSort, count};
use whyplan_eval::diff::{Delta, Diff};
use whyplan_explain::{Change, Role, Subject, drift};
use whyplan_model::value::{Kind, Path, Value, embedded, show};

use super::{Audience, Breakdown, Cause, Effect, Piece, Prose, layout, needed};

/// The most characters of a value in a cell.
const MAX_CELL_LENGTH: usize = 2000;
/// A longer value is only described, where a breakdown follows.
const MAX_LENGTH_BESIDE_BREAKDOWN: usize = 48;

/// One row of a table of values.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Attribute {
    /// Such as `disk[0].source_image`.
    pub path: String,
    /// What the state held before the refresh. `None` when that is the refreshed value.
    pub stored: Option<Cell>,
    /// What the provider read.
    pub refreshed: Cell,
    /// What it is to be. `None` when that is the refreshed value.
    pub planned: Option<Cell>,
    /// Whether it forces the replacement.
    pub forces: bool,
    /// Its origin and its shapes.
    pub causes: Vec<Cause>,
    /// The difference line by line, when the cells are too small to show it.
    pub breakdown: Option<Breakdown>,
}

/// A value on one line.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Cell {
    /// The text, with the parts that differ set apart.
    pub pieces: Vec<Piece>,
    /// Whether the text speaks about the value, as "(known after apply)" does, instead of being it.
    pub is_description: bool,
}

/// One difference between the stored and the refreshed state.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct DriftEntry {
    /// `None` when the whole object is gone.
    pub attribute: Option<Attribute>,
    /// What it does to the plan.
    pub effect: Effect,
    /// Whether it is only null against empty.
    pub is_noise: bool,
    /// Why it has that effect.
    pub reason: Prose,
}

impl Attribute {
    /// Its path, and each of its values and lines.
    pub(super) fn texts(&self) -> impl Iterator<Item = String> {
        let cells = self.stored.iter().chain([&self.refreshed]).chain(&self.planned).map(Cell::text);
        let lines = self.breakdown.iter().flat_map(|breakdown| &breakdown.lines);
        let lines = lines.map(|line| line.pieces.iter().map(|piece| piece.text.as_str()).collect());
        [self.path.clone()].into_iter().chain(cells).chain(lines)
    }
}

impl Cell {
    /// The pieces, joined.
    pub fn text(&self) -> String {
        self.pieces.iter().map(|piece| piece.text.as_str()).collect()
    }

    fn new(value: &Value) -> Self {
        let is_description =
            matches!(value.kind, Kind::Absent | Kind::Unknown | Kind::Hidden(_) | Kind::Secret(_))
                || value.as_str().is_some_and(show::is_hidden);
        Self { pieces: vec![Piece::plain(show::line(value, MAX_CELL_LENGTH))], is_description }
    }

    fn beside_breakdown(value: &Value) -> Self {
        let is_printed = value.partial && value.as_str().is_some();
        let is_long = show::line(value, MAX_LENGTH_BESIDE_BREAKDOWN).ends_with('…');
        if is_printed || is_long { Self::description(value) } else { Self::new(value) }
    }

    /// A value with parts is only described, as some of them may not have changed.
    fn without_parts(value: &Value) -> Self {
        let has_parts = value.is_collection() || value.as_str().is_some_and(needed::has_parts);
        if has_parts && !value.is_blank() { Self::description(value) } else { Self::new(value) }
    }

    fn description(value: &Value) -> Self {
        let description = match &value.kind {
            Kind::String(_) if value.partial => "a string, as printed below".to_owned(),
            Kind::String(text) if text.contains('\n') => count(text.lines().count(), "line"),
            Kind::String(_) => "a long string".to_owned(),
            _ => count(value.children().count(), "element"),
        };
        Self { pieces: vec![Piece::plain(format!("({description})"))], is_description: true }
    }
}

type MakeCell = fn(&Value) -> Cell;

/// The cells of a diff's two sides, its breakdown, and how to show a third value beside them.
fn cells(whole: &Diff, audience: Audience) -> ([Cell; 2], Option<Breakdown>, MakeCell) {
    let is_public = audience == Audience::Public;
    let diff = if is_public { &needed::cut(whole) } else { whole };
    if let Some(breakdown) = layout::breakdown(diff, audience) {
        let cell: MakeCell = if is_public { Cell::without_parts } else { Cell::beside_breakdown };
        return ([&whole.before, &whole.after].map(cell), Some(breakdown), cell);
    }
    let marked =
        layout::marked_words(diff).map(|sides| sides.map(|pieces| Cell { pieces, is_description: false }));
    let sides = if is_public { needed::sides(diff) } else { [diff.before.clone(), diff.after.clone()] };
    let cell: MakeCell = if is_public { Cell::without_parts } else { Cell::new };
    (marked.unwrap_or_else(|| sides.each_ref().map(Cell::new)), None, cell)
}

/// The differences that matter, and those that are effects.
pub(super) fn changed(
    subject: Subject,
    change: &Change,
    audience: Audience,
) -> (Vec<Attribute>, Vec<Attribute>) {
    let mut causes = BTreeMap::<Path, Vec<Cause>>::new();
    for finding in change.findings.iter().filter(|finding| !finding.is_alternative) {
        finding.path.iter().for_each(|path| causes.entry(path.clone()).or_default().push(finding.cause));
    }
    let (mut attributes, mut effects) = (Vec::new(), Vec::new());
    for (delta, role) in subject.deltas().iter().zip(&change.roles) {
        let inside = causes.range(&delta.path..).take_while(|(path, _)| path.is_within(&delta.path));
        let causes: Vec<Cause> = inside.flat_map(|(_, causes)| causes).copied().collect();
        let is_recomputed = *role == Role::Changes
            && causes == [Cause::ComputedUnknown]
            && change.verdict().cause != Cause::ComputedUnknown;
        let table = if role.needs_explaining() && !is_recomputed { &mut attributes } else { &mut effects };
        let mut attribute =
            Attribute { forces: *role == Role::Forces, causes, ..planned(subject, delta, audience) };
        if audience == Audience::Public && is_respelled_text(&delta.diff, &attribute.causes) {
            attribute.breakdown = attribute.breakdown.map(Breakdown::without_values);
        }
        table.push(attribute);
    }
    attributes.stable_sort_by_key(|attribute| !attribute.forces);
    (attributes, effects)
}

/// Whether one side is a whole script or document, and the other only its digest or its encoding.
fn is_respelled_text(diff: &Diff, causes: &[Cause]) -> bool {
    let has_lines = |side: &Value| side.as_str().is_some_and(|text| text.trim_end().contains('\n'));
    let is_document = |side: &Value| side.as_str().and_then(embedded::document).is_some();
    let is_text = |side: &Value| has_lines(side) || is_document(side);
    causes.contains(&Cause::EquivalentValue) && is_text(&diff.before) != is_text(&diff.after)
}

fn planned(subject: Subject, delta: &Delta, audience: Audience) -> Attribute {
    let ([refreshed, planned], breakdown, cell) = cells(&delta.diff, audience);
    let has_drifted = subject.drift_at(&delta.old_path).next().is_some();
    let stored = Some(subject.stored().at(&delta.old_path))
        .filter(|stored| has_drifted && **stored != delta.diff.before);
    Attribute {
        path: delta.path.to_string(),
        stored: stored.map(cell),
        refreshed,
        planned: Some(planned),
        forces: false,
        causes: Vec::new(),
        breakdown,
    }
}

pub(super) fn others(subject: Subject) -> Vec<(String, Cell)> {
    let object = if subject.planned().is_mapping() { subject.planned() } else { subject.refreshed() };
    let changed: HashSet<&str> = subject.deltas().iter().map(|delta| delta.path.attribute()).collect();
    cells_of(object, |key| !changed.contains(key))
}

/// The members that are not null, and whose names pass `test`.
pub(super) fn cells_of(object: &Value, test: impl Fn(&str) -> bool) -> Vec<(String, Cell)> {
    let shown = object.members().iter().filter(|(key, value)| !value.is_null() && test(key));
    shown.map(|(key, value)| (show::key(key), Cell::new(value))).collect()
}

impl DriftEntry {
    pub(super) fn new(subject: Subject, entry: &drift::Entry, audience: Audience) -> Self {
        let attribute = entry.delta.map(|at| {
            let drift = &subject.drift()[at];
            let ([stored, refreshed], breakdown, cell) = cells(&drift.diff, audience);
            let planned =
                if subject.instance.acts() { subject.planned().at(&drift.path) } else { &drift.diff.after };
            let planned = (*planned != drift.diff.after).then(|| cell(planned));
            Attribute {
                path: drift.path.to_string(),
                stored: Some(stored),
                refreshed,
                planned,
                forces: false,
                causes: Vec::new(),
                breakdown,
            }
        });
        Self { attribute, effect: entry.effect, is_noise: entry.is_noise, reason: entry.reason.clone() }
    }
}
