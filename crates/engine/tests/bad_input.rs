//! Input that is wrong, broken or merely saved oddly.

mod support;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use serde_json::{Value, json};
use support::{analyse, bytes, cases, everything, refusal, report, text};
use whyplan_engine::{Analysis, Format};

const PLAN: &str = "recorded/odd-keys-bigint/plan.json";

#[test]
fn a_refusal_says_what_the_input_is_and_what_to_run() {
    let plan = bytes(PLAN);
    let inputs: [(&[u8], &str); 8] = [
        (b" \n", "empty"),
        (&plan[..plan.len() / 2], "cut short: it ends at line 1, column"),
        (b"{\"resource_changes\": [,]}", "breaks at line 1, column 23"),
        (b"{\"name\": \"a package\"}", "JSON, but not a plan"),
        (b"[1, 2]", "not an object"),
        (b"\x7fELF\x02\x01", "binary file"),
        (b"resource \"a\" \"b\" {}", "configuration"),
        (b"<!doctype html>", "HTML"),
    ];
    for (input, words) in inputs {
        let refusal = refusal(input);
        assert!(refusal.contains(words) && refusal.contains("terraform "), "{refusal}");
    }
}

#[test]
fn a_refusal_does_not_quote_the_input() {
    assert!(!refusal(r#"{"resource_changes": "hunter22"}"#).contains("hunter22"));
}

#[test]
fn a_refusal_leaves_what_was_loaded() {
    let mut analysis = analyse(bytes(PLAN));
    let before = everything(&analysis);
    assert!(analysis.add("bad", b"{".to_vec()).is_err());
    assert_eq!((everything(&analysis), analysis.inputs().len()), (before, 1));
}

#[test]
fn files_as_shells_save_them_read_alike() {
    let clean = text(PLAN);
    let utf16 = |unit: fn(u16) -> [u8; 2]| {
        format!("\u{feff}{clean}").encode_utf16().flat_map(unit).collect::<Vec<u8>>()
    };
    let want = report(&analyse(clean.clone()));
    for variant in [
        format!("\u{feff}{clean}").into_bytes(),
        utf16(u16::to_le_bytes),
        utf16(u16::to_be_bytes),
        format!("[command]/usr/bin/terraform show -json\r\n{clean}\r\n::debug::done\r\n").into_bytes(),
    ] {
        assert_eq!(report(&analyse(variant))["changes"], want["changes"]);
    }
}

#[test]
fn a_plan_may_have_hardly_any_keys() {
    assert!(analyse(r#"{"resource_changes": null}"#).render(Format::Text).starts_with("No changes"));
    let plan = json!({"resource_changes": [{"type": "a", "name": "b", "change": {"actions": ["frob"]}}, {}]});
    let change = &report(&analyse(plan.to_string()))["changes"][0];
    assert_eq!((&change["address"], &change["action"]), (&json!("a.b"), &json!("unknown")));
}

/// Puts `other` in the place that `route` leads to.
fn damage(value: &mut Value, route: &[usize], other: &Value) {
    let child = route.first().and_then(|step| match value {
        Value::Array(elements) if !elements.is_empty() => elements.iter_mut().rev().nth(step % 4),
        Value::Object(members) if !members.is_empty() => {
            let at = step % members.len();
            members.values_mut().nth(at)
        }
        _ => None,
    });
    match child {
        Some(child) => damage(child, &route[1..], other),
        None => *value = other.clone(),
    }
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn a_damaged_plan_is_explained_or_refused(
        folder in prop::sample::select(cases("recorded", "plan.json")),
        routes in prop::collection::vec(prop::collection::vec(0..64usize, 2..9), 1..12),
        other in prop::sample::select(vec![json!(null), json!(true), json!("é.["), json!([]), json!({}), json!([{"a": 1}])]),
    ) {
        let mut plan: Value = serde_json::from_slice(&std::fs::read(folder.join("plan.json"))?)?;
        routes.iter().for_each(|route| damage(&mut plan, route, &other));
        let mut analysis = Analysis::new();
        match analysis.add("plan", plan.to_string().into()) {
            Ok(_) => prop_assert!(everything(&analysis).contains("format_version")),
            Err(refusal) => prop_assert!(refusal.problem.contains("plan")),
        }
    }
}
