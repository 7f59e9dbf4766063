//! A member changed, so the whole element is removed and added.
//!
//! ```text
//! - ingress { port = 443, cidr_blocks = ["10.1.0.0/16"] }
//! + ingress { port = 443, cidr_blocks = ["10.1.0.0/16", "10.2.0.0/16"] }
//! ```

use crate::diff::{Inner, Item, Nature};
use crate::explain::attribute::{Attribute, has_known_change};
use crate::explain::{Finding, wording};
use crate::vocabulary::{Cause, Certainty, code, count, prose};

pub(super) fn find(attribute: &Attribute) -> Option<Finding> {
    let Inner::Elements(nature @ (Nature::Set | Nature::MaybeSet), items) = &attribute.diff.inner else {
        return None;
    };
    let edits: Vec<&Item> = items.iter().filter(|item| item.is_edit()).collect();
    let members: Vec<_> = edits.first()?.diff.real_members().collect();
    let known: Vec<_> = members.iter().filter(|(_, member)| has_known_change(member)).collect();
    let (name, forces) = (attribute.name(), attribute.and_forces());
    let listed = wording::names(wording::edited_members(attribute.diff));
    let (what, changed) = match (&edits[..], &known[..]) {
        ([_], [(key, member)]) => {
            (format!("In one element of {name}, {} {}", code(key), wording::change(member)), code(key))
        }
        _ => (
            format!(
                "{} of {name} {} in {listed}",
                count(edits.len(), "element"),
                if edits.len() == 1 { "differs" } else { "differ" }
            ),
            listed,
        ),
    };
    let swap = "Terraform cannot edit a set element, so it removes the whole element and adds another";
    let (summary, evidence) = if *nature == Nature::Set {
        (
            prose!("{what}. {swap}{forces}."),
            prose!(
                "The way it was planned shows a set. Pairing the two is our reading: Terraform records no such link."
            ),
        )
    } else {
        (
            prose!("{what}{forces}. If this is a set, the whole element is removed and added."),
            prose!("Plan JSON writes sets and lists alike. These elements are in the order that a set has."),
        )
    };
    let finding = Finding::new(Cause::SetElementChanged, Certainty::Likely, summary)
        .brief(prose!("{name}: {changed} changes in {}", count(edits.len(), "element")))
        .topic(prose!(
            "{} changes in {}",
            code(attribute.path.without_indices()),
            code(attribute.subject.instance.address.local())
        ));
    Some(finding.because(evidence))
}
