//! A project's folder, read by Terraform's own rules.
#![allow(clippy::unwrap_used)]

mod support;

use serde_json::json;
use support::{list, report, update, value_of, with_catalogs};
use whyplan_engine::Analysis;

/// The files of a folder, and then those that the user names.
fn project(found: &[(&str, &str)], named: &[(&str, &str)]) -> Analysis {
    let mut analysis = Analysis::new();
    let batch = analysis.begin_batch();
    for (name, contents) in found {
        assert!(Analysis::is_wanted(name.trim_start_matches("./"), false), "{name}");
        _ = analysis.add_found(batch, name, contents.as_bytes().into());
    }
    for (name, contents) in named {
        analysis.add_beside(batch, name, contents.as_bytes().into()).unwrap();
    }
    with_catalogs(analysis)
}

/// A state of `terraform_data` resources, each with its name and its input.
fn state(lineage: &str, serial: u64, resources: &[(&str, &str)]) -> String {
    let resource = |(name, input): &(&str, &str)| {
        let attributes = json!({"id": format!("{lineage}-{name}"), "input": input, "output": input});
        json!({"mode": "managed", "type": "terraform_data", "name": name, "instances": [{"attributes": attributes}]})
    };
    let resources: Vec<_> = resources.iter().map(resource).collect();
    json!({"version": 4, "terraform_version": "1.9.0", "lineage": lineage, "serial": serial, "resources": resources})
        .to_string()
}

fn block(name: &str, input: &str) -> String {
    format!("resource \"terraform_data\" \"{name}\" {{ input = {input} }}\n")
}

/// Such as `update terraform_data.a`, sorted.
fn changes(analysis: &Analysis) -> Vec<String> {
    let report = report(analysis);
    let words = |change: &serde_json::Value| {
        ["unit", "action", "address"]
            .iter()
            .filter_map(|key| change[key].as_str())
            .collect::<Vec<_>>()
            .join(" ")
    };
    let mut all: Vec<String> = list(&report["changes"]).iter().map(words).collect();
    all.sort();
    all
}

const NONE: [&str; 0] = [];

#[test]
fn a_backup_is_no_stored_state_unless_it_is_named() {
    let (old, new) = (state("l", 1, &[("a", "old")]), state("l", 2, &[("a", "new")]));
    let config = block("a", "\"new\"");
    let own = [("main.tf", &*config), ("terraform.tfstate", &*new)];
    for other in ["terraform.tfstate.backup", "terraform.tfstate.1700000000.backup", "copies/old.tfstate"] {
        let analysis = project(&[own[0], own[1], (other, &old)], &[]);
        assert_eq!(analysis.overview().unwrap().headline, "Predicted: no changes", "{other}");
        assert_eq!(analysis.overview().unwrap().drifted, 0, "{other}");
    }
    let backup = ("terraform.tfstate.backup", &*old);
    assert_eq!(project(&[], &[own[0], own[1], backup]).overview().unwrap().drifted, 0);
    assert_eq!(project(&own, &[backup]).overview().unwrap().drifted, 1);
    assert_eq!(project(&[], &[own[1], backup]).overview().unwrap().drifted, 1);
    assert!(project(&[own[0], backup], &[]).overview().unwrap().is_config_only);
}

