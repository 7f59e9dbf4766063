//! Finds an instance's arrays, at any depth, and lines up their sides.

use whyplan_base::{Fate, Side, StableSort};
use whyplan_eval::diff::{self, Diff, Hints, Item, Nature};
use whyplan_explain::Subject;
use whyplan_model::value::{ABSENT, Path, Step, Value};

pub(super) struct Array<'a> {
    pub subject: Subject<'a>,
    pub path: Path,
    pub sides: (Side, Option<Side>),
    /// The second is absent when there is one side.
    pub values: [Value; 2],
    pub nature: Nature,
    /// With one side, what becomes of all its elements. Inside an element that goes, they go too.
    pub fate: Fate,
    /// Each element's place on the two sides, and whether it moved.
    pub slots: Vec<(Option<usize>, Option<usize>, bool)>,
    /// With two sides, their difference. Its items, if it has any, are in step with the slots.
    pub diff: Option<Diff>,
}

struct Walk<'a> {
    subject: Subject<'a>,
    hints: Hints<'a>,
    sides: [Side; 2],
    /// Whether arrays that do not differ are wanted too.
    is_thorough: bool,
    found: Vec<Array<'a>>,
}

/// Those that change come first, and outer ones before inner ones.
pub(super) fn of(subject: Subject<'_>, is_state: bool) -> Vec<Array<'_>> {
    let walk = |sides: [Side; 2], values: [&Value; 2]| {
        let is_thorough = sides[1] == Side::Planned;
        let mut walk =
            Walk { subject, hints: subject.hints(is_thorough), sides, is_thorough, found: Vec::new() };
        walk.value(&Path::default(), values[0], values[1]);
        walk.found
    };
    let current = if is_state && subject.instance.stored.is_none() { Side::Stored } else { Side::Refreshed };
    let planned = if subject.planned().is_mapping() { subject.planned() } else { subject.refreshed() };
    let mut arrays = walk([current, Side::Planned], [subject.refreshed(), planned]);
    if !subject.drift().is_empty() {
        arrays.extend(walk([Side::Stored, Side::Refreshed], [subject.stored(), subject.refreshed()]));
    }
    let merged: Vec<Array> = arrays.iter().filter_map(configured).collect();
    arrays.extend(merged);
    arrays.stable_sort_by_key(|array| {
        (array.sides.1.is_none() && array.sides.0 != Side::Configured, array.path.steps().len())
    });
    arrays
}

/// The elements as they are written, where the plan has fewer of them.
fn configured<'a>(array: &Array<'a>) -> Option<Array<'a>> {
    let planned = array.subject.planned().at(&array.path);
    let written = array
        .subject
        .written(&array.path)
        .filter(|_| array.sides.1 != Some(Side::Refreshed))?
        .written_elements()?;
    let has_secret = planned.any(&Value::is_opaque);
    if has_secret || planned.elements().is_empty() || written.len() <= planned.elements().len() {
        return None;
    }
    let slots = (0..written.len()).map(|at| (Some(at), None, false)).collect();
    let values = [
        array.subject.context.redactor.named(array.path.attribute(), &Value::sequence(written)),
        ABSENT.clone(),
    ];
    Some(Array {
        subject: array.subject,
        path: array.path.clone(),
        sides: (Side::Configured, None),
        values,
        nature: Nature::Set,
        fate: Fate::Kept,
        slots,
        diff: None,
    })
}

impl Walk<'_> {
    fn value(&mut self, path: &Path, before: &Value, after: &Value) {
        if !self.is_thorough && before == after {
            return;
        }
        if !before.elements().is_empty() || !after.elements().is_empty() {
            return self.array(path, before, after);
        }
        let old_only = before.members().iter().filter(|(key, _)| *after.get(key) == ABSENT);
        for (key, _) in after.members().iter().chain(old_only) {
            let inner = [before, after].map(|side| if side.is_unknown() { side } else { side.get(key) });
            if inner.iter().any(|side| side.is_collection()) {
                self.value(&path.join(Step::Key(key.clone())), inner[0], inner[1]);
            }
        }
    }

    fn array(&mut self, path: &Path, before: &Value, after: &Value) {
        let codes = |side: &Value| side.elements().iter().map(|element| element.code).collect::<Vec<_>>();
        let diff = diff::compare_at(before, after, path, &self.hints);
        let is_new = self.subject.refreshed().is_null();
        let is_same =
            diff.is_same() && (codes(before) == codes(after) || codes(after).iter().all(Option::is_none));
        let mut slots: Vec<_> = match diff.items() {
            _ if diff.is_same() => {
                (0..before.elements().len()).map(|at| (Some(at), Some(at), false)).collect()
            }
            [] => {
                let old = (0..before.elements().len()).map(|at| (Some(at), None, false));
                old.chain((0..after.elements().len()).map(|at| (None, Some(at), false))).collect()
            }
            items => {
                items.iter().map(|Item { before, after, moved, .. }| (*before, *after, *moved)).collect()
            }
        };
        let element =
            |side: &Value, at: Option<usize>| at.map_or(ABSENT.clone(), |at| side.elements()[at].clone());
        // Of an array that turns unknown whole, nothing inside is known to change.
        if after.is_sequence() {
            for &(old, new, _) in slots.iter() {
                let (old_value, new_value) = (element(before, old), element(after, new));
                let [old_value, new_value] = match (old, new) {
                    (Some(_), None) => [&old_value, &old_value],
                    (None, Some(_)) if !is_new => [&new_value, &new_value],
                    _ => [&old_value, &new_value],
                };
                let count = self.found.len();
                self.value(&path.join(Step::Index(new.or(old).unwrap_or_default())), old_value, new_value);
                for inner in &mut self.found[count..] {
                    match (old, new) {
                        (None, _) => (inner.sides.0, inner.fate) = (self.sides[1], Fate::Added),
                        (_, None) => inner.fate = Fate::Removed,
                        _ => {}
                    }
                }
            }
        }
        let nature = diff::nature_of(before, after, path, &self.hints);
        let (sides, values) = if is_new || is_same {
            slots = (0..after.elements().len()).map(|at| (Some(at), None, false)).collect();
            ((self.sides[usize::from(is_new)], None), [after.clone(), ABSENT.clone()])
        } else {
            ((self.sides[0], Some(self.sides[1])), [before.clone(), after.clone()])
        };
        self.found.push(Array {
            subject: self.subject,
            path: path.clone(),
            sides,
            values,
            nature,
            fate: if is_new { Fate::Added } else { Fate::Kept },
            slots,
            diff: sides.1.map(|_| diff),
        });
    }
}

impl Array<'_> {
    pub fn elements(&self) -> impl Iterator<Item = &Value> {
        self.values.iter().flat_map(Value::elements)
    }

    pub fn side(&self, at: usize) -> Side {
        self.sides.1.filter(|_| at == 1).unwrap_or(self.sides.0)
    }

    pub fn has_recorded_codes(&self) -> bool {
        self.elements().any(|element| self.is_recorded(element))
    }

    /// Whether the input has its code. A tentative one in a prediction is our own.
    pub fn is_recorded(&self, element: &Value) -> bool {
        element.code.is_some_and(|code| !(code.is_tentative && self.subject.context.plan.is_predicted))
    }

    /// Whether its elements stand in the order that Terraform wrote them, and are all there.
    pub fn is_verbatim(&self) -> bool {
        self.subject.context.plan.coverage.unchanged
            && !self.has_recorded_codes()
            && !self.subject.instance.is_flat
            && self.sides.0 != Side::Configured
    }
}
