//! What the configuration adds to a plan's explanation: exact chains, lines, causes and warnings.
#![allow(clippy::unwrap_used)]

mod support;

use serde_json::{Value, json};
use support::*;
use whyplan_engine::Analysis;

fn planned(address: &str, actions: &[&str], before: Value, after: Value, unknown: Value) -> Value {
    json!({"address": address, "change": {"actions": actions, "before": before, "after": after, "after_unknown": unknown}})
}

/// Replaced, so that its id turns unknown.
fn replaced(address: &str) -> Value {
    planned(
        address,
        &["delete", "create"],
        json!({"id": "1", "zone": "a"}),
        json!({"zone": "b"}),
        json!({"id": true}),
    )
}

fn with_config(changes: &[Value], config: &str) -> Analysis {
    files(&[
        ("plan.json", &json!({"terraform_version": "1.15.5", "resource_changes": changes}).to_string()),
        ("main.tf", config),
    ])
}

fn verdict(analysis: &Analysis, address: &str) -> Value {
    change(&report(analysis), address)["findings"][0].clone()
}

fn lines(finding: &Value) -> Vec<String> {
    list(&finding["lines"])
        .iter()
        .map(|line| {
            format!("{}:{} {}", line["file"].as_str().unwrap(), line["line"], line["text"].as_str().unwrap())
        })
        .collect()
}

fn recorded(name: &str, plan: &str) -> Analysis {
    let mut analysis = open(&case(&format!("recorded/{name}/{plan}")));
    add_folder(&mut analysis, &case(&format!("recorded/{name}/config")));
    analysis
}

#[test]
fn each_hop_has_its_line_whatever_form_the_plan_has() {
    for plan in ["plan.json", "plan.txt", "plan.tfplan"] {
        let analysis = recorded("cascade-modules", plan);
        let finding = verdict(&analysis, "module.app.aws_security_group.this");
        assert_eq!(finding["certainty"], "proven");
        assert_eq!(
            lines(&finding),
            [
                "modules/app/main.tf:5 vpc_id = var.vpc_id",
                "main.tf:17 vpc_id = local.placement.vpc",
                "main.tf:11 vpc = module.network.vpc_id",
                "modules/network/main.tf:16 value = aws_vpc.this.id",
            ]
        );
        let fix = &verdict(&analysis, "module.network.aws_vpc.this")["fixes"][0];
        assert_eq!([&fix["place"], &fix["code"]], ["terraform.tfvars:1", "cidr = \"10.0.0.0/16\""]);
    }
}

#[test]
fn a_chain_is_per_instance_and_per_attribute() {
    let config = r#"
        resource "a_net" "n" { count = 2 }
        locals { ids = { for at, net in a_net.n : "k${1 - at}" => net.id } }
        resource "a_box" "b" {
          for_each = local.ids
          net      = each.value
          dynamic "rule" {
            for_each = [a_net.n[0].id]
            content { peer = rule.value }
          }
        }"#;
    let before = json!({"net": "1", "rule": [{"peer": "1"}]});
    let user = planned(
        "a_box.b[\"k0\"]",
        &["update"],
        before,
        json!({"rule": [{}]}),
        json!({"net": true, "rule": [{"peer": true}]}),
    );
    let report = report(&with_config(&[replaced("a_net.n[0]"), replaced("a_net.n[1]"), user], config));
    let findings = list(&change(&report, "a_box.b[\"k0\"]")["findings"]);
    let about = |path: &str| {
        findings.iter().find(|finding| finding["path"].as_str().unwrap().starts_with(path)).unwrap()
    };
    assert!(about("net")["summary"].as_str().unwrap().contains("waits for `a_net.n[1].id`, which"));
    assert!(about("rule")["summary"].as_str().unwrap().contains("waits for `a_net.n[0].id`, which"));
    assert_eq!(lines(about("rule")), ["main.tf:9 peer = rule.value", "main.tf:8 for_each = [a_net.n[0].id]"]);
}

#[test]
fn a_branch_that_is_not_taken_is_no_source() {
    let config = "resource \"a_net\" \"n\" {}\nresource \"a_box\" \"b\" { net = false ? a_net.n.id : \"x\" }";
    let user = planned("a_box.b", &["update"], json!({"net": "x"}), json!({}), json!({"net": true}));
    assert_eq!(
        verdict(&with_config(&[replaced("a_net.n"), user], config), "a_box.b")["cause"],
        "computed-unknown"
    );
}

#[test]
fn what_cannot_be_evaluated_is_not_called_proven() {
    let config = "module \"m\" { source = \"x/y/z\" }\nresource \"a_box\" \"b\" { net = module.m.id }";
    let finding = verdict(
        &with_config(
            &[planned("a_box.b", &["update"], json!({"net": "x"}), json!({}), json!({"net": true}))],
            config,
        ),
        "a_box.b",
    );
    assert_eq!([&finding["cause"], &finding["certainty"]], ["unknown-upstream", "possible"]);
    assert!(finding["evidence"][0].as_str().unwrap().contains("a module that is not loaded"));
}

