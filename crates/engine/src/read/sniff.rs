//! Says what an input is, when it is not plan JSON.

use std::collections::BTreeMap;

use serde::de::IgnoredAny;

use super::Refusal;
use super::refusal::SHOW_PLAN;

const CONVERT: &str = "Turn it into JSON, in the folder where it was made (tofu works alike):";

pub(super) fn by_signature(bytes: &[u8]) -> Option<Refusal> {
    let holds = |needle: &[u8]| bytes.windows(needle.len()).any(|window| window == needle);
    Some(match bytes {
        [b'P', b'K', 3, 4, ..] if holds(b"tfplan") => {
            Refusal::new("This is a saved plan in Terraform's binary format.").instead(CONVERT, SHOW_PLAN)
        }
        [b'P', b'K', 3 | 5, ..] => Refusal::new("This is a zip archive, and not a saved plan."),
        [b't', b'f', b'p', b'l', b'a', b'n', 1 | 2, ..] => {
            Refusal::new("This is a saved plan from Terraform 0.11 or older. Plan JSON needs 0.12 or later.")
        }
        [0x1f, 0x8b, ..] => Refusal::new("This file is compressed with gzip.")
            .instead("Unpack it first:", "gzip -dc plan.json.gz > plan.json"),
        [0x89, b'P', b'N', b'G', ..] | [0xff, 0xd8, 0xff, ..] => Refusal::new("This is an image."),
        [b'%', b'P', b'D', b'F', ..] => Refusal::new("This is a PDF document."),
        _ => return None,
    })
}

pub(super) fn by_text(text: &str) -> Refusal {
    let text = text.trim_start();
    let has = |phrases: &[&str]| phrases.iter().any(|phrase| text.contains(phrase));
    let has_line =
        |starts: &[&str]| text.lines().any(|line| starts.iter().any(|start| line.starts_with(start)));
    if text.is_empty() {
        return Refusal::new("This is empty. If a command wrote it, that command may have failed.");
    }
    match serde_json::Deserializer::from_str(text).into_iter::<BTreeMap<String, IgnoredAny>>().next() {
        Some(Ok(object)) => return by_keys(&object),
        Some(Err(error)) if text.starts_with('{') => {
            let fault = if error.is_eof() { "is cut short" } else { "breaks" };
            let (line, column) = (error.line(), error.column());
            return Refusal::new(format!(
                "This looks like JSON, but it {fault} at line {line}, column {column}."
            ));
        }
        _ => {}
    }
    Refusal::new(if serde_json::from_str::<IgnoredAny>(text).is_ok() {
        "This is JSON, but not an object, so it is not a plan."
    } else if has(&[
        "will perform the following",
        " to destroy.",
        "(known after apply)",
        "forces replacement",
    ]) || has(&["will be updated in-place", "must be replaced", "will be destroyed", "No changes."])
    {
        "This is the text that a plan prints, which leaves out most of what explains a change."
    } else if has_line(&["resource \"", "provider \"", "module \"", "variable \"", "terraform {", "locals {"])
    {
        "This is Terraform configuration, not a plan."
    } else if has(&["Error: "]) {
        "This looks like an error message. The command that should have written the plan may have failed."
    } else if text.starts_with('<') {
        "This is HTML or XML. If it was downloaded, it may be the page around the file."
    } else {
        "This is text, but not JSON: no line of it starts a JSON object."
    })
}

fn by_keys(object: &BTreeMap<String, IgnoredAny>) -> Refusal {
    let has = |key: &str| object.contains_key(key);
    if has("encrypted_data") {
        Refusal::new("This is an encrypted OpenTofu plan or state.")
            .instead("Decrypt a plan where its key is configured:", "tofu show -json tfplan > plan.json")
    } else if has("@level") {
        Refusal::new("This is the log that \"plan -json\" streams. It lists actions, but holds no values.")
    } else if has("provider_schemas") {
        Refusal::new("This is a provider schema, not a plan.")
    } else if has("version") && (has("resources") || has("modules") || has("lineage")) {
        Refusal::new("This is a state file. It holds what exists, and not what would change.")
    } else if has("format_version") && (has("values") || object.len() <= 2) {
        Refusal::new("This is a state, which \"show -json\" prints when it is given no plan file.")
    } else {
        Refusal::new(
            "This is JSON, but not a plan: it has neither \"resource_changes\" nor \"planned_values\".",
        )
    }
}
