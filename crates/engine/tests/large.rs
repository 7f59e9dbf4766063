//! Shortcuts that large inputs take change no answer, or say that they may have.
#![allow(clippy::unwrap_used)]

mod support;

use serde_json::json;
use support::*;
use whyplan_engine::Format;
use whyplan_engine::report::Certainty;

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
fn renames_among_many_keep_their_order_and_are_only_possible() {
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
        let last = findings.iter().find(|finding| finding.cause.code == "renamed").unwrap();
        assert!(last.summary.to_string().contains(&format!("a_b.old[{}]", size - 1)));
        (last.certainty, last.evidence.iter().any(|sentence| sentence.to_string().starts_with("Too many")))
    };
    assert_eq!(renamed(200), (Certainty::Possible, true));
    assert_eq!(renamed(2), (Certainty::Likely, false));
}
