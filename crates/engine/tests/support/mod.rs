//! What the integration tests share. Each of them uses only a part.
#![allow(dead_code, clippy::unwrap_used)]

use std::path::{Path, PathBuf};

use serde_json::{Value, json};
use whyplan_engine::report::Detail;
use whyplan_engine::{Analysis, Format};

pub const FORMATS: [Format; 3] = [Format::Text, Format::Markdown, Format::Json];

pub fn case(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../../tests/cases").join(name)
}

/// The folders of one group that have `file`.
pub fn cases(group: &str, file: &str) -> Vec<PathBuf> {
    let folders = case(group).read_dir().unwrap().map(|entry| entry.unwrap().path());
    let mut folders: Vec<PathBuf> = folders.filter(|folder| folder.join(file).exists()).collect();
    folders.sort();
    assert!(!folders.is_empty());
    folders
}

pub fn name(folder: &Path) -> &str {
    folder.file_name().unwrap().to_str().unwrap()
}

pub fn bytes(path: &str) -> Vec<u8> {
    std::fs::read(case(path)).unwrap()
}

pub fn text(path: &str) -> String {
    String::from_utf8(bytes(path)).unwrap()
}

pub fn analyse(input: impl Into<Vec<u8>>) -> Analysis {
    let mut analysis = Analysis::new();
    analysis.add("input", input.into()).unwrap();
    analysis
}

pub fn open(path: &Path) -> Analysis {
    analyse(std::fs::read(path).unwrap())
}

/// Files of one case, given together.
pub fn together(folder: &str, files: &[&str]) -> Analysis {
    let mut analysis = Analysis::new();
    let first = analysis.add(files[0], bytes(&format!("{folder}/{}", files[0]))).unwrap();
    for file in &files[1..] {
        analysis.add_beside(first, file, bytes(&format!("{folder}/{file}"))).unwrap();
    }
    analysis
}

pub fn details(analysis: &Analysis) -> Vec<Detail> {
    (0..).map_while(|row| analysis.detail(row)).collect()
}

/// The change at `address`, in a report.
pub fn change<'a>(report: &'a Value, address: &str) -> &'a Value {
    list(&report["changes"]).iter().find(|change| change["address"] == address).unwrap()
}

pub fn report(analysis: &Analysis) -> Value {
    serde_json::from_str(&analysis.render(Format::Json)).unwrap()
}

pub fn refusal(input: impl Into<Vec<u8>>) -> String {
    Analysis::new().add("input", input.into()).unwrap_err().to_string()
}

pub fn list(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}

/// A plan that updates `example_thing.a`. `change` holds the two values and any masks.
pub fn update(mut change: Value) -> Value {
    change["actions"] = json!(["update"]);
    json!({"resource_changes": [{"address": "example_thing.a", "change": change}]})
}

/// All that leaves the engine: each document, and what the page is sent.
pub fn everything(analysis: &Analysis) -> String {
    let sent = json!([
        analysis.overview(),
        analysis.list(&Default::default()),
        details(analysis),
        analysis.unread(1000)
    ]);
    FORMATS.map(|format| analysis.render(format)).concat() + &sent.to_string()
}