#[test]
fn an_impure_function_is_proven_and_one_in_the_providers_defaults_is_found() {
    let finding = verdict(&recorded("impure", "plan.json"), "aws_cloudwatch_log_group.app");
    assert_eq!(
        [&finding["cause"], &finding["certainty"], &finding["fixes"][0]["place"]],
        ["impure-function", "proven", "main.tf:2"]
    );

    let config = "provider \"a\" {\n default_tags {\n  tags = { At = timestamp() }\n }\n}\nresource \"a_box\" \"b\" {}";
    let change = planned(
        "a_box.b",
        &["update"],
        json!({"tags_all": {"At": "x"}}),
        json!({}),
        json!({"tags_all": true}),
    );
    let finding = verdict(&with_config(&[change], config), "a_box.b");
    assert_eq!(
        (&finding["cause"], lines(&finding).pop().unwrap()),
        (&json!("impure-function"), "main.tf:3 At = timestamp()".into())
    );
}

#[test]
fn only_the_trigger_that_fires_is_named() {
    let config = r#"
        resource "a_net" "n" { count = 2 }
        resource "a_net" "other" {}
        resource "a_box" "b" {
          count = 2
          lifecycle { replace_triggered_by = [a_net.n[count.index].zone, a_net.other.name] }
        }"#;
    let mut user = planned("a_box.b[1]", &["delete", "create"], json!({}), json!({}), json!({}));
    user["action_reason"] = json!("replace_by_triggers");
    let analysis =
        with_config(&[replaced("a_net.n[0]"), replaced("a_net.n[1]"), replaced("a_net.other"), user], config);
    assert_eq!(change(&report(&analysis), "a_box.b[1]")["roots"], json!(["a_net.n[1]"]));
}

#[test]
fn a_rival_that_text_does_not_show_is_found_in_the_config() {
    let causes = |analysis: &Analysis| everything(analysis).contains("competing-owner");
    assert!(causes(&recorded("competing-rules", "plan.txt")));
    assert!(!causes(&open(&case("recorded/competing-rules/plan.txt"))));
}

#[test]
fn a_config_that_was_edited_after_the_plan_is_not_believed() {
    let edited = text("recorded/taint-replace-trigger/config/main.tf").replace("1.5.0", "1.6.0");
    let analysis =
        files(&[("plan.json", &text("recorded/taint-replace-trigger/plan.json")), ("main.tf", &edited)]);
    assert!(
        report(&analysis)["notices"][0]
            .as_str()
            .unwrap()
            .contains("not the one that was planned for `terraform_data.release`")
    );
    assert!(lines(&verdict(&analysis, "terraform_data.release")).is_empty());
}

#[test]
fn no_recorded_config_is_taken_for_another_or_wrongly_warned_of() {
    for folder in cases("recorded", "config") {
        for plan in ["plan.json", "plan.txt"] {
            let report = report(&with_catalogs(recorded(name(&folder), plan)));
            assert!(!report["notices"].to_string().contains("not the one"), "{folder:?} {plan}");
            assert_eq!(report["faults"], json!([]), "{folder:?} {plan}");
            let expect: Value =
                serde_json::from_slice(&std::fs::read(folder.join("expect.json")).unwrap()).unwrap();
            let places = |all: &Value| {
                list(all).iter().map(|one| json!([one["address"], one["path"]])).collect::<Vec<_>>()
            };
            let hidden = if plan == "plan.json" { places(&expect["hidden_changes"]) } else { Vec::new() };
            assert_eq!(places(&report["warnings"]), hidden, "{folder:?} {plan}");
        }
    }
}

#[test]
fn ignore_changes_absorbs_drift_and_a_path_that_cannot_be_followed_is_warned_of() {
    let config = "resource \"a_box\" \"b\" {\n  size = 1\n  disk { gb = 1 }\n  lifecycle {\n    ignore_changes = [size, disk[1], disk[0].gb, tags[\"a\"]]\n  }\n}";
    let (before, after) =
        (json!({"size": 2, "disk": [{"gb": 1}, {"gb": 9}]}), json!({"size": 2, "disk": [{"gb": 1}]}));
    let mut stored = before.clone();
    stored["size"] = json!(1);
    let plan = json!({
        "resource_drift": [planned("a_box.b", &["update"], stored, before.clone(), json!({}))],
        "resource_changes": [planned("a_box.b", &["update"], before, after, json!({}))],
    });
    let report = report(&files(&[("plan.json", &plan.to_string()), ("main.tf", config)]));
    assert!(report["drift"][0]["reason"].as_str().unwrap().contains("under `ignore_changes` at `main.tf:5`"));
    let [warning] = list(&report["warnings"]) else { panic!("{}", report["warnings"]) };
    assert_eq!(
        [&warning["path"], &warning["cause"], &warning["certainty"]],
        ["disk[1]", "ignore-skipped", "proven"]
    );
    assert_eq!(warning["fixes"][0]["code"], "ignore_changes = [size, tags[\"a\"], disk]");
}

