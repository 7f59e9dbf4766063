//! No secret leaves the engine, and what is no secret still shows.

mod support;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use serde_json::{Value, json};
use support::{analyse, everything, update};

const SECRET: &str = "Zq7/x&\"k 9Lw";
/// Every spelling of the secret but base64 holds this.
const TELLTALE: &str = "9Lw";

fn shown(plan: &Value) -> String {
    everything(&analyse(plan.to_string()))
}

/// A plan that marks the secret in one resource, which stays as it is, and copies it into another.
fn with_copy(copy: &Value) -> Value {
    let mut plan = update(json!({"before": {"note": "was plain"}, "after": {"note": copy}}));
    let holder = json!({"address": "example_vault.a", "change": {
        "actions": ["no-op"], "before": {"item": SECRET}, "before_sensitive": {"item": true}
    }});
    plan["resource_changes"] = json!([plan["resource_changes"][0], holder]);
    plan
}

#[test]
fn unmarked_copies_are_hidden_in_any_spelling() {
    for copy in [
        json!(SECRET),
        json!({ SECRET: "as a key" }),
        json!([[format!("run --with {SECRET} now")]]),
        json!(json!({"a": [SECRET]}).to_string()),
        json!(json!({"a": json!({"b": SECRET}).to_string()}).to_string()),
        json!("https://example.com/?q=Zq7%2Fx%26%22k%209Lw"),
    ] {
        let shown = shown(&with_copy(&copy));
        assert!(!shown.contains(TELLTALE) && shown.contains("was plain"), "{copy}");
    }
}

#[test]
fn copies_in_base64_are_hidden_at_any_offset() {
    for lead in ["", "x", "xy", "#!/bin/sh\necho "] {
        let encoded = STANDARD.encode(format!("{lead}{SECRET} and more"));
        let shown = shown(&with_copy(&json!(encoded)));
        assert!(!shown.contains(&encoded[4..]) && !shown.contains(TELLTALE), "{lead}");
    }
}

#[test]
fn a_mark_on_one_side_covers_both() {
    let change = json!({"before": {"pin": "qx"}, "after": {"pin": "zj"}, "after_sensitive": {"pin": true}});
    let shown = shown(&update(change));
    assert!(!shown.contains("qx") && !shown.contains("zj"));
    assert!(shown.contains("gets another sensitive value"));
}

#[test]
fn a_sensitive_variable_hides_its_copies() {
    let mut plan = update(json!({"before": {"note": "a"}, "after": {"note": SECRET}}));
    plan["variables"] = json!({"item": {"value": SECRET}});
    assert!(shown(&plan).contains(TELLTALE));
    plan["configuration"] = json!({"root_module": {"variables": {"item": {"sensitive": true}}}});
    assert!(!shown(&plan).contains(TELLTALE));
}

#[test]
fn what_nobody_marked_is_found_by_name_and_form() {
    for after in [
        json!({"admin_password": "h9Lw"}),
        json!({"env": [{"name": "API_TOKEN", "value": "h9Lw"}]}),
        json!({"url": "postgres://app:h9Lw@db/app"}),
        json!({"values": "db:\n  password: h9Lw\n"}),
        json!({"pem": "-----BEGIN RSA PRIVATE KEY-----\nh9Lw\n-----END RSA PRIVATE KEY-----\n"}),
    ] {
        assert!(!shown(&update(json!({"before": {}, "after": after}))).contains(TELLTALE), "{after}");
    }
}

#[test]
fn a_secret_in_an_instance_key_is_hidden() {
    let mut plan = with_copy(&json!("b"));
    plan["resource_changes"][0]["address"] = json!(format!("example_thing.a[{}]", json!(SECRET)));
    assert!(!shown(&plan).contains(TELLTALE));
}

#[test]
fn text_cannot_steer_a_terminal() {
    let hostile = "\u{1b}]0;x\u{7}\u{202e}\r";
    let mut plan = update(json!({"before": {hostile: "a"}, "after": {hostile: hostile}}));
    plan["resource_changes"][0]["address"] = json!(hostile);
    plan["terraform_version"] = json!(hostile);
    assert!(!shown(&plan).contains(['\u{1b}', '\u{7}', '\u{202e}', '\r']));
}
