//! Plans that are predicted from a config and a state, held against Terraform's own.
#![allow(clippy::unwrap_used)]

mod support;

use std::path::Path;

use serde_json::{Value, json};
use support::*;
use whyplan_engine::Analysis;

fn predicted(folder: &Path) -> Analysis {
    let mut analysis = Analysis::new();
    add_folder(&mut analysis, &folder.join("config"));
    for path in ["before.tfstate", "refreshed.tfstate"]
        .map(|name| folder.join(name))
        .iter()
        .filter(|path| path.exists())
    {
        analysis.add("state", std::fs::read(path).unwrap()).unwrap();
    }
    with_catalogs(analysis)
}

fn json_in(folder: &Path, file: &str) -> Value {
    std::fs::read(folder.join(file)).map_or(Value::Null, |bytes| serde_json::from_slice(&bytes).unwrap())
}

/// Those that depend on a flag or on reading the remote are left out.
fn misses(group: &str) -> String {
    let (mut misses, mut total) = (String::new(), 0);
    for folder in cases(group, "plan.json") {
        let (real, expect) = (json_in(&folder, "plan.json"), json_in(&folder, "expect.json"));
        let real = list(&real["resource_changes"]);
        let is_flagged = |one: &Value| {
            one["action_reason"] == "replace_by_request" || !one["change"]["importing"].is_null()
        };
        let analysis = predicted(&folder);
        let shown = everything(&analysis) + &payload(&share(&analysis, &[]).link);
        assert!(
            list(&expect["secrets"]).iter().all(|secret| !shown.contains(secret.as_str().unwrap())),
            "{folder:?}"
        );
        if real.iter().any(is_flagged) || expect["mode"].is_string() {
            continue;
        }
        let report = report(&analysis);
        assert_eq!(report["basis"], "predicted");
        assert!(!report["changes"].to_string().contains("\"proven\""), "{folder:?}");
        for want in real {
            let actions = list(&want["change"]["actions"]);
            let action = if actions.len() > 1 { "replace" } else { actions[0].as_str().unwrap() };
            let got = list(&report["changes"])
                .iter()
                .find(|got| got["address"] == want["address"] && got["deposed"] == want["deposed"]);
            let got = got.map_or("no-op", |got| got["action"].as_str().unwrap());
            total += 1;
            if got != action {
                misses += &format!(
                    "{} {}: {action}, not {got}\n",
                    name(&folder),
                    want["address"].as_str().unwrap()
                );
            }
        }
    }
    format!("{misses}of {total}\n")
}

#[test]
fn literal_configs() {
    insta::assert_snapshot!(misses("predict"));
}

#[test]
fn recorded_cases_without_their_plans() {
    insta::assert_snapshot!(misses("recorded"));
}

#[test]
fn the_set_codes_of_a_plan_of_0_11_are_computed() {
    for (name, code) in [
        ("aws011-sg-rule-rehash", "945053379"),
        ("aws011-sg-description-forces-new", "~2994424545"),
        ("openstack-fixed-ip-set-dhcp", "2020654439"),
    ] {
        assert!(text(&format!("classic/{name}/plan.txt")).contains(code));
        let report = report(&predicted(&case(&format!("classic/{name}"))));
        let mut elements = list(&report["sets"]).iter().flat_map(|set| list(&set["elements"]));
        assert!(
            elements.any(|one| one["side"] == "planned" && one["code"] == code && one["basis"] == "computed"),
            "{name}"
        );
    }
    let hidden = report(&predicted(&case("classic/aws011-dynamodb-attribute-edit-unseen")));
    assert_eq!(
        (&hidden["changes"], &hidden["warnings"][0]["cause"]),
        (&json!([]), &json!("edit-hidden-by-hash"))
    );
}

/// Each of `objects` is a type, a name, an index key and the attributes.
fn plan(config: &str, objects: &[(&str, &str, Value, Value)]) -> Value {
    let resource = |(kind, name, key, attributes): &(&str, &str, Value, Value)| json!({"mode": "managed", "type": kind, "name": name, "instances": [{"index_key": key, "attributes": attributes}]});
    let state = json!({"version": 4, "resources": Vec::from_iter(objects.iter().map(resource))});
    report(&with_catalogs(files(&[("main.tf", config), ("state", &state.to_string())])))
}

fn data(name: &'static str, key: Value, input: Value) -> (&'static str, &'static str, Value, Value) {
    (
        "terraform_data",
        name,
        key,
        json!({"id": format!("{name}-id"), "input": input, "output": input, "triggers_replace": null}),
    )
}

fn actions(report: &Value) -> Vec<String> {
    let one = |change: &Value| {
        format!("{} {}", change["action"].as_str().unwrap(), change["address"].as_str().unwrap())
    };
    list(&report["changes"]).iter().map(one).collect()
}

#[test]
fn what_is_not_evaluated_is_no_change_and_is_named() {
    let config = "variable \"v\" {}\nresource \"terraform_data\" \"a\" {\n input = var.v\n}\nresource \"terraform_data\" \"b\" {\n count = var.v\n}\n";
    let report = plan(config, &[data("a", Value::Null, json!("x")), data("b", json!(0), Value::Null)]);
    let shortfalls = report["shortfalls"].to_string();
    assert_eq!((actions(&report), &report["complete"]), (vec![], &json!(false)));
    assert!(
        shortfalls.contains("unchanged: `terraform_data.a.input`")
            && shortfalls.contains("Not predicted: `terraform_data.b`"),
        "{shortfalls}"
    );
}

