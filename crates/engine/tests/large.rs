//! Shortcuts that large inputs take change no answer, or say that they may have.
#![allow(clippy::unwrap_used)]

mod support;

use std::collections::HashMap;

use serde_json::{Value, json};
use support::*;
use whyplan_engine::Format;
use whyplan_engine::report::{Cause, Certainty, Line, Query};

/// A plan whose root module is called so many times that it has 500 changes or more.
fn enlarged(mut plan: Value) -> Option<String> {
    let acting =
        list(&plan["resource_changes"]).iter().filter(|one| one["change"]["actions"][0] != "no-op").count();
    let names: Vec<String> = (0..500_usize.checked_div(acting)? + 1).map(|at| format!("m{at}")).collect();
    for key in ["resource_changes", "resource_drift", "relevant_attributes"] {
        let copy = |(name, entry): (&String, &Value)| {
            let mut entry = entry.clone();
            for key in ["address", "previous_address", "resource"] {
                if let Some(Value::String(address)) = entry.get_mut(key) {
                    *address = format!("module.{name}.{address}");
                }
            }
            entry
        };
        let entries = list(&plan[key]);
        plan[key] =
            names.iter().flat_map(|name| entries.iter().map(move |entry| (name, entry))).map(copy).collect();
    }
    let call = json!({"module": plan["configuration"]["root_module"]});
    plan["configuration"]["root_module"] =
        json!({"module_calls": Value::from_iter(names.iter().map(|name| (name, call.clone())))});
    Some(plan.to_string())
}

#[test]
fn the_first_rows_of_a_large_plan_have_their_final_reasons() {
    let mut compared = 0;
    for folder in cases("recorded", "plan.json") {
        let plan = serde_json::from_slice(&std::fs::read(folder.join("plan.json")).unwrap()).unwrap();
        let Some(plan) = enlarged(plan) else { continue };
        let mut analysis = analyse(plan);
        let first = analysis.first_rows();
        let rows = analysis.list(&Query::default()).lines.into_iter();
        let all: HashMap<_, _> = rows
            .filter_map(|line| if let Line::Row(row) = line { Some((row.id, row)) } else { None })
            .collect();
        for row in &first {
            let last = &all[&row.id];
            assert_eq!(
                (&row.address, row.action, &row.reason),
                (&last.address, last.action, &last.reason),
                "{}",
                name(&folder)
            );
        }
        compared += first.len();
    }
    assert!(compared > 300, "{compared}");
}

#[test]
fn first_rows_leave_the_explanation_as_it_was() {
    let plan = enlarged(serde_json::from_slice(&bytes("recorded/sensitive/plan.json")).unwrap()).unwrap();
    let mut analysis = analyse(plan.clone());
    assert!(!analysis.first_rows().is_empty());
    assert!(analysis.render(Format::Json) == analyse(plan).render(Format::Json));
    assert!(open(&case("recorded/sensitive/plan.json")).first_rows().is_empty());
}

#[test]
fn a_set_says_when_too_many_elements_look_alike_to_pair() {
    let text = |size: usize| {
        let side = |from: usize| json!({"rule": Vec::from_iter((from..from + size).map(|port| json!({"port": port, "protocol": "tcp"})))});
        let mut after = side(10_000);
        after["rule"].as_array_mut().unwrap().pop();
        analyse(update(json!({"before": side(1000), "after": after})).to_string()).render(Format::Text)
    };
    assert!(text(100).contains("Too many elements look alike"));
    assert!(!text(10).contains("Too many elements look alike"));
}

#[test]
fn a_line_says_when_it_is_too_long_to_compare_by_word() {
    let text = |words: usize| {
        let side = |end: &str| json!({"text": format!("{end} {}{end}", "word ".repeat(words))});
        analyse(update(json!({"before": side("a"), "after": side("b")})).to_string()).render(Format::Text)
    };
    assert!(text(20_000).contains("too long to compare by word"));
    assert!(!text(200).contains("too long to compare by word"));
}

#[test]
fn renames_among_a_crowd_keep_their_order_and_are_only_possible() {
    let renamed = |size: usize| {
        let object = |at: usize| json!({"row": format!("r{}", at % 2), "size": 1});
        let pair = |at: usize| {
            [
                json!({"address": format!("a_b.old[{at}]"), "change": {"actions": ["delete"], "before": object(at), "after": null}}),
                json!({"address": format!("a_b.new[{at}]"), "change": {"actions": ["create"], "before": null, "after": object(at)}}),
            ]
        };
        let plan = json!({"resource_changes": Vec::from_iter((0..size).flat_map(pair))});
        let findings = detail_of(&analyse(plan.to_string()), &format!("a_b.new[{}]", size - 1)).findings;
        let last = findings.iter().find(|finding| finding.cause == Cause::Renamed).unwrap();
        assert!(last.summary.to_string().contains(&format!("a_b.old[{}]", size - 1)));
        (last.certainty, last.evidence.iter().any(|sentence| sentence.to_string().starts_with("Too many")))
    };
    assert_eq!(renamed(200), (Certainty::Possible, true));
    assert_eq!(renamed(2), (Certainty::Likely, false));
}
