//! Encodings and hashes.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use sha2::Digest;
use whyplan_model::value::json;

use super::Needs::All;
use super::{Function, fail, string};
use crate::evaluate::fault::Outcome;
use crate::evaluate::val::{Data, Keys, Order, Val};

pub(super) const ALL: &[Function] = &[
    ("base64decode", 1, 1, All, base64decode),
    ("base64encode", 1, 1, All, |a| digest("base64", a[0].text()?.as_bytes())),
    ("base64sha256", 1, 1, All, |a| digest("base64sha256", a[0].text()?.as_bytes())),
    ("base64sha512", 1, 1, All, |a| digest("base64sha512", a[0].text()?.as_bytes())),
    ("csvdecode", 1, 1, All, csvdecode),
    ("jsondecode", 1, 1, All, |a| {
        json::parse(&a[0].text()?).map_or_else(|| fail("This is not JSON."), |value| Ok(Val::of(&value)))
    }),
    ("jsonencode", 1, 1, All, |a| string(json(&a[0])?)),
    ("md5", 1, 1, All, |a| digest("md5", a[0].text()?.as_bytes())),
    ("sha1", 1, 1, All, |a| digest("sha1", a[0].text()?.as_bytes())),
    ("sha256", 1, 1, All, |a| digest("sha256", a[0].text()?.as_bytes())),
    ("sha512", 1, 1, All, |a| digest("sha512", a[0].text()?.as_bytes())),
    ("urlencode", 1, 1, All, urlencode),
];

/// `name` is that of a hash, with or without `base64` before it, or `base64` alone.
pub(super) fn digest(name: &str, bytes: &[u8]) -> Outcome {
    let hashed = match name.trim_start_matches("base64") {
        "md5" => md5::Md5::digest(bytes).to_vec(),
        "sha1" => sha1::Sha1::digest(bytes).to_vec(),
        "sha256" => sha2::Sha256::digest(bytes).to_vec(),
        "sha512" => sha2::Sha512::digest(bytes).to_vec(),
        _ => bytes.to_vec(),
    };
    string(if name.starts_with("base64") {
        STANDARD.encode(hashed)
    } else {
        hashed.iter().map(|byte| format!("{byte:02x}")).collect()
    })
}

fn base64decode(a: &[Val]) -> Outcome {
    let decoded = STANDARD
        .decode(a[0].text()?.replace(['\r', '\n'], ""))
        .ok()
        .and_then(|bytes| String::from_utf8(bytes).ok());
    decoded.map_or_else(|| fail("This is not text in base64."), string)
}

fn urlencode(a: &[Val]) -> Outcome {
    let escape = |byte: u8| match byte {
        b' ' => "+".into(),
        _ if byte.is_ascii_alphanumeric() || b"-_.~".contains(&byte) => char::from(byte).to_string(),
        _ => format!("%{byte:02X}"),
    };
    string(a[0].text()?.bytes().map(escape).collect::<String>())
}

/// As Go writes it, with HTML's characters escaped.
pub(super) fn json(val: &Val) -> Outcome<String> {
    let quoted = |text: &str| {
        let plain = serde_json::to_string(text).unwrap_or_default();
        ['<', '>', '&', '\u{2028}', '\u{2029}']
            .iter()
            .fold(plain, |text, c| text.replace(*c, &format!("\\u{:04x}", u32::from(*c))))
    };
    Ok(match &val.data {
        Data::Null => "null".into(),
        Data::String(text) => quoted(text),
        Data::Sequence(_, elements) => {
            format!("[{}]", elements.iter().map(json).collect::<Outcome<Vec<_>>>()?.join(","))
        }
        Data::Mapping(_, entries) => {
            let entries = entries.iter().map(|(key, entry)| Ok(format!("{}:{}", quoted(key), json(entry)?)));
            format!("{{{}}}", entries.collect::<Outcome<Vec<_>>>()?.join(","))
        }
        _ => val.text()?.to_string(),
    })
}

fn csvdecode(a: &[Val]) -> Outcome {
    let text = a[0].text()?.replace("\r\n", "\n");
    let outside_quotes = |wanted: char| {
        let mut is_quoted = false;
        move |c: char| {
            is_quoted ^= c == '"';
            c == wanted && !is_quoted
        }
    };
    let field = |field: &str| {
        field.strip_prefix('"').and_then(|rest| rest.strip_suffix('"')).unwrap_or(field).replace("\"\"", "\"")
    };
    let lines = text.split(outside_quotes('\n')).filter(|line| !line.is_empty());
    let rows: Vec<Vec<String>> =
        lines.map(|line| line.split(outside_quotes(',')).map(field).collect()).collect();
    match rows.split_first() {
        Some((head, rows)) if rows.iter().all(|row| row.len() == head.len()) => {
            let object = |row: &Vec<String>| {
                Val::mapping(
                    Keys::Object,
                    head.iter().zip(row).map(|(key, cell)| (key.as_str().into(), Val::string(cell))),
                )
            };
            Ok(Val::sequence(Order::List, rows.iter().map(object)))
        }
        _ => fail("This is not CSV with a header, and as many fields in each row."),
    }
}