#[test]
fn the_selected_workspace_gives_the_state_and_its_name() {
    let [default, dev, prod] = ["default", "dev", "prod"].map(|name| state(name, 1, &[("a", name)]));
    let config = block("a", "terraform.workspace");
    let folder = |selected| {
        vec![
            ("p/.terraform/environment", selected),
            ("p/main.tf", &*config),
            ("p/terraform.tfstate", &*default),
            ("p/terraform.tfstate.d/dev/terraform.tfstate", &*dev),
            ("p/terraform.tfstate.d/prod/terraform.tfstate", &*prod),
        ]
    };
    let expect = |analysis: &Analysis, name: &str| {
        let wanted = format!("[ \"{name}\", \"{name}-a\", ]");
        assert_eq!(value_of(analysis, "[terraform.workspace, terraform_data.a.id]"), wanted);
        assert_eq!(analysis.overview().unwrap().headline, "Predicted: no changes");
    };
    expect(&project(&folder("")[1..], &[]), "default");
    expect(&project(&folder("dev"), &[folder("")[4]]), "prod");
    expect(&project(&folder("dev"), &[folder("")[2]]), "default");
    let mut analysis = project(&folder("dev\n"), &[]);
    expect(&analysis, "dev");
    analysis.set_workspace("prod");
    expect(&analysis, "prod");
    analysis.set_workspace("new");
    assert!(analysis.overview().unwrap().is_config_only);
}

#[test]
fn a_state_that_was_pulled_from_a_backend_is_of_the_selected_workspace() {
    let config = block("a", "terraform.workspace") + "terraform {\n backend \"s3\" {}\n}";
    let pulled = state("l", 1, &[("a", "dev")]);
    let analysis = project(
        &[(".terraform/environment", "dev"), ("main.tf", &config), ("terraform.tfstate", &pulled)],
        &[],
    );
    assert_eq!(analysis.overview().unwrap().headline, "Predicted: no changes");
}

#[test]
fn a_called_module_is_not_the_root_though_it_fits_better() {
    let root = "module \"m\" { source = \"./m\" }\nmoved {\n from = terraform_data.a\n to = module.m.terraform_data.a\n}";
    let module = block("a", "\"1\"") + &block("b", "\"1\"");
    let stored = state("l", 1, &[("a", "1"), ("b", "1")]);
    let config = [("p/main.tf", root), ("p/m/main.tf", &*module)];
    let wanted =
        ["create module.m.terraform_data.b", "delete terraform_data.b", "no-op module.m.terraform_data.a"];
    assert_eq!(changes(&project(&config, &[("pulled.json", &stored)])), wanted);
    assert_eq!(changes(&project(&[config[0], config[1], ("p/terraform.tfstate", &stored)], &[])), wanted);
    // With a state of its own, it is a root.
    assert_eq!(changes(&project(&[config[0], config[1], ("p/m/terraform.tfstate", &stored)], &[])), NONE);
}

#[test]
fn a_project_keeps_its_state_when_every_resource_is_renamed() {
    let found = [("main.tf", &*block("b", "1")), ("terraform.tfstate", &*state("l", 1, &[("a", "1")]))];
    assert_eq!(changes(&project(&found, &[])), ["create terraform_data.b", "delete terraform_data.a"]);
}

#[test]
fn each_project_of_a_repository_is_predicted() {
    let [dev, prod] = ["dev", "prod"].map(|lineage| state(lineage, 1, &[("a", "1")]));
    let found = [
        ("envs/dev/main.tf", &*block("a", "\"2\"")),
        ("envs/dev/terraform.tfstate", &*dev),
        ("envs/prod/main.tf", &*block("a", "\"1\"")),
        ("envs/prod/terraform.tfstate", &*prod),
    ];
    assert_eq!(changes(&project(&found, &[])), ["envs/dev update terraform_data.a"]);
    assert!(project(&found, &[]).overview().unwrap().is_complete());

    let remote = [&found[..], &[("envs/stage/main.tf", "terraform {\n backend \"s3\" {}\n}")]].concat();
    assert!(report(&project(&remote, &[]))["shortfalls"].to_string().contains("for `envs/stage`"));
}