#[test]
fn the_splat_of_0_11_is_explained_with_or_without_its_error() {
    let (config, error) = (
        text("classic/splat-nested-list-error/config/main.tf"),
        text("classic/splat-nested-list-error/plan.txt"),
    );
    for analysis in [files(&[("main.tf", &config)]), files(&[("plan.txt", &error), ("main.tf", &config)])] {
        let warnings = analysis.overview().unwrap().warnings;
        let cures: Vec<String> =
            warnings.iter().map(|warning| warning.fix.clone().unwrap().code.unwrap().to_string()).collect();
        assert!(
            cures[0].contains("${length(data.")
                && cures[1].ends_with(".instances[count.index], \"instance\")}\"")
        );
        assert_eq!(analyse(share(&analysis, &[]).link).overview().unwrap().warnings, warnings);
    }
    let modern = config.replace("instances.size}\"", "instances}\"\n  a = var.b");
    assert!(!everything(&files(&[("main.tf", &modern)])).contains("0.11"));
}

#[test]
fn every_fix_of_a_recorded_case_is_valid_hcl_or_a_command() {
    let mut checked = 0;
    for folder in cases("recorded", "config") {
        for fix in details(&recorded(name(&folder), "plan.json")).into_iter().flat_map(|detail| detail.fixes)
        {
            if let Some(code) =
                fix.code.filter(|code| !code.starts_with("terraform ") && !code.starts_with("tofu "))
            {
                let as_member = || hcl::edit::parser::parse_expr(&format!("{{\n{code}\n}}")).is_ok();
                assert!(hcl::edit::parser::parse_body(&code).is_ok() || as_member(), "{code}");
                checked += 1;
            }
        }
    }
    assert!(checked > 50);
}

#[test]
fn no_line_step_or_answer_gives_a_secret_away() {
    let config = r#"
        variable "pin" {
          sensitive = true
          default   = "9Lw"
        }
        variable "word" {}
        locals {
          half        = "part9Lw" # was 9Lw
          db_password = "x9Lw"
          both        = { note = "plain", env = [{ name = "API_TOKEN", value = "y9Lw" }], inner = sensitive("z9Lw") }
        }
        resource "a_box" "b" {
          secretly = "${local.half}-${var.pin}-${var.word}"
          note     = lookup(merge({ token = "t9Lw" }, /* 9Lw */ local.both), "note")
          url      = "pg://app:u9Lw@${local.both.note}"
        }"#;
    let mut change = planned(
        "a_box.b",
        &["update"],
        json!({"secretly": "a", "note": "a", "url": "a"}),
        json!({"secretly": "part9Lw-9Lw-w9Lw", "note": "plain", "url": "pg://app:u9Lw@plain"}),
        json!({}),
    );
    change["change"]["after_sensitive"] = json!({"secretly": true});
    let analysis = files(&[
        ("plan.json", &json!({"resource_changes": [change]}).to_string()),
        ("main.tf", config),
        ("terraform.tfvars", "word = \"w9Lw\""),
    ]);
    let expressions = [
        "var.pin",
        "strrev(nonsensitive(var.pin))",
        "local.both",
        "split(\"\", local.db_password)",
        "length(a_box.b.secretly)",
        "base64encode(a_box.b.url)",
        "{ (var.pin) = 1 }",
    ];
    let answers = expressions.map(|expression| analysis.evaluate(expression, "").unwrap());
    assert!(answers.iter().all(|answer| answer.value.as_ref().unwrap().contains("(sensitive)")));
    let links = payload(&share(&analysis, &[]).link);
    let all = format!("{}{links}{}", everything(&analysis), json!(answers));
    assert!(
        all.contains("local.both") && !all.contains("9Lw"),
        "{:?}",
        all.find("9Lw").map(|at| &all[at - 80..at + 9])
    );
}

#[test]
fn the_graph_runs_from_roots_and_folds_what_is_alike() {
    let graph = open(&case("recorded/cascade-modules/plan.json")).graph();
    assert_eq!(
        (graph.nodes.len(), graph.nodes[0].name.as_str(), graph.nodes[0].column),
        (5, "aws_vpc.this", 0)
    );
    assert!(graph.edges.iter().all(|edge| graph.nodes[edge.from].column < graph.nodes[edge.to].column));
    assert!(graph.edges.iter().any(|edge| edge.label == "subnet_id"));

    let user = |at: usize| {
        planned(
            &format!("a_box.b{}[{}]", at % 20, at / 20),
            &["update"],
            json!({"net": "1"}),
            json!({}),
            json!({"net": true}),
        )
    };
    let blocks: String = (0..20)
        .map(|at| format!("resource \"a_box\" \"b{at}\" {{\n count = 10\n net = a_net.n.id\n}}\n"))
        .collect();
    let changes: Vec<Value> = (0..200).map(user).chain([replaced("a_net.n")]).collect();
    let graph = with_config(&changes, &format!("{blocks}resource \"a_net\" \"n\" {{}}")).graph();
    assert_eq!(
        graph.nodes.iter().map(|node| node.rows.len()).collect::<Vec<_>>(),
        [1, 10, 10, 10, 10, 10, 10, 10, 130]
    );
}
