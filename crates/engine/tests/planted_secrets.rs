//! Secrets of any spelling, planted in each place where an input can hold one, reach no output and no link.
//! Those that nothing marks and no rule can find do not leave the machine unless the explanation needs them.
#![allow(clippy::unwrap_used)]

mod support;

use std::collections::BTreeSet;
use std::io::{Cursor, Read, Write};

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use proptest::prelude::*;
use serde_json::{Value, json};
use support::*;
use whyplan_engine::report::Tab;
use whyplan_engine::{Analysis, Format};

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

/// Plain words, which no name, form or measure of randomness gives away.
fn innocent_secrets() -> impl Strategy<Value = String> {
    "[a-z]{3,6} Qz9 [a-z]{3,6}"
}

/// Pairs of values in which `old` becomes `new`, and `secret` stands beside it.
fn edits_beside(secret: &str) -> Vec<[Value; 2]> {
    let shapes = |edit: &str| {
        let script = format!("#!/bin/sh\necho {secret}\nrun {edit}\necho {secret} again\n");
        let document = json!({"Statement": [{"Sid": "a", "Note": secret, "Action": edit}, {"Sid": "b", "Note": secret}]});
        let is_old = edit == "old";
        let in_order = |mut elements: Vec<Value>| {
            elements.rotate_left(usize::from(is_old));
            json!(elements)
        };
        vec![
            json!({"level": edit, "note": secret}),
            json!([secret, edit, secret]),
            json!([{"name": "a", "level": edit, "note": secret}, {"name": "b", "note": secret}]),
            json!([{"port": 1, "notes": [secret, edit], "script": script}, {"port": 2, "notes": [secret]}]),
            json!([{"a": edit, "b": edit, "c": edit, "note": secret}, {"a": "x", "b": "y", "c": "z", "note": "plain"}]),
            in_order(vec![json!({"name": "a", "note": secret}), json!({"name": "b", "note": secret})]),
            in_order(vec![json!({"size": 1, "note": secret}), json!({"size": 2, "note": secret})]),
            json!(script),
            json!([script, format!("{script}\n# second")]),
            json!(STANDARD.encode(&script)),
            json!(document.to_string()),
            json!(STANDARD.encode(document.to_string())),
            json!(json!({"inner": document.to_string(), "note": secret}).to_string()),
            json!(format!("image:\n  tag: {edit}\n  note: {secret}\n")),
            // Only the spelling of these changes.
            json!(format!("one {secret}\ntwo {secret}\n").replace('\n', if is_old { "\r\n" } else { "\n" })),
            json!(if is_old {
                format!("{:#}", json!({"note": secret}))
            } else {
                json!({"note": secret}).to_string()
            }),
            json!(if is_old {
                format!("first\n{secret}\nlast\n")
            } else {
                format!("{secret}\nfirst\nlast\n")
            }),
            json!(if is_old { STANDARD.encode(format!("a\n{secret}\n")) } else { format!("a\n{secret}\n") }),
        ]
    };
    shapes("old").into_iter().zip(shapes("new")).map(|(old, new)| [old, new]).collect()
}

fn plan_with_needless(secret: &str) -> Value {
    let whole = json!({"id": secret, "note": secret, "tags": {"a": secret}, "rule": [{"note": secret}]});
    let rule = |to: u16| json!([{"from_port": 1, "to_port": to, "protocol": "tcp", "description": secret}]);
    let mut changes = vec![
        change("example_thing.created", &["create"], json!({"after": whole})),
        change("example_thing.destroyed", &["delete"], json!({"before": {"id": secret, "other": secret}})),
        change(
            "example_thing.imported",
            &["no-op"],
            json!({"before": whole, "after": whole, "importing": {"id": "a"}}),
        ),
        change("example_old.renamed", &["delete"], json!({"before": whole})),
        change("example_old.new_name", &["create"], json!({"after": whole})),
        change(
            "example_list.shifted[0]",
            &["update"],
            json!({"before": {"n": "a", "note": secret}, "after": {"n": "b", "note": secret}}),
        ),
        change("example_list.shifted[1]", &["delete"], json!({"before": {"n": "b", "note": secret}})),
        change(
            "example_random.replaced",
            &["delete", "create"],
            json!({
                "before": {"id": secret, "result": secret, "length": 1}, "after": {"length": 2},
                "after_unknown": {"id": true, "result": true}, "replace_paths": [["length"]],
            }),
        ),
        change(
            "example_thing.follower",
            &["update"],
            json!({"before": {"input": secret, "map": {"a": secret}}, "after": {}, "after_unknown": {"input": true, "map": true}}),
        ),
        change(
            "aws_security_group.hashed",
            &["update"],
            json!({"before": {"ingress": rule(1)}, "after": {"ingress": rule(2)}}),
        ),
    ];
    let mut drift = Vec::new();
    for (at, [old, new]) in edits_beside(secret).into_iter().enumerate() {
        let sides = json!({"before": {"id": secret, "item": old}, "after": {"id": secret, "item": new}});
        changes.push(change(&format!("example_thing.edit{at}"), &["update"], sides.clone()));
        drift.push(change(&format!("example_thing.drift{at}"), &["update"], sides.clone()));
        let undone = json!({"before": sides["after"], "after": sides["before"]});
        changes.push(change(&format!("example_thing.drift{at}"), &["update"], undone));
    }
    json!({
        "format_version": "1.2", "resource_changes": changes, "resource_drift": drift,
        "output_changes": {
            "created": {"actions": ["create"], "before": null, "after": whole},
            "destroyed": {"actions": ["delete"], "before": secret, "after": null},
            "edited": {"actions": ["update"], "before": {"a": 1, "b": secret}, "after": {"a": 2, "b": secret}},
        },
    })
}

