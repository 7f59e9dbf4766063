//! Which inputs are a whole plan, and what is said of those that are not.
#![allow(clippy::unwrap_used)]

mod support;

use serde_json::{Value, json};
use support::{analyse, bytes, list, report, text};
use whyplan_engine::Analysis;

const CREATION: &str = "Terraform will perform the following actions:

  # a_b.c will be created
  + resource \"a_b\" \"c\" {
      + id = (known after apply)
    }

Plan: 1 to add, 0 to change, 0 to destroy.
";
const NO_CHANGES: &str = "No changes. Your infrastructure matches the configuration.\n";

fn actions(report: &Value) -> Vec<Value> {
    list(&report["changes"]).iter().map(|change| json!([change["address"], change["action"]])).collect()
}

/// The actions of an input that passes for a whole plan.
fn actions_if_whole(input: String) -> Option<Vec<Value>> {
    let mut analysis = Analysis::new();
    analysis.add("input", input.into()).ok()?;
    analysis.overview()?.shortfalls.is_empty().then(|| actions(&report(&analysis)))
}

fn shortfalls(input: impl Into<Vec<u8>>) -> String {
    let all = analyse(input).overview().unwrap().shortfalls;
    all.iter().map(ToString::to_string).collect::<Vec<_>>().join("\n")
}

fn assert_says(input: impl Into<Vec<u8>>, words: &str) {
    let said = shortfalls(input);
    assert!(said.contains(words) && !said.contains('\n'), "{words}: {said}");
}

const SINGLE_PLANS: [&str; 9] = [
    "recorded/moved-import-removed/plan.txt",
    "recorded/deferred-read/plan.txt",
    "recorded/heredocs/plan.txt",
    "recorded/tofu-adopt-move/plan.txt",
    "classic/aws011-sg-description-forces-new/plan.txt",
    "runs/actions.txt",
    "runs/actions.jsonl",
    "runs/tofu-ephemeral.txt",
    "runs/tofu-ephemeral.jsonl",
];
const RUNS: [&str; 4] = [
    "pastes/atlantis-projects/plan.txt",
    "runs/terragrunt-pretty.log",
    "runs/terragrunt-json.log",
    "runs/terragrunt-plan-json.log",
];

