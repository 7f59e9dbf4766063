//! One side is null, and the other is `[]`, `{}`, `""`, 0 or false.
//!
//! ```text
//! state   triggers = null
//! config  triggers = {}
//! ```
//!
//! Write it as the state has it.

use whyplan_base::{Act, Certainty, code, prose};
use whyplan_model::value::{Kind, show};

use crate::attribute::Attribute;
use crate::{Axis, Cause, Find, Finding, Fix, FixKind, Rule, Weight, fixes};

pub static CAUSE: Cause = Cause {
    fixes: &[FixKind::KeepsIntent],
    weight: Weight::Minor,
    remote_habit: Some(Act::Nulls),
    ..Cause::new("null-vs-empty", "null against empty", Axis::Shape)
};

pub(super) const RULES: &[Rule] = &[Rule { rank: 20, find: Find::Attribute(find) }];

fn find(attribute: &Attribute) -> Option<Finding> {
    let (diff, before, after) = (attribute.diff, attribute.before(), attribute.after());
    let in_document =
        attribute.document.as_ref().is_some_and(|(_, inner)| inner.is_cosmetic() && !inner.is_same());
    let is_empty_block = before.is_blank() && after.is_blank();
    // A map key that comes or goes is a real change, even with an empty value.
    let is_new_key = [(before, after), (after, before)]
        .iter()
        .any(|(a, b)| a.kind == Kind::Absent && !b.is_null() && !b.is_collection());
    if is_new_key || !(diff.is_cosmetic() || is_empty_block || in_document) {
        return None;
    }
    let (name, forces) = (attribute.name(), attribute.and_forces());
    let summary = if is_empty_block && [before, after].iter().all(|side| !show::line(side, 48).ends_with('…'))
    {
        let [old, new] = [before, after].map(|side| code(show::line(side, 48)));
        prose!("{name} goes from {old} to {new}. Both are empty, but they count as different{forces}.")
    } else {
        prose!(
            "{name} differs only where one side has null, or nothing, and the other an empty value{forces}."
        )
    };
    let fix = match before.kind {
        Kind::Null | Kind::Absent => Fix::new(
            FixKind::KeepsIntent,
            prose!("Leave {name} out, or give it {}, as the state has it", code("null")),
        ),
        _ => fixes::pin(prose!("Write it as the state has it"), attribute),
    };
    let is_repeating = attribute.is_put_back();
    let finding =
        Finding::new(&CAUSE, if diff.is_cosmetic() { Certainty::Proven } else { Certainty::Likely }, summary)
            .brief(prose!("{name}: null against an empty value"))
            .topic(prose!("Null against empty in {}", code(attribute.path.without_indices())))
            .because(is_repeating.then(|| {
                prose!(
                    "The refresh turned one into the other, so it will likely do so after the next apply \
                     too."
                )
            }))
            .recurs(is_repeating);
    Some(finding.fix(fix))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::*;

    #[test]
    fn null_becomes_an_empty_map() {
        assert_eq!(
            Example::new([update(r#"{"tags": null}"#, r#"{"tags": {}}"#)]).finds(&CAUSE),
            Some(Certainty::Proven)
        );
    }

    #[test]
    fn a_new_key_with_an_empty_value_is_a_real_change() {
        assert_eq!(
            Example::new([update(r#"{"tags": {"a": "1"}}"#, r#"{"tags": {"a": "1", "b": ""}}"#)])
                .finds(&CAUSE),
            None
        );
    }
}