#[test]
fn nothing_is_destroyed_for_a_file_that_does_not_parse_or_a_missing_module() {
    let state = json!({"version": 4, "resources": [
        {"type": "terraform_data", "name": "a", "instances": [{"attributes": {"id": "1"}}]},
        {"module": "module.m", "type": "terraform_data", "name": "b", "instances": [{"attributes": {"id": "2"}}]},
    ]});
    let call = ("main.tf", "module \"m\" {\n source = \"a/b/c\"\n}\n");
    assert_eq!(actions(&report(&files(&[call, ("state", &state.to_string())]))), ["delete terraform_data.a"]);
    assert_eq!(
        actions(&report(&files(&[call, ("b.tf", "resource \"x\" {"), ("state", &state.to_string())]))),
        [""; 0]
    );
}

#[test]
fn moves_removals_and_imports_are_followed() {
    let config = r#"
        resource "terraform_data" "c" { for_each = { k = 1 } }
        resource "terraform_data" "counted" { count = 1 }
        resource "terraform_data" "taken" {}
        moved {
          from = terraform_data.b
          to   = terraform_data.c["k"]
        }
        moved {
          from = terraform_data.a
          to   = terraform_data.b
        }
        removed {
          from = terraform_data.kept
          lifecycle { destroy = false }
        }
        import {
          to = terraform_data.taken
          id = "x"
        }
    "#;
    let mut got =
        actions(&plan(config, &["a", "counted", "kept"].map(|name| data(name, Value::Null, Value::Null))));
    got.sort();
    assert_eq!(
        got,
        [
            "forget terraform_data.kept",
            r#"no-op terraform_data.c["k"]"#,
            "no-op terraform_data.counted[0]",
            "unknown terraform_data.taken"
        ]
    );
}

#[test]
fn an_unknown_flows_on_unless_it_is_ignored() {
    let config = r#"
        resource "terraform_data" "a" { input = 2 }
        resource "terraform_data" "b" { triggers_replace = terraform_data.a.output }
        resource "terraform_data" "c" {
          input = terraform_data.b.id
          lifecycle { ignore_changes = [input] }
        }
    "#;
    let report = plan(
        config,
        &[
            data("a", Value::Null, json!(1)),
            data("b", Value::Null, Value::Null),
            data("c", Value::Null, json!("x")),
        ],
    );
    assert_eq!(actions(&report), ["update terraform_data.a", "replace terraform_data.b"]);
    assert_eq!(change(&report, "terraform_data.b")["roots"], json!(["terraform_data.a"]));
}

#[test]
fn with_no_catalog_an_edit_is_unknown_and_the_rest_is_quiet() {
    let rules = json!([{"id": "r1", "port": 1}, {"id": "r2", "port": 2}]);
    let config = |size| {
        format!(
            "resource \"acme_box\" \"a\" {{\n size = {size}\n rule {{ port = 2 }}\n rule {{ port = 1 }}\n}}\n"
        )
    };
    let objects = [("acme_box", "a", Value::Null, json!({"id": "1", "size": 1, "zone": "z", "rule": rules}))];
    assert_eq!(actions(&plan(&config("\"1\""), &objects)), [""; 0]);
    let edited = plan(&config("2"), &objects);
    assert_eq!(actions(&edited), ["unknown acme_box.a"]);
    assert_eq!(edited["changes"][0]["findings"][0]["path"], "size");
}

#[test]
fn what_is_made_from_a_secret_stays_one() {
    let config = "variable \"v\" {\n sensitive = true\n default = \"hunter-two\"\n}\nresource \"acme_box\" \"a\" {\n note = upper(var.v)\n}\n";
    for objects in [vec![], vec![("acme_box", "a", Value::Null, json!({"id": "1", "note": "old"}))]] {
        let report = plan(config, &objects);
        assert!(!actions(&report).is_empty() && !report.to_string().to_lowercase().contains("hunter"));
    }
}

#[test]
fn a_long_chain_is_planned_to_its_end() {
    let link = |at: usize| {
        format!("resource \"terraform_data\" \"r{at}\" {{ input = terraform_data.r{}.input }}\n", at + 1)
    };
    let config: String = (0..400).map(link).chain(["resource \"terraform_data\" \"r400\" { input = \"far-end\" }\noutput \"o\" { value = terraform_data.r0.input }\n".into()]).collect();
    let analysis =
        with_catalogs(files(&[("main.tf", &config), ("state", r#"{"version": 4, "resources": []}"#)]));
    assert_eq!(value_of(&analysis, "terraform_data.r0.input"), "\"far-end\"");
}

#[test]
fn a_link_says_that_it_is_predicted() {
    let opened = report(&analyse(share(&predicted(&case("recorded/set-rehash")), &[]).link));
    assert_eq!(opened["basis"], "predicted");
    assert!(opened["notices"][0].as_str().unwrap().contains("predicted by whyplan"));
}