fn config_with_needless(secret: &str) -> Analysis {
    let config = format!(
        r#"
        locals {{
          settings = {{ level = "new", note = "{secret}", more = "${{upper("{secret}")}} {secret}" }}
        }}
        resource "terraform_data" "map" {{ input = local.settings }}
        resource "terraform_data" "list" {{ input = concat(["{secret}"], ["new"]) }}
        resource "terraform_data" "script" {{
          input = <<-TEXT
            echo {secret}
            run ${{local.settings.level}}
          TEXT
        }}
        resource "terraform_data" "created" {{
          for_each = {{ a = "{secret}" }}
          input    = each.value
        }}
        output "splat" {{ value = [{{ a = [{{ b = "{secret}" }}] }}].*.a[0].b }}
        "#
    );
    let inputs = [
        (
            "map",
            json!({"level": "old", "note": secret, "more": format!("{} {secret}", secret.to_uppercase())}),
        ),
        ("list", json!([secret, "old"])),
        ("script", json!(format!("echo {secret}\nrun old\n"))),
    ];
    let resources = inputs.map(|(name, input)| {
        json!({"mode": "managed", "type": "terraform_data", "name": name, "instances": [{"attributes": {"id": "a", "input": input}}]})
    });
    let state = json!({"version": 4, "serial": 1, "lineage": "a", "resources": resources});
    files(&[("main.tf", &config), ("terraform.tfstate", &state.to_string())])
}

/// What a default command prints, each link with its comment, and each scenario for the lab.
fn all_that_leaves(analysis: &Analysis) -> String {
    let mut all = analysis.render(Format::Text) + &analysis.render(Format::Markdown);
    for detail in details(analysis) {
        let mut sharing = sharing(&[detail.row.id]);
        sharing.tab = match (detail.findings.is_empty(), detail.drift.is_empty()) {
            (_, false) => Tab::Drift,
            (false, true) => Tab::Changes,
            (true, true) => Tab::State,
        };
        let shared = analysis.share(&sharing).unwrap();
        all += &format!("\n{}\n{}", shared.contents, shared.comment);
        all.extend(analysis.to_lab(detail.row.id).map(|scenario| scenario.save()));
    }
    all
}

fn assert_stays_private(analysis: &Analysis) {
    // The owner's page has it, so no redaction is what keeps it back.
    assert!(json!(details(analysis)).to_string().contains(TELLTALE));
    assert_lacks_secrets(&all_that_leaves(analysis));
}

fn assert_keeps(input: impl Into<Vec<u8>>, shown: &str) {
    let analysis = analyse(input);
    let all = everything(&analysis) + &everything_shared(&analysis);
    assert!(all.contains(shown));
    assert_lacks_secrets(&all);
}

fn assert_lacks_secrets(all: &str) {
    // The letters of a link or of base64 may spell anything, so those are searched once decoded.
    let is_leak = |word: &str| {
        let decoded = STANDARD.decode(&word[..word.len() / 4 * 4]).unwrap_or_default();
        word.contains(TELLTALE) || (word.len() > 16 && String::from_utf8_lossy(&decoded).contains(TELLTALE))
    };
    let leaks = all.lines().filter(|line| {
        line.split(|c: char| !c.is_ascii_alphanumeric() && !"+/_-".contains(c))
            .any(|word| word.len() < 300 && is_leak(word))
    });
    let leaks: BTreeSet<&str> = leaks.map(|line| &line[..line.floor_char_boundary(400)]).collect();
    assert!(leaks.is_empty(), "{leaks:#?}");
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

proptest! {
    #![proptest_config(ProptestConfig { cases: 1, max_shrink_iters: 0, rng_seed: prop::test_runner::RngSeed::Fixed(5), ..Default::default() })]

    #[test]
    fn beside_what_a_plan_changes(secret in innocent_secrets()) {
        assert_stays_private(&with_catalogs(analyse(plan_with_needless(&secret).to_string())));
    }

    #[test]
    fn beside_what_a_config_changes(secret in innocent_secrets()) {
        assert_stays_private(&config_with_needless(&secret));
    }

    #[test]
    fn under_innocent_names_in_a_state(secret in innocent_secrets()) {
        let attributes = json!({"id": secret, "note": secret, "rule": [{"note": secret}, {"note": "plain"}]});
        let resource = json!({"mode": "managed", "type": "example_thing", "name": "a", "instances": [{"attributes": attributes}]});
        assert_stays_private(&analyse(json!({"version": 4, "resources": [resource]}).to_string()));
    }

    /// So nothing that leaves holds a length, a hash or a set code of one.
    #[test]
    fn other_needless_values_give_the_same_outputs(ours in innocent_secrets(), theirs in innocent_secrets()) {
        let leaving = |secret: &str| all_that_leaves(&with_catalogs(analyse(plan_with_needless(secret).to_string())));
        let (ours, theirs) = (leaving(&ours), leaving(&theirs));
        prop_assert_eq!(ours.lines().zip(theirs.lines()).find(|(ours, theirs)| ours != theirs), None);
    }
}
