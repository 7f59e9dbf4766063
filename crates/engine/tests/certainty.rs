//! Findings claim no more than the input shows. Each rule has a look-alike that it must not match.
#![allow(clippy::unwrap_used)]

mod support;

use serde_json::{Value, json};
use support::{analyse, bytes, change, files, list, report, with_catalogs};

/// Plan text that replaces `address` with these lines.
fn replaced(address: &str, lines: &str) -> String {
    format!("# {address} must be replaced\n-/+ resource \"x_y\" \"z\" {{\n{lines}\n}}\n")
}

fn unknown(name: &str, old: &str) -> String {
    format!("~ {name} = \"{old}\" -> (known after apply)")
}

fn forced(name: &str, old: &str) -> String {
    format!("{} # forces replacement", unknown(name, old))
}

fn verdict(report: &Value, address: &str) -> [String; 3] {
    ["cause", "certainty", "summary"]
        .map(|key| change(report, address)["findings"][0][key].as_str().unwrap().into())
}

#[test]
fn an_id_is_no_result_of_a_function() {
    let is_impure = |name: &str, old: &str| {
        let text = replaced("azurerm_role_assignment.a", &forced(name, old));
        let report = report(&with_catalogs(analyse(text)));
        list(&report["changes"][0]["findings"]).iter().any(|finding| finding["cause"] == "impure-function")
    };
    let (random, versioned) =
        ("6d147404-96a2-f1c8-30b5-1c7e5d0a9b42", "1f2e3d4c-5b6a-4789-8abc-def012345678");
    assert!(is_impure("scope", random));
    assert!(is_impure("scope", "run-20260102090000"));
    assert!(!is_impure("scope", versioned));
    assert!(!is_impure("principal_id", random));
    assert!(!is_impure("scope", &format!("/subscriptions/{random}/resourceGroups/rg")));
    assert!(!is_impure("scope", "terraform-20260102090000000000000001"));
    assert!(!is_impure("scope", "arn:aws:rds:eu-west-1:1:snapshot:db-20260102090000"));
}

#[test]
fn a_route_through_a_whole_module_is_not_proven_and_leads_to_the_maker() {
    let report = report(&analyse(two_outputs(&["module.net"])));
    let [_, certainty, summary] = verdict(&report, "a_group.g");
    assert_eq!(certainty, "likely");
    assert!(summary.contains("a_vpc.v.id") && !summary.contains("a_subnet"), "{summary}");

    let report = support::report(&analyse(two_outputs(&["module.net.vpc_id", "module.net"])));
    assert_eq!(verdict(&report, "a_group.g")[1], "proven");
}

/// A group whose `vpc_id` has `references`, beside a module with a VPC and a subnet that both lose that id.
fn two_outputs(references: &[&str]) -> String {
    let replace = |address: &str, name: &str| {
        json!({"address": address, "change": {
            "actions": ["delete", "create"], "before": {name: "vpc-0a1b"}, "after": {}, "after_unknown": {name: true},
            "replace_paths": [[name]],
        }})
    };
    let refers = |references: &[&str]| json!({"references": references});
    json!({
        "resource_changes": [
            replace("a_group.g", "vpc_id"), replace("module.net.a_subnet.s", "vpc_id"), replace("module.net.a_vpc.v", "id"),
        ],
        "configuration": {"root_module": {
            "resources": [{"address": "a_group.g", "expressions": {"vpc_id": refers(references)}}],
            "module_calls": {"net": {"module": {
                "resources": [
                    {"address": "a_subnet.s", "expressions": {"vpc_id": refers(&["a_vpc.v.id", "a_vpc.v"])}},
                    {"address": "a_vpc.v"},
                ],
                "outputs": {
                    "subnet_ids": {"expression": refers(&["a_subnet.s"])},
                    "vpc_id": {"expression": refers(&["a_vpc.v.id", "a_vpc.v"])},
                },
            }}},
        }},
    })
    .to_string()
}

#[test]
fn an_edited_set_element_with_a_computed_member_is_an_edit() {
    let causes = |subnet: &str, zone: &str| {
        let config = format!(
            "resource \"a_port\" \"p\" {{\n ip {{\n subnet = \"{subnet}\"\n zone = \"{zone}\"\n }}\n}}\n"
        );
        let plan = format!(
            "~ a_port.p\n    ip.1111111.address: \"10.0.0.7\" => \"\"\n    ip.1111111.subnet: \"one\" => \"\"\n    \
             ip.1111111.zone: \"east\" => \"\"\n    ip.2222222.address: \"\" => \"<computed>\"\n    \
             ip.2222222.subnet: \"\" => \"{subnet}\"\n    ip.2222222.zone: \"\" => \"{zone}\"\n\n\
             Plan: 0 to add, 1 to change, 0 to destroy.\n"
        );
        let report = report(&files(&[("plan.txt", &plan), ("main.tf", &config)]));
        list(&report["changes"][0]["findings"])
            .iter()
            .map(|finding| finding["cause"].to_string())
            .collect::<String>()
    };
    let edited = causes("two", "west");
    assert!(edited.contains("config-changed") && !edited.contains("computed-unknown"), "{edited}");
    assert!(causes("one", "east").starts_with("\"set-computed-member"));
}

#[test]
fn an_unknown_argument_is_something_else_that_changes() {
    let report = report(&with_catalogs(analyse(bytes("recorded/deleted-outside/plan.txt"))));
    let change = change(&report, "aws_launch_template.app");
    assert!(!change.to_string().contains("nothing else changes"));
    assert_eq!(change["recurs"], "unknown");
}

