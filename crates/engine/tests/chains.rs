//! Joins by value that must not be made.

mod support;

use serde_json::json;
use support::{analyse, change, report};

#[test]
fn a_tag_that_two_resources_share_does_not_follow_from_one_of_them() {
    let retag = |name: &str| {
        let [before, after] = ["silver", "gold"].map(|tier| json!({"tags": {"Tier": tier}}));
        json!({"address": name, "change": {"actions": ["update"], "before": before, "after": after}})
    };
    let plan = json!({
        "resource_changes": [retag("a_b.group"), retag("a_b.member")],
        "prior_state": {"values": {"root_module": {"resources": [{"address": "a_b.member", "depends_on": ["a_b.group"]}]}}},
    });
    assert_eq!(change(&report(&analyse(plan.to_string())), "a_b.member")["roots"], json!([]));
}

#[test]
fn masked_ids_in_text_join_nothing() {
    let replace = |name: &str, line: &str| {
        format!("# {name} must be replaced\n-/+ resource \"x_y\" \"z\" {{\n{line}\n}}\n")
    };
    let roots = |id: &str| {
        let text = replace("a_b.one", &format!("~ id = \"{id}\" -> (known after apply)"))
            + &replace(
                "c_d.two",
                &format!("~ parent = \"{id}\" -> (known after apply) # forces replacement"),
            );
        change(&report(&analyse(text)), "c_d.two")["roots"].clone()
    };
    assert_eq!(["net-0a1b", "xxxxxxxx"].map(roots), [json!(["a_b.one"]), json!([])]);
}
