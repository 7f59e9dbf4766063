//! The binary saved plan.
#![allow(clippy::unwrap_used)]

mod support;

use std::collections::BTreeMap;
use std::io::{Cursor, Write};

use serde_json::{Value, json};
use support::{analyse, bytes, cases, change, details, name, open, refusal, report};
use whyplan_engine::Analysis;
use whyplan_engine::report::{Attribute, Cell};
use zip::write::SimpleFileOptions;

/// For each instance and output: its action, its replace paths, and every value that is shown.
fn shown(analysis: &Analysis) -> BTreeMap<String, Value> {
    let cells = |attribute: &Attribute| {
        let text = |cell: Option<&Cell>| cell.map(Cell::text);
        let sides =
            [attribute.stored.as_ref(), Some(&attribute.refreshed), attribute.planned.as_ref()].map(text);
        (attribute.path.clone(), json!([sides, attribute.forces, attribute.breakdown]))
    };
    let rows = details(analysis).into_iter().map(|detail| {
        let changed: BTreeMap<_, _> = detail.attributes.iter().chain(&detail.effects).map(cells).collect();
        let drift: BTreeMap<_, _> =
            detail.drift.iter().flat_map(|entry| &entry.attribute).map(cells).collect();
        let others: BTreeMap<_, _> =
            detail.others.iter().map(|(name, cell)| (name.clone(), cell.text())).collect();
        (
            detail.row.title(),
            json!({"action": detail.row.action, "changed": changed, "drift": drift, "others": others}),
        )
    });
    rows.collect()
}

#[test]
fn it_gives_the_changes_and_values_of_its_json() {
    let mut compared = 0;
    for folder in cases("recorded", "plan.tfplan") {
        let json = open(&folder.join("plan.json"));
        if json.overview().unwrap().tool.unwrap().starts_with("Terraform 0.") {
            assert!(
                refusal(std::fs::read(folder.join("plan.tfplan")).unwrap()).contains("terraform show -json")
            );
            continue;
        }
        let (want, got) = (shown(&json), shown(&open(&folder.join("plan.tfplan"))));
        assert_eq!(got.keys().collect::<Vec<_>>(), want.keys().collect::<Vec<_>>(), "{}", name(&folder));
        for (address, got) in got {
            assert_eq!(got, want[&address], "{} {address}", name(&folder));
        }
        compared += 1;
    }
    assert!(compared > 0);
}

#[test]
fn its_config_closes_the_gap_at_a_local() {
    let certainty = |file: &str| {
        let report = report(&analyse(bytes(&format!("recorded/cascade-modules/{file}"))));
        change(&report, "module.app.aws_network_interface.this")["findings"][0]["certainty"].clone()
    };
    assert_eq!(["plan.json", "plan.tfplan"].map(certainty), ["likely", "proven"]);
}

fn zip(members: &[(&str, &[u8])]) -> Vec<u8> {
    let mut writer = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, contents) in members {
        writer.start_file(*name, SimpleFileOptions::default()).unwrap();
        writer.write_all(contents).unwrap();
    }
    writer.finish().unwrap().into_inner()
}

/// A plan with no changes. Field 1 is its format, and field 14 the tool's version.
fn plan(format: u8, version: &str) -> Vec<u8> {
    [&[0x08, format, 0x72, version.len() as u8], version.as_bytes()].concat()
}

#[test]
fn an_unknown_version_is_refused_with_the_command_that_converts_it() {
    for (format, version, words) in
        [(4, "1.15.0", "format 4"), (3, "1.0.11", "from 1.1 on"), (3, "2.0.0", "version 2.0.0")]
    {
        let refusal = refusal(zip(&[("tfplan", &plan(format, version))]));
        assert!(
            refusal.contains(words) && refusal.ends_with("terraform show -json tfplan > plan.json"),
            "{refusal}"
        );
    }
}

#[test]
fn other_and_damaged_archives_are_named() {
    let whole = bytes("recorded/impure/plan.tfplan");
    assert!(refusal(&whole[..whole.len() / 2]).contains("cut short"));
    assert!(refusal(zip(&[("notes.txt", b"a")])).contains("not a saved plan"));
    assert!(refusal(zip(&[("tfplan", &whole)])).contains("unzip"));
}

#[test]
fn a_member_that_claims_more_than_the_limit_is_not_unpacked() {
    let mut archive = zip(&[("tfplan", &plan(3, "1.9.0"))]);
    let directory = archive.windows(4).position(|bytes| bytes == b"PK\x01\x02").unwrap();
    archive[directory + 24..directory + 28].copy_from_slice(&(1_u32 << 31).to_le_bytes());
    assert!(refusal(archive).contains("1 GiB"));
}

#[test]
fn provider_versions_come_from_the_lock_file() {
    let lock = b"provider \"example.com/hashicorp/aws\" {\n  version = \"6.46.0\"\n}\n";
    let analysis = analyse(zip(&[("tfplan", &plan(3, "1.9.0")), (".terraform.lock.hcl", lock)]));
    assert_eq!(report(&analysis)["providers"], json!(["hashicorp/aws 6.46.0"]));
}

#[test]
fn a_source_that_cannot_be_parsed_is_named_and_the_plan_still_reads() {
    for source in ["a = {".to_owned(), format!("a = {}", "[".repeat(100_000))] {
        let analysis =
            analyse(zip(&[("tfplan", &plan(3, "1.9.0")), ("tfconfig/m-/odd.tf", source.as_bytes())]));
        assert_eq!(report(&analysis)["faults"][0]["file"], "odd.tf");
    }
}

#[test]
fn an_action_number_is_read_as_the_tool_that_wrote_it_means_it() {
    let action = |number: u8, is_terraform: bool| {
        // Field 3 is a change, with its address in 13 and its action in 9. Only Terraform has field 26.
        let change = [&[0x1a, 11, 0x6a, 5][..], b"a_b.c", &[0x4a, 2, 0x08, number]].concat();
        let complete = if is_terraform { vec![0xd0, 0x01, 1] } else { Vec::new() };
        let report = report(&analyse(zip(&[("tfplan", &[plan(3, "1.12.0"), change, complete].concat())])));
        json!([report["changes"][0]["action"], report["complete"]])
    };
    assert_eq!([action(9, true), action(10, false)], [json!(["replace", true]), json!(["replace", true])]);
    assert_eq!([action(10, true), action(11, false)], [json!(["unknown", false]), json!(["unknown", false])]);
}
