//! Secrets of any spelling, planted in each place where an input can hold one, reach no output and no link.
#![allow(clippy::unwrap_used)]

mod support;

use std::io::{Cursor, Read, Write};

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use proptest::prelude::*;
use serde_json::{Value, json};
use support::*;

/// Each secret holds this, and no escape or encoding but base64 changes it.
const TELLTALE: &str = "Qz9";

/// Of 8 characters or more. `docs/privacy.md` says which copies of a shorter one are left.
fn secrets() -> impl Strategy<Value = Vec<String>> {
    prop::collection::vec(r#"[a-zA-Z0-9][ -~é]{0,12}Qz9[ -~]{3,24}[a-z0-9]"#, 12)
}

fn change(address: &str, actions: &[&str], mut change: Value) -> Value {
    change["actions"] = json!(actions);
    json!({"address": address, "change": change})
}

/// An object with each kind of unmarked copy.
fn copies(secret: &str) -> Value {
    json!({
        "id": format!("thing/{secret}/1"),
        "output": secret,
        "tags_all": {"Auth": secret, secret: "as a key"},
        "policy": json!({"Statement": [{"Value": secret}]}).to_string(),
        "user_data": STANDARD.encode(format!("#!/bin/sh\nrun {secret}\n")),
        "rule": [{"port": 1, "note": secret}, {"port": 2, "note": "plain"}],
    })
}

fn plan_json(secrets: &[String]) -> Value {
    let [
        old,
        new,
        variable,
        default,
        provider,
        literal,
        one_sided,
        unflagged,
        output,
        drifted,
        resting,
        member,
    ] = secrets
    else {
        panic!("there are twelve")
    };
    let mut changes = vec![
        change(
            "terraform_data.a",
            &["delete", "create"],
            json!({
                "before": {"input": old}, "after": {"input": new}, "replace_paths": [["input"]],
                "before_sensitive": {"input": true}, "after_sensitive": {"input": true},
            }),
        ),
        change(
            "example_thing.one_sided",
            &["update"],
            json!({
                "before": {"pin": one_sided}, "after": {"pin": new}, "after_sensitive": {"pin": true},
            }),
        ),
        change(
            "example_thing.unflagged",
            &["create"],
            json!({"after": {"master_password": unflagged, "password": literal}}),
        ),
        change(
            "example_thing.resting",
            &["no-op"],
            json!({"before": {"item": resting}, "before_sensitive": {"item": true}}),
        ),
        change(
            "example_thing.set",
            &["update"],
            json!({
                "before": {"rule": [{"port": 1}]}, "after": {"rule": [{"port": 1, "note": member}]}, "after_sensitive": {"rule": true},
            }),
        ),
        change(
            "example_thing.imported",
            &["no-op"],
            json!({
                "before": copies(variable), "after": copies(variable),
                "importing": {"id": format!("a:{variable}"), "identity": {"name": variable}},
                "generated_config": format!("resource \"a\" \"b\" {{ x = {} }}", json!(variable)),
                "before_identity": {"name": variable}, "after_identity": {"name": variable},
            }),
        ),
        change(&format!("example_thing.keyed[{}]", json!(new)), &["delete"], json!({"before": copies(old)})),
    ];
    for (at, secret) in
        [new, variable, default, provider, output, drifted, resting, member].into_iter().enumerate()
    {
        changes.push(change(
            &format!("example_thing.copy{at}"),
            &["update"],
            json!({"before": copies(old), "after": copies(secret)}),
        ));
    }
    json!({
        "format_version": "1.2",
        "variables": {"item": {"value": variable}},
        "resource_changes": changes,
        "resource_drift": [change("example_thing.resting", &["update"], json!({
            "before": {"item": drifted}, "after": {"item": resting}, "before_sensitive": {"item": true},
        }))],
        "output_changes": {"result": {"actions": ["update"], "before": "plain", "after": output, "after_sensitive": true}},
        "checks": [{"address": {"to_display": "check.a"}, "status": "fail", "instances": [{"problems": [{"message": variable}]}]}],
        "prior_state": {"values": {"root_module": {"resources": [{"address": "data.example_thing.a", "mode": "data", "values": copies(old)}]}}},
        "configuration": {
            "provider_config": {"example": {"name": "example", "expressions": {"secret_key": {"constant_value": provider}}}},
            "root_module": {
                "variables": {"item": {"sensitive": true}, "other": {"sensitive": true, "default": default}},
                "resources": [{"address": "example_thing.unflagged", "expressions": {"password": {"constant_value": literal}}}],
            },
        },
    })
}

fn state(secrets: &[String]) -> Value {
    let instance = |attributes: Value, marked: Value| json!([{"attributes": attributes, "sensitive_attributes": marked, "private": STANDARD.encode(&secrets[2])}]);
    json!({
        "version": 4, "serial": 1, "lineage": "a",
        "outputs": {"result": {"value": secrets[1], "type": "string", "sensitive": true}},
        "resources": [
            {"mode": "managed", "type": "example_thing", "name": "a", "instances": instance(json!({"item": secrets[0]}), json!([[{"type": "get_attr", "value": "item"}]]))},
            {"mode": "managed", "type": "example_thing", "name": "b", "instances": instance(copies(&secrets[0]), json!([]))},
            {"mode": "managed", "type": "example_thing", "name": "c", "instances": instance(copies(&secrets[1]), json!([]))},
        ],
    })
}

/// A real saved plan in which each secret is swapped for another as long, in the changes, both states and the
/// sources. One more is put in the backend's settings and in a comment.
fn saved_plan(seed: &str) -> Vec<u8> {
    let expect: Value = serde_json::from_str(&text("recorded/sensitive/expect.json")).unwrap();
    let mut archive = zip::ZipArchive::new(Cursor::new(bytes("recorded/sensitive/plan.tfplan"))).unwrap();
    let mut writer = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for at in 0..archive.len() {
        let (mut member, mut contents) = (archive.by_index(at).unwrap(), Vec::new());
        member.read_to_end(&mut contents).unwrap();
        for (number, secret) in
            list(&expect["secrets"]).iter().map(|secret| secret.as_str().unwrap().as_bytes()).enumerate()
        {
            while let Some(start) = contents.windows(secret.len()).position(|window| window == secret) {
                contents[start..start + secret.len()]
                    .copy_from_slice(&format!("{TELLTALE}{number}{seed}").as_bytes()[..secret.len()]);
            }
        }
        let name = member.name().unwrap().to_string();
        if name == "tfplan" {
            contents.extend(
                [13 << 3 | 2, 8, 2 << 3 | 2, 6, 1 << 3 | 2, 4, 0xa3].iter().chain(TELLTALE.as_bytes()),
            );
        } else if name.ends_with(".tf") {
            contents.extend(format!("\n# {TELLTALE}{seed}\n").bytes());
        }
        writer.start_file(name, zip::write::SimpleFileOptions::default()).unwrap();
        writer.write_all(&contents).unwrap();
    }
    writer.finish().unwrap().into_inner()
}

fn assert_keeps(input: impl Into<Vec<u8>>, shown: &str) {
    let analysis = analyse(input);
    let all = everything(&analysis) + &everything_shared(&analysis);
    assert!(all.contains(shown));
    // The letters of a link or of base64 may spell anything, so those are searched once decoded.
    let words = all.split(|c: char| !c.is_ascii_alphanumeric() && !"+/_-".contains(c));
    for word in words.filter(|word| word.len() < 300) {
        let decoded = STANDARD.decode(&word[..word.len() / 4 * 4]).unwrap_or_default();
        let is_leak = word.contains(TELLTALE)
            || (word.len() > 16 && String::from_utf8_lossy(&decoded).contains(TELLTALE));
        assert!(
            !is_leak,
            "{word} in {:?}",
            all.lines().find(|line| line.contains(word)).map(|line| &line[..line.floor_char_boundary(600)])
        );
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 12, max_shrink_iters: 0, rng_seed: prop::test_runner::RngSeed::Fixed(5), ..Default::default() })]

    #[test]
    fn in_plan_json(secrets in secrets()) {
        assert_keeps(plan_json(&secrets).to_string(), "thing/(sensitive)/1");
    }

    #[test]
    fn in_a_state(secrets in secrets()) {
        assert_keeps(state(&secrets).to_string(), "thing/(sensitive)/1");
    }

    #[test]
    fn in_a_saved_plan(seed in "[a-zA-Z0-9]{80}") {
        assert_keeps(saved_plan(&seed), "(sensitive)");
    }

    /// So a link holds no length, hash or set code of one.
    #[test]
    fn other_secrets_give_the_same_link(ours in secrets(), theirs in secrets()) {
        let link = |secrets: &[String]| payload(&share(&analyse(plan_json(secrets).to_string()), &[]).link);
        prop_assert_eq!(link(&ours), link(&theirs));
    }
}