#[test]
fn a_join_by_value_leads_to_the_one_that_made_the_value() {
    let holder = |address| {
        replaced(address, &format!("{}\n{}", forced("bucket", "media-logs"), unknown("id", "media-logs")))
    };
    let addresses = ["a_bucket_policy.p", "a_bucket.b", "a_bucket_acl.a"];
    let report = report(&analyse(addresses.map(holder).concat()));
    let roots = addresses.map(|address| change(&report, address)["roots"].clone());
    assert_eq!(roots, [json!(["a_bucket.b"]), json!([]), json!(["a_bucket.b"])]);
}

#[test]
fn a_shared_region_joins_nothing() {
    let roots = |name: &str| {
        let text = replaced(
            "a_bucket.b",
            &format!("~ size = 1 -> 2 # forces replacement\n{}", unknown(name, "us-east-1")),
        ) + &replaced("a_endpoint.e", &forced("service", "com.example.us-east-1.s3"));
        change(&report(&analyse(text)), "a_endpoint.e")["roots"].clone()
    };
    assert_eq!(["bucket_region", "id"].map(roots), [json!([]), json!(["a_bucket.b"])]);
}

#[test]
fn two_that_hold_each_others_ids_do_not_wait_for_each_other() {
    let holder = |address, own, other| {
        replaced(address, &format!("{}\n{}", unknown("id", own), forced("peer", other)))
    };
    let report =
        report(&analyse(holder("a_b.one", "id-0001", "id-0002") + &holder("c_d.two", "id-0002", "id-0001")));
    for address in ["a_b.one", "c_d.two"] {
        assert_eq!(verdict(&report, address)[1], "possible");
        assert_eq!(change(&report, address)["roots"], json!([]));
    }
}

#[test]
fn printed_drift_is_found_again_in_the_printed_change() {
    let effects = |drift: &str, planned: &str| {
        let block = |verb: &str, body: &str| {
            format!("  # x_y.z {verb}\n  ~ resource \"x_y\" \"z\" {{\n{body}\n    }}\n\n")
        };
        let text = format!(
            "Note: Objects have changed outside of Terraform\n\n{}Terraform will perform the following actions:\n\n{}\
             Plan: 0 to add, 1 to change, 0 to destroy.\n",
            block("has changed", drift),
            block("will be updated in-place", planned),
        );
        list(&report(&analyse(text))["drift"]).iter().map(|drift| drift["effect"].clone()).collect::<Value>()
    };
    let rule = |name: &str, ports: &str| format!("~ rule {{\n  name = \"{name}\"\n~ port = {ports}\n}}\n");
    let hidden = "# (2 unchanged blocks hidden)";
    let groups = |line: &str| format!("~ groups = [\n{line},\n# (2 unchanged elements hidden)\n]");
    for (drift, planned, effect) in [
        (rule("b", "1 -> 2") + hidden, rule("a", "7 -> 8") + &rule("b", "2 -> 1") + hidden, "causes-change"),
        (rule("b", "1 -> 2") + hidden, rule("a", "2 -> 1") + hidden, "harmless"),
        (groups("+ \"sg-1\""), groups("- \"sg-1\""), "causes-change"),
        (groups("- \"sg-1\""), groups("+ \"sg-1\""), "causes-change"),
        (groups("+ \"sg-1\""), groups("- \"sg-2\""), "harmless"),
        (
            format!("+ rule {{\n+ port = 22\n}}\n{hidden}"),
            format!("- rule {{\n- port = 22 -> null\n}}\n{hidden}"),
            "causes-change",
        ),
        ("~ phrase = (sensitive value)".into(), "~ phrase = (sensitive value)".into(), "causes-change"),
        ("~ size = 1 -> 2".into(), "~ size = 2 -> (known after apply)".into(), "unknown"),
    ] {
        assert_eq!(effects(&drift, &planned), json!([effect]), "{drift}\n{planned}");
    }
}

#[test]
fn a_set_is_told_by_the_member_that_moves_a_code() {
    let summary = |kind: &str, new: [(u32, &str); 2]| {
        let rules = |rules: [(u32, &str); 2]| {
            let rule = |(number, (port, protocol))| json!({"rule_no": number, "from_port": port, "to_port": port, "protocol": protocol});
            json!({"egress": ([10, 20].into_iter().zip(rules).map(rule).collect::<Value>())})
        };
        let change =
            json!({"actions": ["update"], "before": rules([(25, "6"), (50, "6")]), "after": rules(new)});
        let address = format!("{kind}.a");
        let plan = json!({"resource_changes": [{"address": address, "change": change}]});
        verdict(&report(&with_catalogs(analyse(plan.to_string()))), &address)[2].clone()
    };
    let edited = summary("aws_network_acl", [(25, "tcp"), (51, "tcp")]);
    assert!(edited.contains("`rule_no = 20`, `from_port` and `to_port` change"), "{edited}");
    assert!(summary("aws_network_acl", [(25, "tcp"), (50, "udp")]).contains(r#"from `"6"` to `"udp"`"#));
    // With nothing else to plan, or no known function, the spelling is the change.
    assert!(summary("aws_network_acl", [(25, "tcp"), (50, "tcp")]).contains("protocol"));
    assert!(summary("other_acl", [(25, "tcp"), (51, "tcp")]).contains("protocol"));
}