#[test]
fn no_cut_at_the_end_that_loses_a_change_is_whole() {
    for file in SINGLE_PLANS.into_iter().chain(RUNS) {
        let text = text(file);
        let whole = actions_if_whole(text.clone()).expect(file);
        for (at, _) in text.match_indices('\n') {
            // Bare streams of several units name none, so one that ends before the next begins is a whole run.
            if text[at + 1..]
                .lines()
                .next()
                .is_some_and(|next| next.starts_with(r#"{"@level""#) && next.contains(r#""type":"version""#))
            {
                continue;
            }
            let kept = actions_if_whole(text[..=at].into());
            assert!(kept.is_none_or(|kept| kept == whole), "{file} up to byte {at}");
        }
    }
}

#[test]
fn no_cut_at_the_start_that_loses_a_change_is_whole() {
    for file in SINGLE_PLANS {
        let text = text(file);
        let whole = actions_if_whole(text.clone()).expect(file);
        for (at, _) in text.match_indices('\n') {
            let kept = actions_if_whole(text[at..].into());
            assert!(kept.is_none_or(|kept| kept == whole), "{file} from byte {at}");
        }
    }
}

#[test]
fn no_cut_in_the_middle_that_loses_a_counted_change_is_whole() {
    for file in
        ["runs/actions.txt", "runs/actions.jsonl", "runs/tofu-ephemeral.txt", "runs/terragrunt-pretty.log"]
    {
        let text = text(file);
        let (whole, lines) =
            (actions_if_whole(text.clone()).unwrap(), Vec::from_iter(text.split_inclusive('\n')));
        for length in [1, 6, 17] {
            for at in 1..lines.len().saturating_sub(length) {
                let kept = actions_if_whole(lines[..at].concat() + &lines[at + length..].concat());
                assert!(
                    kept.is_none_or(|kept| kept.len() == whole.len()),
                    "{file}, {length} lines from {at}"
                );
            }
        }
    }
}

#[test]
fn each_reason_in_text_has_its_own_sentence() {
    let header = |new: &str| CREATION.replace("will be created", new);
    for (input, words) in [
        ("~ size = 1 -> 2".to_owned(), "a part of a plan's text"),
        (CREATION.replace("Plan: ", ""), "ends before the plan's summary"),
        (CREATION.replace("will perform", ""), "start of the plan is missing"),
        (CREATION.replace("1 to add", "2 to add"), "says 2 to add, 0 to change and 0 to destroy, but"),
        (CREATION.replace("Plan: ", "Plan: 1 to import, "), "says 1 to import, 1 to add"),
        (CREATION.replace("destroy.", "destroy. Actions: 1 to invoke."), "says 1 to invoke, 1 to add"),
        (
            CREATION.replace("\nPlan:", "\n...\n\nPlan:").replace("    }\n", ""),
            "Lines of the plan are missing",
        ),
        (format!("{CREATION}\nPlan: 0 to add, 0 to change, 3 to destroy."), "a part of another plan"),
        (format!("{CREATION}\na_b.d: Refreshing state... [id=1]"), "a part of another plan"),
        (format!("Terraform will perform the following actions:\n{NO_CHANGES}"), "a part of another plan"),
        (format!("{CREATION}\nJob's log exceeded limit of 4194304 bytes."), "cut short"),
        (format!("{CREATION}\n**Warning**: the output was truncated."), "cut short"),
        (format!("[... truncated ...]\n{NO_CHANGES}"), "cut short"),
        (format!("{CREATION}\n╷\n│ Error: Invalid value\n╵"), "reports an error"),
        (format!("{NO_CHANGES}\nNote: You used the -target option, so"), "`-target`"),
        (header("will be conjured"), "header that whyplan does not know"),
        (
            header("will be conjured").replace("+ resource", "? resource").replace("1 to add", "0 to add"),
            "not known",
        ),
    ] {
        assert_says(input, words);
    }
}

#[test]
fn what_only_looks_like_a_reason_is_none() {
    for input in [
        format!("{CREATION}\nError: Process completed with exit code 2."),
        format!("{CREATION}\na_b.c: Creating...\n\nError: creating it: denied"),
        format!("echo \"The plan was truncated\"\n{CREATION}"),
        format!("{CREATION}\nWarning: The name is too long and was truncated"),
        CREATION.replace("(known after apply)", "<<-EOT\n            Error: output truncated\n        EOT"),
        format!(
            "Plan: 1 to add, 0 to change, 0 to destroy.\n{CREATION}\nPlan: 1 to add, 0 to change, 0 to destroy."
        ),
        text("runs/outputs.txt"),
        text("recorded/refresh-only/plan.txt"),
    ] {
        assert_eq!(shortfalls(input.clone()), "", "{input}");
    }
}

#[test]
fn a_target_shows_in_every_form() {
    let files = ["txt", "json", "jsonl", "tfplan"].map(|form| format!("runs/target.{form}"));
    for file in
        files.into_iter().chain(["txt", "jsonl", "tfplan"].map(|form| format!("runs/tofu-exclude.{form}")))
    {
        assert_says(bytes(&file), "made with `-target` or `-exclude`");
    }
    // OpenTofu's JSON does not say so, but its state has an object that its changes do not list.
    let mut plan: Value = serde_json::from_slice(&bytes("runs/tofu-ephemeral.json")).unwrap();
    plan["resource_changes"].as_array_mut().unwrap().retain(|change| change["address"] != "terraform_data.a");
    assert_says(plan.to_string(), "leaves out 1 resource");
}

#[test]
fn a_log_is_not_whole_with_an_error_or_a_broken_line() {
    let log = text("runs/actions.jsonl");
    assert_says(bytes("runs/failed.jsonl"), "stopped with an error");
    assert_says(&log[..log.len() - 20], "cut short or broken");
    assert!(
        shortfalls(log.replace("\"action\":\"create\"", "\"action\":\"noop\""))
            .contains("summary says 2 to add")
    );
    assert_eq!(actions_if_whole(log.repeat(2)), actions_if_whole(log));
}

#[test]
fn a_second_document_that_is_cut_anywhere_is_not_passed_over() {
    let [first, second] = ["runs/actions.json", "runs/invoke.json"].map(text);
    for length in [1, 5, 30, 80, second.len() / 2, second.len() - 2] {
        let cut = &second[..length];
        assert!(shortfalls(format!("{first}{cut}")).contains("JSON"), "{length}");
        assert!(shortfalls(format!("{cut}\n{first}")).contains("JSON"), "{length}");
    }
}

#[test]
fn a_unit_that_failed_shows_in_each_of_terragrunts_formats() {
    for format in ["pretty", "json", "key-value"] {
        let said = shortfalls(bytes(&format!("runs/terragrunt-failed-{format}.log")));
        assert!(said.contains("In `net`: Planning stopped") && said.contains("lists `after`"), "{said}");
        assert_eq!(said.lines().count(), 2, "{said}");
    }
    for format in ["bare", "stdout"] {
        let said = shortfalls(bytes(&format!("runs/terragrunt-failed-{format}.log")));
        assert!(said.contains("4 plans, but holds only 2") && said.contains("error"), "{said}");
    }
    let unit: String =
        CREATION.lines().map(|line| format!("10:00:00.000 STDOUT [a] tofu: {line}\n")).collect();
    let tree = "10:00:00.000 INFO   The following units will be run, starting with dependencies:\n.\n╰── a\n";
    assert_eq!(shortfalls(format!("{tree}{unit}")), "");
    assert_says(format!("{tree}    ╰── b\n{unit}"), "lists `b`");
    assert_says(format!("{unit}10:00:00.000 ERROR  [b] Unsupported attribute"), "In `b`: Planning stopped");
    assert_says(
        format!("{unit}10:00:00.000 STDOUT [b] tofu: a_b.c: Refreshing state..."),
        "In `b`: The output ends",
    );
    assert_eq!(shortfalls(format!("10:00:00.000 INFO   [b] tofu: Initializing the backend...\n{unit}")), "");
}

#[test]
fn units_that_plan_alike_each_count() {
    let list = "INFO[0000] - Unit a\n- Unit b\n";
    for plan in [CREATION.to_owned(), text("runs/tofu-ephemeral.json")] {
        assert_eq!(actions_if_whole(format!("{list}{plan}{plan}")).unwrap().len(), 2);
        assert_eq!(actions_if_whole(format!("{plan}{plan}")).unwrap().len(), 1);
    }
    assert_eq!(actions_if_whole(text("runs/terragrunt-plan-json.log")).unwrap().len(), 4);
    assert_eq!(shortfalls(format!("{list}{CREATION}{NO_CHANGES}")), "");
}

#[test]
fn an_atlantis_project_that_failed_shows() {
    let comment = |second: &str, counts: &str| {
        format!(
            "Ran Plan for 2 projects:\n\n### 1. dir: `a` workspace: `default`\n```diff\n{CREATION}```\n{second}\n\
             ### Plan Summary\n\n2 projects, 1 with changes, {counts}\n"
        )
    };
    for failure in
        ["**Plan Error**\n```\nexit status 1\n```", "**Plan Failed**: This project is currently locked."]
    {
        let second = format!("### 2. dir: `b` workspace: `default`\n{failure}");
        assert_says(comment(&second, "0 with no changes, 1 failed"), "In `b`: Planning stopped");
    }
    // Atlantis can be set to leave out the projects that have no changes.
    assert_eq!(shortfalls(comment("", "1 with no changes, 0 failed")), "");
}

#[test]
fn every_form_names_the_actions_that_it_invokes() {
    for form in ["txt", "json", "jsonl", "tfplan"] {
        for (case, headline) in [("actions", "2 changes"), ("invoke", "Only invokes 1 action")] {
            let overview = analyse(bytes(&format!("runs/{case}.{form}"))).overview().unwrap();
            let notices = Vec::from_iter(overview.notices.iter().map(ToString::to_string)).concat();
            assert!(overview.headline.starts_with(headline) && overview.unread == 0, "{case}.{form}");
            assert!(notices.contains("invokes `action.local_command.notify`."), "{case}.{form}");
        }
    }
}

#[test]
fn opening_an_ephemeral_resource_is_no_change() {
    for form in ["txt", "json", "jsonl", "tfplan"] {
        let report = report(&analyse(bytes(&format!("runs/tofu-ephemeral.{form}"))));
        assert_eq!(
            (actions(&report), &report["complete"]),
            (vec![json!(["terraform_data.b", "forget"])], &json!(true))
        );
        assert!(report["tool"].as_str().unwrap().starts_with("OpenTofu"), "{form}");
    }
}
