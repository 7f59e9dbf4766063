//! `yamldecode` and `yamlencode`.

use std::collections::BTreeMap;

use saphyr_parser::ScalarStyle;
use whyplan_base::Gap;
use whyplan_model::value::yaml::{self, Dialect};
use whyplan_model::value::{Kind, Number, Value};

use super::Needs::All;
use super::encoding::json;
use super::{Function, fail, string, time};
use crate::evaluate::fault::Outcome;
use crate::evaluate::val::Val;

pub(super) const ALL: &[Function] =
    &[("yamldecode", 1, 1, All, yamldecode), ("yamlencode", 1, 1, All, yamlencode)];

/// Our parser is not Terraform's, so a text that it refuses is not evaluated, and is no error for `try`.
fn yamldecode(a: &[Val]) -> Outcome {
    match &yaml::documents(&a[0].text()?, &Terraform).ok_or(Gap::Function)?[..] {
        [only] => Ok(Val::of(only)),
        _ => fail("This needs exactly one YAML document."),
    }
}

struct Terraform;

impl Dialect for Terraform {
    fn scalar(&self, text: &str, style: ScalarStyle) -> Option<Value> {
        match style {
            ScalarStyle::Plain => plain(text),
            ScalarStyle::SingleQuoted | ScalarStyle::DoubleQuoted => Some(Value::string(text)),
            // A block that reads as something else is respelled, so that `yes` becomes "true".
            _ => plain(text).filter(|value| value.as_str() == Some(text)),
        }
    }

    /// A later key wins, also one that `<<` merges in. Only one mapping can be merged at a time.
    fn mapping(&self, children: &[Value]) -> Option<Value> {
        let mut members = BTreeMap::new();
        for pair in children.chunks_exact(2) {
            let key = match pair[0].kind {
                Kind::Number(_) => Val::of(&pair[0]).text().ok()?,
                _ => yaml::key(&pair[0])?,
            };
            match &*key {
                "<<" if pair[1].is_mapping() => members.extend(pair[1].members().iter().cloned()),
                "<<" => return None,
                _ => _ = members.insert(key, pair[1].clone()),
            }
        }
        Some(Value::mapping(members.into_iter().collect()))
    }

    fn tagged(&self, value: Value, tag: String, written: Option<&str>) -> Option<Value> {
        match (tag.strip_prefix("tag:yaml.org,2002:")?, &value.kind) {
            ("str" | "binary", _) if !value.is_collection() => Some(written.map_or(value, Value::string)),
            ("int" | "float", Kind::Number(_))
            | ("bool", Kind::Bool(_))
            | ("null", Kind::Null)
            | ("map", Kind::Mapping(_))
            | ("seq", Kind::Sequence(_)) => Some(value),
            _ => None,
        }
    }
}

/// `010` is ten, and a date becomes a time. Infinities are not evaluated.
fn plain(text: &str) -> Option<Value> {
    let in_base = |prefix: &str, base: u32| {
        let digits = text.strip_prefix(prefix).filter(|digits| !digits.starts_with('+'))?;
        Number::parse(&u64::from_str_radix(digits, base).ok()?.to_string())
    };
    let number = in_base("0x", 16).or_else(|| in_base("0o", 8)).or_else(|| Number::parse_loosely(text));
    Some(match text {
        "y" | "Y" | "n" | "N" => Kind::Bool(text.eq_ignore_ascii_case("y")).into(),
        _ if [".inf", ".nan"].contains(&text.trim_start_matches(['+', '-']).to_lowercase().as_str()) => {
            return None;
        }
        _ if let Some(number) = number => Kind::Number(number).into(),
        _ if let Some(time) = timestamp(text) => Value::string(&time),
        _ => yaml::plain(text),
    })
}

/// In RFC 3339, without the fraction of a second. A time after a `T` has a zone, and one after a space has none.
fn timestamp(text: &str) -> Option<String> {
    let fields = |text: &str, separator: char| -> Option<[u16; 3]> {
        let field =
            |field: &str| field.parse().ok().filter(|_| field.bytes().all(|byte| byte.is_ascii_digit()));
        text.split(separator).map(field).collect::<Option<Vec<u16>>>()?.try_into().ok()
    };
    let (date, clock, zone) = match text.split_once(['T', 't']) {
        Some((date, rest)) => {
            let (clock, zone) = rest.split_at(rest.find(['Z', '+', '-'])?);
            (date, clock, zone)
        }
        None => text.split_once(' ').map_or((text, "0:0:0", "Z"), |(date, clock)| (date, clock, "Z")),
    };
    let [year, month, day] = fields(date, '-').filter(|_| date.find('-') == Some("YYYY".len()))?;
    let [hour, minute, second] = fields(clock.split('.').next()?, ':')?;
    let local = format!("{year:04}-{month:02}-{day:02}T{hour:02}:{minute:02}:{second:02}");
    let is_zone =
        zone == "Z" || (zone.len() == "+00:00".len() && fields(&format!("{}:0", &zone[1..]), ':').is_some());
    let zone = if zone.ends_with("00:00") { "Z" } else { zone };
    (is_zone && time::is_time(&format!("{local}Z"))).then(|| local + zone)
}

/// The emitter folds long lines and has several ways to write odd strings. Those are not evaluated.
fn yamlencode(a: &[Val]) -> Outcome {
    const MAX_WIDTH: usize = 80;
    let lines = yaml_lines(&a[0])?;
    let is_plain = |line: &String| {
        line.is_ascii()
            && !line.contains('\\')
            && (line.len() <= MAX_WIDTH || !line[MAX_WIDTH..].contains(' '))
    };
    if a[0].children().next().is_none() || !lines.iter().all(is_plain) {
        Err(Gap::Function.into())
    } else {
        string(lines.join("\n") + "\n")
    }
}

fn yaml_lines(val: &Val) -> Outcome<Vec<String>> {
    let quoted = |text: &str| serde_json::to_string(text).unwrap_or_default();
    let mut lines = Vec::new();
    for element in val.elements() {
        lines.extend(
            yaml_lines(element)?
                .iter()
                .enumerate()
                .map(|(at, line)| format!("{} {line}", if at == 0 { '-' } else { ' ' })),
        );
    }
    for (key, entry) in val.entries() {
        let (inner, indent) = (yaml_lines(entry)?, if entry.entries().is_empty() { "" } else { "  " });
        if entry.children().next().is_none() {
            lines.push(format!("{}: {}", quoted(key), inner.concat()));
        } else {
            lines.push(format!("{}:", quoted(key)));
            lines.extend(inner.iter().map(|line| format!("{indent}{line}")));
        }
    }
    Ok(if lines.is_empty() {
        vec![val.as_str().map_or_else(|| json(val), |text| Ok(quoted(text)))?]
    } else {
        lines
    })
}