#[test]
fn tfvars_files_go_in_terraforms_order() {
    let mut found = vec![
        ("main.tf", "variable \"v\" { default = \"default\" }"),
        ("prod.tfvars", "v = \"prod\""),
        ("tests/ci.tfvars", "v = \"ci\""),
        ("tests/terraform.tfvars", "v = \"below\""),
        ("tests/z.auto.tfvars", "v = \"below\""),
        ("terraform.tfvars.example", "v = \"example\""),
    ];
    let notices = |analysis: &Analysis| report(analysis)["notices"].to_string();
    assert_eq!(value_of(&project(&found, &[]), "var.v"), "\"default\"");
    assert!(notices(&project(&found, &[])).contains("Terraform reads `prod.tfvars`"));
    for (name, contents, value) in [
        ("terraform.tfvars", "v = 1", "1"),
        ("terraform.tfvars.json", "{\"v\": 2}", "2"),
        ("a.auto.tfvars.json", "{\"v\": 3}", "3"),
        ("b.auto.tfvars", "v = 4", "4"),
    ] {
        found.insert(0, (name, contents));
        assert_eq!(value_of(&project(&found, &[]), "var.v"), value);
    }
    let named = [("tests/ci.tfvars", "v = \"ci\""), ("prod.tfvars", "v = \"prod\"")];
    assert_eq!(value_of(&project(&found, &named[..1]), "var.v"), "\"ci\"");
    assert_eq!(value_of(&project(&found, &named), "var.v"), "\"prod\"");
    assert!(notices(&project(&found, &named)).contains("`var.v` from `prod.tfvars`"));
}

#[test]
fn only_opentofu_reads_tofu_files() {
    let stored = state("l", 1, &[("a", "tf")]);
    let (tf, tofu, more) = (block("a", "\"tf\""), block("a", "\"tofu\""), block("b", "1"));
    let with = |stored: &str, lock: &str| {
        let found = [
            (".terraform.lock.hcl", lock),
            ("main.tf", &*tf),
            ("main.tofu", &*tofu),
            ("more.tofu", &*more),
            ("terraform.tfstate", stored),
        ];
        changes(&project(&found, &[]))
    };
    let of_tofu = ["create terraform_data.b", "update terraform_data.a"];
    let lock = |host: &str| format!("provider \"{host}/hashicorp/null\" {{\n version = \"3.2.0\"\n}}");
    assert_eq!(with(&stored, &lock("registry.terraform.io")), NONE);
    assert_eq!(with(&stored, &lock("registry.opentofu.org")), of_tofu);
    assert_eq!(with(&stored.replace("1.9.0", "1.5.7"), ""), NONE);
    assert_eq!(with(&stored.replace("1.9.0", "1.5.7"), &lock("registry.opentofu.org")), of_tofu);
    assert_eq!(with(&stored.replace("1.9.0", "1.14.0"), ""), NONE);
    // Both tools have had this version, so the files are the only sign.
    assert_eq!(with(&stored, ""), of_tofu);
}

#[test]
fn a_plan_that_is_named_outranks_those_that_lie_in_the_project() {
    let plan = |n: u32| update(json!({"before": {"n": 0}, "after": {"n": n}})).to_string();
    let (old, new) = (plan(1), plan(2));
    let config = ("./main.tf", "resource \"example_thing\" \"a\" {}");
    let found = [config, ("./old.json", &*old), ("./plan.json", &*new), ("./broken.tfplan", "")];
    let analysis = project(&found, &[("plan.json", &new)]);
    assert_eq!(changes(&analysis), ["update example_thing.a"]);
    assert!(analysis.overview().unwrap().is_complete());
    assert_eq!(changes(&project(&[("plans/old.json", &old)], &[("plan.json", &new)])).len(), 2);
}

#[test]
fn a_plan_that_a_readme_quotes_is_not_the_projects() {
    let readme = "```\n# a_b.c will be created\n+ resource \"a_b\" \"c\" {}\n\nPlan: 1 to add, 0 to change, 0 to destroy.\n```";
    let found =
        [("docs/usage.md", readme), ("main.tf", ""), ("terraform.tfstate", &state("l", 1, &[("a", "1")]))];
    assert_eq!(changes(&project(&found, &[])), ["delete terraform_data.a"]);
    assert_eq!(changes(&project(&found[..1], &[])), ["create a_b.c"]);
}
