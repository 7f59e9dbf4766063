//! One member of a set element changes. Terraform cannot edit a set element, so it removes the whole element and adds
//! another.
//!
//! ```text
//! - ingress { port = 443, cidr = "a" }
//! + ingress { port = 443, cidr = "b" }
//! ```
//!
//! The fix is that of the change's origin. Terraform records no link between the removed and the added element. whyplan
//! pairs those with one hash code, then those that share a key-like member such as `name`, and then those that are much
//! alike, which may be unrelated.

use whyplan_base::{Certainty, StableSort, code, count, prose};
use whyplan_eval::diff::{Diff, Inner, Nature};
use whyplan_model::value::{Path, Step};

use crate::attribute::{Attribute, has_known_change};
use crate::{Axis, Cause, Find, Finding, Rule, Subject, Weight, hints, wording};

pub static CAUSE: Cause = Cause::new("set-element-changed", "set element changed", Axis::Shape);

pub(super) const RULES: &[Rule] = &[
    Rule { rank: 50, find: Find::Attribute(find) },
    Rule { rank: 50, find: Find::Addition(in_lone_blocks) },
];

fn find(attribute: &Attribute) -> Option<Finding> {
    let Inner::Elements(nature @ (Nature::Set | Nature::MaybeSet), _) = &attribute.diff.inner else {
        return None;
    };
    let edits = wording::edits(attribute.diff);
    let (name, forces, members) =
        (attribute.name(), attribute.and_forces(), wording::edited_members(attribute.diff));
    let label = edits.first().and_then(|edit| {
        wording::label(&edit.after).filter(|label| wording::label(&edit.before).as_ref() == Some(label))
    });
    let one = label.map_or(format!("one element of {name}"), |label| {
        format!("the element of {name} with {}", code(label))
    });
    let what = match (&edits[..], &members[..]) {
        ([], _) => return None,
        ([edit], [key]) => {
            let (_, member): &(_, Diff) = edit.real_members().find(|(other, _)| **other == **key)?;
            format!("In {one}, {} {}", code(key), wording::change_inside(member))
        }
        ([_], _) => format!("In {one}, {} change", wording::names(members.iter().copied())),
        _ => format!(
            "{} elements of {name} change, in {}",
            edits.len(),
            wording::names(members.iter().copied())
        ),
    };
    let keeps_code = |edit: &&Diff| edit.after.code.is_some() && edit.before.code == edit.after.code;
    let (summary, evidence) = if edits.iter().all(keeps_code) {
        (prose!("{what}{forces}."), prose!("The hash code stays, so the provider sees the same element."))
    } else if *nature == Nature::Set {
        (
            prose!(
                "{what}{forces}. Terraform cannot edit a set element, so it removes the whole element and \
                 adds another."
            ),
            prose!("The pairing of the two is ours: Terraform records no such link."),
        )
    } else {
        (
            prose!("{what}{forces}. If this is a set, Terraform removes the whole element and adds another."),
            prose!(
                "A plan writes sets and lists alike, and nothing here rules a set out. The provider's \
                 schema would tell."
            ),
        )
    };
    let is_known = *nature == Nature::Set || edits.iter().any(|edit| has_known_change(edit));
    let finding =
        Finding::new(&CAUSE, if is_known { Certainty::Likely } else { Certainty::Possible }, summary)
            .brief(prose!("{name}: {} differs in {}", code(members.first()?), count(edits.len(), "element")))
            .topic(prose!(
                "{} changes in {}",
                code(attribute.path.without_indices()),
                code(attribute.subject.instance.address.local())
            ));
    Some(finding.because(evidence))
}

/// A lone block is shown as edited in place, but it may be the only element of a set.
fn in_lone_blocks(subject: Subject, findings: &[Finding]) -> Vec<Finding> {
    let is_lone = |block: &Path| {
        hints::stated(block, subject.instance, subject.knowledge().shape()).is_none()
            && [subject.refreshed(), subject.planned()]
                .iter()
                .all(|side| side.at(block).elements().len() == 1)
            && !subject.replace_paths().iter().any(|forced| forced.is_within(&block.join(Step::Index(0))))
    };
    let edited = findings
        .iter()
        .filter(|finding| finding.cause.weight != Weight::SideEffect)
        .filter_map(|finding| finding.path.as_ref());
    let mut blocks: Vec<Path> = edited
        .filter(|path| matches!(path.steps(), [_, Step::Index(0), _, ..]))
        .map(|path| path.prefix(1))
        .collect();
    blocks.stable_sort();
    blocks.dedup();
    blocks.retain(is_lone);
    let finding = |path: Path| {
        let summary = prose!(
            "If {} is a set and not a single block, Terraform removes its element and adds another.",
            code(&path)
        );
        let finding = Finding::new(&CAUSE, Certainty::Possible, summary)
            .because(prose!("With one element on each side, plan JSON writes the two alike."));
        Finding { path: Some(path), is_alternative: true, is_decisive: false, ..finding }
    };
    blocks.into_iter().map(finding).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::*;

    #[test]
    fn a_member_of_a_set_element_differs() {
        assert_eq!(
            Example::new([update(
                r#"{"rule": [{"name": "web", "port": 80}]}"#,
                r#"{"rule": [{"name": "web", "port": 81}]}"#
            )
            .set("rule")])
            .finds(&CAUSE),
            Some(Certainty::Likely)
        );
    }

    #[test]
    fn a_list_element_is_edited_in_place() {
        assert_eq!(
            Example::new([update(
                r#"{"rule": [{"name": "web", "port": 80}]}"#,
                r#"{"rule": [{"name": "web", "port": 81}]}"#
            )
            .list("rule")])
            .finds(&CAUSE),
            None
        );
    }
}
