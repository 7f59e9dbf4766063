//! An attribute's stored, refreshed and planned values, side by side.

use std::collections::{BTreeMap, HashSet};

use serde::{Deserialize, Serialize};

use super::{Breakdown, Cause, Effect, Piece, Prose, layout};
use crate::arrange::Arrange;
use crate::diff::{Delta, Diff};
use crate::explain::{Change, Role, Subject, drift};
use crate::value::{Kind, Path, Value, show};
use crate::vocabulary::count;

/// The most characters of a value in a cell.
const LONGEST_CELL: usize = 2000;
/// A longer value is only described, where a breakdown follows.
const LONGEST_BESIDE_BREAKDOWN: usize = 48;

/// One row of a table of values.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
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
#[non_exhaustive]
pub struct Cell {
    /// The text, with the parts that differ set apart.
    pub pieces: Vec<Piece>,
    /// Whether the text speaks about the value, as "(known after apply)" does, instead of being it.
    pub is_description: bool,
}

/// One difference between the stored and the refreshed state.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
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

impl Cell {
    /// The pieces, joined.
    pub fn text(&self) -> String {
        self.pieces.iter().map(|piece| piece.text.as_str()).collect()
    }

    fn new(value: &Value) -> Self {
        let is_description =
            matches!(value.kind, Kind::Absent | Kind::Unknown | Kind::Hidden(_) | Kind::Secret(_));
        Self { pieces: vec![Piece::plain(show::line(value, LONGEST_CELL))], is_description }
    }

    fn beside_breakdown(value: &Value) -> Self {
        let description = match &value.kind {
            Kind::String(_) if value.partial => "a string, as printed below".to_owned(),
            _ if !show::line(value, LONGEST_BESIDE_BREAKDOWN).ends_with('…') => return Self::new(value),
            Kind::String(text) if text.contains('\n') => count(text.lines().count(), "line"),
            Kind::String(_) => "a long string".to_owned(),
            _ => count(value.children().count(), "element"),
        };
        Self { pieces: vec![Piece::plain(format!("({description})"))], is_description: true }
    }
}

type MakeCell = fn(&Value) -> Cell;

/// The cells of a diff's two sides, its breakdown, and how to show a third value beside them.
fn cells(diff: &Diff) -> ([Cell; 2], Option<Breakdown>, MakeCell) {
    if let Some(breakdown) = layout::breakdown(diff) {
        return (
            [&diff.before, &diff.after].map(Cell::beside_breakdown),
            Some(breakdown),
            Cell::beside_breakdown,
        );
    }
    let marked =
        layout::marked_words(diff).map(|sides| sides.map(|pieces| Cell { pieces, is_description: false }));
    (marked.unwrap_or_else(|| [&diff.before, &diff.after].map(Cell::new)), None, Cell::new)
}

/// The differences that matter, and those that are effects.
pub(super) fn changed(subject: Subject, change: &Change) -> (Vec<Attribute>, Vec<Attribute>) {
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
        table.push(Attribute { forces: *role == Role::Forces, causes, ..planned(subject, delta) });
    }
    attributes.arrange_by_key(|attribute| !attribute.forces);
    (attributes, effects)
}

fn planned(subject: Subject, delta: &Delta) -> Attribute {
    let ([refreshed, planned], breakdown, cell) = cells(&delta.diff);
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
    pub(super) fn new(subject: Subject, entry: &drift::Entry) -> Self {
        let attribute = entry.delta.map(|at| {
            let drift = &subject.drift()[at];
            let ([stored, refreshed], breakdown, cell) = cells(&drift.diff);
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
