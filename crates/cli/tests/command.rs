//! The command, run as a user would run it.
#![allow(clippy::unwrap_used)]

use std::fs::File;
use std::path::{Path, PathBuf};
use std::process::Command;

use serde_json::Value;

fn cases() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../../tests/cases")
}

fn whyplan(arguments: &str) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_whyplan"));
    command.args(arguments.split_whitespace()).current_dir(cases()).env_remove("CLICOLOR_FORCE");
    command
}

/// The exit status, standard output and standard error.
fn run(command: &mut Command) -> (i32, String, String) {
    let output = command.output().unwrap();
    let [out, error] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
    (output.status.code().unwrap(), out, error)
}

#[test]
fn a_pipe_gets_text_without_colour() {
    let (status, out, error) = run(&mut whyplan("recorded/cascade-modules/plan.json"));
    assert_eq!((status, error.as_str()), (0, ""));
    assert!(out.contains("Starts at: module.network.aws_vpc.this") && !out.contains('\x1b'));
}

#[test]
fn standard_input_gives_json() {
    let plan = File::open(cases().join("recorded/set-rehash/plan.json")).unwrap();
    let report: Value = serde_json::from_str(&run(whyplan("- --format json").stdin(plan)).1).unwrap();
    assert_eq!(report["format_version"], 1);
    assert_eq!(report["changes"].as_array().unwrap().len(), 3);
}

#[test]
fn markdown_has_a_diff_block() {
    assert!(run(&mut whyplan("recorded/set-rehash/plan.json --format markdown")).1.contains("```diff\n"));
}

#[test]
fn a_refusal_names_the_file_and_exits_with_1() {
    for (path, words) in [("recorded/empty/expect.json", "not a plan"), ("missing.json", "No such file")] {
        let (status, out, error) = run(&mut whyplan(path));
        assert_eq!((status, out.as_str()), (1, ""));
        assert!(error.contains(path) && error.contains(words), "{error}");
    }
}

#[test]
fn wrong_usage_exits_with_2() {
    assert_eq!(["", "a --format pdf"].map(|arguments| run(&mut whyplan(arguments)).0), [2, 2]);
}

#[test]
fn a_folder_gives_its_richest_plan_and_names_what_it_passes_over() {
    let (status, out, error) = run(&mut whyplan("recorded/cascade-modules"));
    assert_eq!(
        (status, out),
        (0, run(&mut whyplan("recorded/cascade-modules/plan.tfplan recorded/cascade-modules/schema.json")).1)
    );
    assert!(
        error.contains("passed over recorded/cascade-modules/expect.json")
            && error.contains("plan.txt (plan text): adds nothing")
    );
}

#[test]
fn the_previous_plan_proves_a_return() {
    let case = "classic/openstack-fixed-ip-set-dhcp";
    let (_, out, _) = run(&mut whyplan(&format!("{case}/plan-after-apply.txt --previous {case}/plan.txt")));
    assert!(out.contains("Returned after the last apply"));
    let (status, _, error) = run(&mut whyplan(&format!("{case}/plan.txt --previous {case}/before.tfstate")));
    assert!(status == 1 && error.contains("takes a plan, and this is a state"));
}

#[test]
fn a_schema_alone_explains_nothing() {
    let (status, _, error) = run(&mut whyplan("recorded/impure/schema.json"));
    assert!(status == 1 && error.contains("no plan or state"));
}
