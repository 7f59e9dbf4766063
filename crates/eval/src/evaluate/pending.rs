//! What an operation gives when an operand is unknown or unevaluated, and how a result inherits provenances.

use whyplan_base::Gap;

use super::provenance::{self, Provenances};
use super::val::{Data, Val};

pub(super) fn marks(operands: &[&Val]) -> u8 {
    operands.iter().fold(0, |marks, operand| marks | operand.all_marks())
}

pub(super) fn provenances(operands: &[&Val]) -> Provenances {
    provenance::joined(
        operands.iter().flat_map(|operand| operand.parts()).flat_map(|part| part.provenances.iter()),
    )
}

/// The result of what needs all of each operand. `None` when it can be worked out.
pub(super) fn deep(operands: &[&Val]) -> Option<Val> {
    if operands.iter().any(|operand| operand.has_unknown()) {
        let unknown = operands.iter().flat_map(|operand| operand.parts()).filter(|part| part.is_unknown());
        let provenances = provenance::joined(unknown.flat_map(|part| part.provenances.iter()));
        return Some(Val::from(Data::Unknown).with_provenances(provenances).marked(marks(operands)));
    }
    Some(unevaluated(operands.iter().find_map(|operand| operand.first_gap())?, operands))
}

/// The result of what needs only the keys or the length of each operand.
pub(super) fn shallow(operands: &[&Val]) -> Option<Val> {
    let unknown: Vec<&Val> = operands.iter().copied().filter(|operand| operand.is_unknown()).collect();
    let gap = || operands.iter().find(|operand| !operand.has_outline())?.first_gap();
    deep(&unknown)
        .map(|result| result.marked(marks(operands)))
        .or_else(|| Some(unevaluated(gap()?, operands)))
}

pub(super) fn unevaluated(gap: Gap, operands: &[&Val]) -> Val {
    Val::gap(gap).with_provenances(provenances(operands)).marked(marks(operands))
}

/// `result` as something that was computed from all of `operands`.
pub(super) fn derived(result: &Val, operands: &[&Val]) -> Val {
    fn spread(val: &Val, provenances: &Provenances) -> Val {
        if val.children().next().is_some() {
            val.map_children(|_, _, child| spread(child, provenances))
        } else {
            val.clone().with_provenances(provenances.clone())
        }
    }
    spread(result, &provenances(operands)).marked(marks(operands))
}
