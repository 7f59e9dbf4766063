//! Input that is wrong, broken or saved oddly.
#![allow(clippy::unwrap_used)]

mod support;

use std::io::Write;

use proptest::prelude::*;
use proptest::sample::Index;
use proptest::test_runner::RngSeed;
use serde_json::{Value, json};
use support::{analyse, bytes, cases, everything, refusal, report, text};
use whyplan_engine::{Analysis, Format};

const PLAN: &str = "recorded/odd-keys-bigint/plan.json";

#[test]
fn a_refusal_says_what_the_input_is_and_what_to_run() {
    let plan = bytes(PLAN);
    let inputs: [(&[u8], &str); 7] = [
        (b" \n", "empty"),
        (&plan[..plan.len() / 2], "cut short: it ends at line 1, column"),
        (b"{\"resource_changes\": [,]}", "breaks at line 1, column 23"),
        (b"{\"name\": \"a package\"}", "JSON, but not a plan"),
        (b"[1, 2]", "not an object"),
        (b"\x7fELF\x02\x01", "binary file"),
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
        format!("[command]/usr/bin/terraform show -json\r\n{clean}\r\n::debug::stdout: {clean}\r\n")
            .into_bytes(),
        format!("{{\"terraform_version\": \"1.9.0\", \"platform\": \"linux_amd64\"}}\n{clean}").into_bytes(),
        gzip(clean.as_bytes()),
    ] {
        assert_eq!(report(&analyse(variant))["changes"], want["changes"]);
    }
}

#[test]
fn bytes_that_cannot_be_decoded_are_named_in_any_kind_of_input() {
    let in_latin1 = |text: &str| text.chars().map(|c| c as u8).collect::<Vec<u8>>();
    let plan = support::update(serde_json::json!({"before": {"name": "café"}, "after": {"name": "bar"}}))
        .to_string();
    let state = text("recorded/set-rehash/before.tfstate").replacen("\"web\"", "\"café\"", 1);
    for (name, text) in
        [("plan.json", &*plan), ("main.tf", "# café\nlocals {}\n"), ("terraform.tfstate", &state)]
    {
        let line = text.lines().position(|line| line.contains('é')).unwrap() + 1;
        let mut analysis = Analysis::new();
        analysis.add(name, in_latin1(text)).unwrap();
        let notices = report(&analysis)["notices"].to_string();
        assert!(
            notices.contains(&format!("`{name}` is not valid UTF-8, first in line {line}.")),
            "{notices}"
        );
    }
}

#[test]
fn utf16_without_a_byte_order_mark_is_refused_by_that_name() {
    let bytes: Vec<u8> = text(PLAN).encode_utf16().flat_map(u16::to_le_bytes).collect();
    assert!(refusal(bytes).contains("UTF-16 without a byte order mark"));
}

fn gzip(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}

#[test]
fn gzip_holds_any_kind_and_may_be_cut_short() {
    for file in
        ["plan.txt", "plan.tfplan", "before.tfstate"].map(|file| bytes(&format!("recorded/impure/{file}")))
    {
        let packed = gzip(&file);
        assert_eq!(report(&analyse(packed.clone())), report(&analyse(file)));
        assert!(refusal(&packed[..packed.len() / 2]).contains("cut short"));
    }
}

#[test]
fn an_encrypted_file_is_answered_with_the_command_that_decrypts_it() {
    assert!(refusal(bytes("encrypted/plan.tfplan")).ends_with("tofu show -json tfplan > plan.json"));
    assert!(refusal(bytes("encrypted/terraform.tfstate")).ends_with("tofu show -json > state.json"));
}

#[test]
fn size_has_a_limit() {
    assert!(Analysis::check_size(1 << 30).is_ok());
    assert!(Analysis::check_size((1 << 30) + 1).unwrap_err().problem.contains("1 GiB"));
}

#[test]
fn nesting_is_read_up_to_its_limit_and_refused_beyond() {
    let forms: [fn(usize) -> String; 4] = [
        |depth| {
            let [before, after] =
                [1, 2].map(|leaf| format!("{}{leaf}{}", "{\"a\":".repeat(depth), "}".repeat(depth)));
            format!(
                r#"{{"resource_changes": [{{"change": {{"actions": ["update"], "before": {before}, "after": {after}}}}}]}}"#
            )
        },
        |depth| format!("{}~ n = 1 -> 2\n", "~ a = {\n".repeat(depth)),
        |depth| format!("~ a = jsonencode(\n{}~ n = 1 -> 2\n", "~ {\n~ a = jsonencode(\n".repeat(depth / 2)),
        |depth| format!("{}n: \"1\" => \"2\"", "a.0.".repeat(depth / 2)),
    ];
    for form in forms {
        assert!(everything(&analyse(form(120))).contains("1 change"));
        assert!(refusal(form(130)).contains("128 levels") && refusal(form(100_000)).contains("128 levels"));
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
        prop_assert!(is_explained_or_refused(plan.to_string().into()));
    }

    #[test]
    fn a_damaged_state_is_explained_or_refused(
        folder in prop::sample::select([cases("recorded", "before.tfstate"), cases("classic", "before.tfstate")].concat()),
        routes in prop::collection::vec(prop::collection::vec(0..64usize, 2..9), 1..12),
        other in prop::sample::select(vec![json!(null), json!("9.#"), json!([]), json!({"a.#": "99999999999", "a.7.b": "1"})]),
    ) {
        let mut state: Value = serde_json::from_slice(&std::fs::read(folder.join("before.tfstate"))?)?;
        routes.iter().for_each(|route| damage(&mut state, route, &other));
        prop_assert!(is_explained_or_refused(state.to_string().into()));
    }

    #[test]
    fn shuffled_and_cut_text_is_explained_or_refused(
        folder in prop::sample::select(["recorded", "classic", "pastes"].map(|group| cases(group, "plan.txt")).concat()),
        edits in prop::collection::vec((any::<Index>(), any::<Index>(), 0..120usize), 1..30),
    ) {
        let text = std::fs::read_to_string(folder.join("plan.txt"))?;
        let mut lines: Vec<String> = text.lines().map(str::to_owned).collect();
        for (from, to, length) in edits {
            *to.get_mut(&mut lines) = from.get(&lines).chars().take(length).collect();
        }
        prop_assert!(is_explained_or_refused(lines.join("\n").into()));
    }
}

fn is_explained_or_refused(input: Vec<u8>) -> bool {
    let mut analysis = Analysis::new();
    match analysis.add("input", input) {
        Ok(_) => everything(&analysis).contains("format_version"),
        Err(refusal) => refusal.problem.starts_with("This ") && analysis.inputs().is_empty(),
    }
}
