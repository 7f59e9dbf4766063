//! Terragrunt's JSON log, in which each record carries a stretch of what one unit printed.
//!
//! ```text
//! {"time":"…", "level":"stdout", "working-dir":"db", "msg":"  # a_b.c must be replaced\n-/+ resou"}
//! ```

use std::collections::BTreeMap;

use whyplan_model::value::json;

use super::{Level, Line, clean, prefix};

/// Terragrunt has written each of these first.
const OPENINGS: [&str; 3] = ["{\"time\":", "{\"level\":", "{\"executedCommandArgs\":"];

struct Record {
    unit: Option<String>,
    level: String,
    message: String,
}

impl Record {
    fn parse(line: &str) -> Option<Self> {
        let record =
            OPENINGS.iter().any(|opening| line.starts_with(opening)).then(|| json::parse(line))??;
        let text = |key: &str| record.get(key).as_str();
        let unit = ["working-dir", "prefix", "workingDir"].into_iter().find_map(text);
        let unit =
            unit.map(|unit| unit.trim().trim_matches(['[', ']'])).filter(|unit| !matches!(*unit, "" | "."));
        Some(Self {
            unit: unit.map(str::to_owned),
            level: text("level")?.into(),
            message: text("msg")?.into(),
        })
    }

    fn is_output(&self) -> bool {
        matches!(self.level.as_str(), "stdout" | "stderr")
    }

    fn into_lines(self, number: usize) -> Vec<Line<'static>> {
        let own = |line: Line| {
            let mut line = Line::new(number, line.text.into_owned().into());
            prefix::strip(&mut line);
            Line { unit: self.unit.clone(), level: Level::of(&self.level), ..line }
        };
        clean::lines(&self.message).into_iter().map(own).collect()
    }
}

/// Puts the lines of each record's message in its place. They all get the record's number.
pub(super) fn expand(lines: Vec<Line<'_>>) -> Vec<Line<'_>> {
    let records: Vec<(usize, Record)> =
        lines.iter().enumerate().filter_map(|(at, line)| Some((at, Record::parse(&line.text)?))).collect();
    if records.is_empty() {
        return lines;
    }
    // Some releases write a record for each line, without its line break. In the others a record may end anywhere.
    let has_breaks = records.iter().any(|(_, record)| record.is_output() && record.message.contains('\n'));
    let mut unfinished = BTreeMap::<(Option<String>, String), (usize, String)>::new();
    let (mut records, mut all) = (records.into_iter().peekable(), Vec::new());
    for (at, line) in lines.into_iter().enumerate() {
        let Some((_, mut record)) = records.next_if(|(place, _)| *place == at) else {
            all.push(line);
            continue;
        };
        if has_breaks && record.is_output() {
            let (number, begun) = unfinished.entry((record.unit.clone(), record.level.clone())).or_default();
            *number = line.number;
            let Some((whole, rest)) = record.message.rsplit_once('\n') else {
                *begun += &record.message;
                continue;
            };
            record.message = std::mem::replace(begun, rest.to_owned()) + whole;
        }
        all.extend(record.into_lines(line.number));
    }
    for ((unit, level), (number, message)) in unfinished {
        all.extend(Record { unit, level, message }.into_lines(number));
    }
    all
}
