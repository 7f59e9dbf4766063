//! Two elements in the config have one identity for the provider, which drops one of them without a warning.
//!
//! ```text
//! config   rule { protocol = "tcp" }
//!          rule { protocol = "6" }
//! planned  rule { protocol = "tcp" }
//! ```
//!
//! Remove the duplicate, or make the two differ in another member.

use whyplan_base::{Action, Certainty, code, count, prose};
use whyplan_eval::diff::{self, Hints, Nature};
use whyplan_model::plan::config::Expr;
use whyplan_model::value::{Path, Value};

use crate::attribute::Attribute;
use crate::{Axis, Cause, Find, Finding, Fix, FixKind, Rule, Site, Subject, wording};

pub static CAUSE: Cause = Cause {
    fixes: &[FixKind::KeepsIntent],
    ..Cause::new("set-collision", "set elements collapse", Axis::Shape)
};

pub(super) const RULES: &[Rule] = &[
    Rule { rank: 10, find: Find::Attribute(find) },
    Rule { rank: 30, find: Find::Addition(|subject, _| in_new_object(subject)) },
];

/// Finding the closest two is quadratic.
const MAX_COMPARED: usize = 100;

fn find(attribute: &Attribute) -> Option<Finding> {
    attribute.diff.is_set().then(|| at(attribute.subject, attribute.path))?
}

/// What is created has no diff. There only blocks are counted, of which a list would keep every one.
fn in_new_object(subject: Subject) -> Vec<Finding> {
    let has_values = |path: &Path| matches!(subject.written(path), Some(Expr::Blocks(blocks)) if blocks.iter().all(|block| matches!(block, Expr::Body(body) if !body.is_empty())));
    let members = subject.planned().members().iter().filter(|_| subject.instance.action == Action::Create);
    let paths = members.map(|(name, _)| Path::default().key(name)).filter(has_values);
    paths
        .filter_map(|path| {
            Some(Finding { is_decisive: false, path: Some(path.clone()), ..at(subject, &path)? })
        })
        .collect()
}

fn at(subject: Subject, path: &Path) -> Option<Finding> {
    let (written, after) = (subject.written(path)?.written_elements()?, subject.planned().at(path));
    let planned = after.elements().len();
    if planned == 0 || planned >= written.len() || after.partial || subject.ignores(path) {
        return None;
    }
    let name = code(path);
    let summary = prose!(
        "The config has {} in {name}, but the plan keeps {planned}. The provider takes some for the same \
         element, and drops one without a warning.",
        count(written.len(), "element")
    );
    let evidence = closest(&written).map(|members| match &members[..] {
        [] => prose!("Two of them have the same constants."),
        _ => prose!("The closest two differ only in {}.", wording::names(members.iter().map(String::as_str))),
    });
    let finding = Finding::new(&CAUSE, Certainty::Likely, summary)
        .brief(prose!("{name}: {} configured elements collapse into {planned}", written.len()))
        .topic(prose!("Elements of {} collapse into one", code(path.without_indices())))
        .because(evidence);
    Some(
        finding.fix(
            Fix::new(
                FixKind::KeepsIntent,
                prose!("Remove the duplicate, or make the two differ in another member"),
            )
            .at(Site::First),
        ),
    )
}

/// The names of the members that part the two most similar elements.
fn closest(elements: &[Value]) -> Option<Vec<String>> {
    let elements = &elements[..elements.len().min(MAX_COMPARED)];
    let pairs = elements.iter().enumerate().flat_map(|(at, a)| elements[..at].iter().map(move |b| (a, b)));
    let differing = |(a, b)| -> Vec<String> {
        diff::compare(a, b, &Hints::all(Nature::List))
            .real_members()
            .map(|(key, _)| key.to_string())
            .collect()
    };
    pairs.map(differing).min_by_key(Vec::len)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::*;

    const RULES_AS_WRITTEN: &str =
        "rule {\nport = 80\nprotocol = \"tcp\"\n}\nrule {\nport = 80\nprotocol = \"6\"\n}";

    #[test]
    fn the_plan_keeps_fewer_elements_than_the_config_has() {
        assert_eq!(
            Example::new([update(
                r#"{"rule": [{"port": 22, "protocol": "tcp"}]}"#,
                r#"{"rule": [{"port": 80, "protocol": "tcp"}]}"#
            )
            .set("rule")])
            .arguments(RULES_AS_WRITTEN)
            .finds(&CAUSE),
            Some(Certainty::Likely)
        );
    }

    #[test]
    fn elements_that_are_all_planned_do_not_collide() {
        assert_eq!(
            Example::new([update(
                r#"{"rule": [{"port": 22, "protocol": "tcp"}]}"#,
                r#"{"rule": [{"port": 80, "protocol": "6"}, {"port": 80, "protocol": "tcp"}]}"#
            )
            .set("rule")])
            .arguments(RULES_AS_WRITTEN)
            .finds(&CAUSE),
            None
        );
    }
}
