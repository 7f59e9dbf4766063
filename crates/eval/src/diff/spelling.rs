//! The ways in which one value can be written twice. Each has a test with a look-alike that differs.

use std::net::IpAddr;

use ipnet::IpNet;
use whyplan_base::{Certainty, StableSort};
use whyplan_model::conventions::CONVENTIONS;
use whyplan_model::value::embedded::{self, Syntax};
use whyplan_model::value::{Kind, Value, show};

use super::quantity;
use crate::diff::{self, Diff};
use crate::identity::order;
use crate::redact;

#[derive(Clone, Copy)]
pub struct Form {
    pub code: &'static str,
    /// Ends the sentence "The two values …".
    pub phrase: &'static str,
    /// Whether the phrase is a fact about the texts, rather than a reading of them.
    pub is_exact: bool,
    test: fn(&str, &str) -> bool,
}

const fn exact(code: &'static str, phrase: &'static str, test: fn(&str, &str) -> bool) -> Form {
    Form { code, phrase, is_exact: true, test }
}

const fn read(code: &'static str, phrase: &'static str, test: fn(&str, &str) -> bool) -> Form {
    Form { code, phrase, is_exact: false, test }
}

const JSON: Form = exact("json", "are the same JSON, laid out differently", |_, _| false);
const YAML: Form = exact("yaml", "are the same YAML data, laid out differently", |_, _| false);
const LOOSE_JSON: Form =
    read("json", "are JSON that differs only in order, empties or one-element arrays", |_, _| false);
const QUALIFIED: Form = read("qualified-name", "look like two names for one thing", is_qualified);

/// Each test is tried in both directions.
const FORMS: &[Form] = &[
    exact("whitespace", "differ only in whitespace or invisible characters", |a, b| printed(a) == printed(b)),
    exact("case", "differ only in upper and lower case", |a, b| a.to_lowercase() == b.to_lowercase()),
    exact("trailing-dot", "differ only in a final dot", |a, b| {
        a.strip_suffix('.') == Some(b) && !b.contains(' ')
    }),
    read("number", "are the same number, written differently", quantity::same_number),
    read("duration", "are the same length of time, written differently", quantity::same_duration),
    read("cidr", "are the same address range, written differently", |a, b| {
        network(a).is_some() && network(a) == network(b)
    }),
    read("version-prefix", "are a version and a fuller form of it", is_fuller_version),
    QUALIFIED,
    exact("base64", "are the same text in base64, encoded differently", is_same_base64),
    exact("base64", "are the same text, once plain and once in base64", |a, b| {
        embedded::base64_text(a).as_deref() == Some(b)
    }),
    exact("base64", "are the same digest, once in hex and once in base64", redact::is_same_digest),
];

pub fn form(before: &Value, after: &Value) -> Option<Form> {
    let (old, new) = before.scalar_text().zip(after.scalar_text())?;
    if matches!(before.kind, Kind::Number(_)) != matches!(after.kind, Kind::Number(_)) && old == new {
        return FORMS.iter().copied().find(|form| form.code == "number");
    }
    if let Some((syntax, inner)) = diff::compare_documents(old, new) {
        return (inner.is_same() && directive(old) == directive(new)).then_some(of_syntax(syntax));
    }
    FORMS.iter().copied().find(|form| (form.test)(old, new) || (form.test)(new, old))
}

/// `inner` is the diff of the documents in the two strings of `outer`.
pub fn document_form(syntax: Syntax, inner: &Diff, outer: &Diff) -> Option<(Form, Certainty)> {
    if inner.is_same() {
        let [old, new] =
            [&outer.before, &outer.after].map(|side| directive(side.as_str().unwrap_or_default()));
        return (old == new).then_some((of_syntax(syntax), Certainty::Proven));
    }
    (syntax == Syntax::Json && loosened(&inner.before) == loosened(&inner.after))
        .then_some((LOOSE_JSON, Certainty::Likely))
}

/// Whether a new object is planned with the short name that the old one's API had expanded.
pub fn is_shorthand(diff: &Diff) -> bool {
    diff.before.as_str().zip(diff.after.as_str()).is_some_and(|(long, short)| is_qualified(long, short))
}

fn of_syntax(syntax: Syntax) -> Form {
    if syntax == Syntax::Json { JSON } else { YAML }
}

/// A first line such as `#cloud-config` is a comment to YAML, and an instruction to its reader.
fn directive(text: &str) -> Option<&str> {
    text.lines().next().filter(|line| line.starts_with('#') && !line.starts_with("# ")).map(str::trim_end)
}

/// A document as policy languages read it, where `["a"]` is `"a"` and arrays have no order.
fn loosened(value: &Value) -> Value {
    match &value.kind {
        Kind::Sequence(elements) if elements.len() == 1 => loosened(&elements[0]),
        Kind::Sequence(elements) => {
            let mut elements: Vec<Value> = elements.iter().map(loosened).collect();
            elements.stable_sort_by_key(order::sort_key);
            Value::sequence(elements)
        }
        Kind::Mapping(members) => {
            let kept = members
                .iter()
                .filter(|(_, member)| !(member.is_null() || member.is_empty() && member.is_collection()));
            Value::mapping(kept.map(|(key, member)| (key.clone(), loosened(member))).collect())
        }
        _ => value.clone(),
    }
}

/// The visible characters, with one space kept only where it parts two words.
fn printed(text: &str) -> String {
    let (mut out, mut is_apart) = (String::new(), false);
    for c in text.chars() {
        if c.is_whitespace() {
            is_apart = true;
        } else if !show::is_invisible(c) || matches!(c, show::HOLE_OPEN | show::HOLE_CLOSE) {
            if std::mem::take(&mut is_apart) && c.is_alphanumeric() && out.ends_with(char::is_alphanumeric) {
                out.push(' ');
            }
            out.push(c);
        }
    }
    out
}

/// Without its host bits. A bare address is a network of one.
pub fn network(text: &str) -> Option<IpNet> {
    text.parse::<IpNet>()
        .or_else(|_| text.parse::<IpAddr>().map(IpNet::from))
        .ok()
        .map(|network| network.trunc())
}

fn is_same_base64(a: &str, b: &str) -> bool {
    embedded::base64_text(a).is_some_and(|text| Some(text) == embedded::base64_text(b))
}

fn is_fuller_version(long: &str, short: &str) -> bool {
    let [bare_long, bare_short] = [long, short].map(|text| text.strip_prefix('v').unwrap_or(text));
    let is_version = !bare_short.is_empty() && bare_short.split('.').all(|part| part.parse::<u32>().is_ok());
    let rest = bare_long.strip_prefix(bare_short);
    let is_decimal = !bare_short.contains('.') && bare_long.parse::<f64>().is_ok() && bare_short.len() < 2;
    is_version && !is_decimal && rest.is_some_and(|rest| rest.is_empty() || rest.starts_with(['.', '-', '+']))
}

/// `long` is an ARN, URL or resource path, and `short` is its end or a few of its segments.
fn is_qualified(long: &str, short: &str) -> bool {
    let is_path =
        CONVENTIONS.id_starts.has_start_of(long) || long.starts_with("https://") || long.starts_with("//");
    if !is_path || short.is_empty() || long.contains(char::is_whitespace) {
        return false;
    }
    // Two versions of one API name the same resource path.
    if let Some(((_, a), (_, b))) = long.split_once("/projects/").zip(short.split_once("/projects/")) {
        return a == b;
    }
    let [long, short] =
        [long, short].map(|text| text.split(['/', ':']).filter(|part| !part.is_empty()).collect::<Vec<_>>());
    let mut rest = long.iter();
    long.len() > short.len()
        && long.last() == short.last()
        && long.first() != short.first().filter(|first| **first != "projects")
        && short.iter().all(|part| rest.any(|other| other == part))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn code(old: &str, new: &str) -> Option<&'static str> {
        form(&Value::string(old), &Value::string(new)).map(|form| form.code)
    }

    #[test]
    fn each_form_has_a_look_alike_that_differs() {
        for (want, old, same, different) in [
            ("json", r#"{"a": 1, "b": [2]}"#, r#"{"b":[2],"a":1}"#, r#"{"b":[2],"a":"1"}"#),
            ("yaml", "a: 1\nb: [x]\n", "\"b\":\n- x\n\"a\": 1\n", "a: '1'\nb: [x]\n"),
            ("yaml", "a:\n  b: 1\nc: 2\n", "a: {b: 1}\nc: 2\n", "a:\n  b: 1\n  c: 2\n"),
            ("yaml", "#cloud-config\na: 1\n", "#cloud-config\n\"a\": 1\n", "a: 1\n"),
            ("whitespace", "rm -r a b\n", "rm -r a\u{a0}b\u{200b}\r\n", "rm -r ab\n"),
            ("case", "Alerts", "ALERTS", "Alert"),
            ("trailing-dot", "a.example.com", "a.example.com.", "a.example.com.au"),
            ("number", "1", "1.0", "10"),
            ("number", "1Gi", "1024Mi", "1000Mi"),
            ("number", "0.5", "500m", "500"),
            ("duration", "1h", "60m0s", "60s"),
            ("duration", "PT1H30M", "5400s", "P1M"),
            ("cidr", "10.0.0.1", "10.0.0.1/32", "10.0.0.1/24"),
            ("cidr", "2001:db8::/32", "2001:0db8:0::/32", "2001:db8::/48"),
            ("version-prefix", "1.1", "1.1.35", "1.10"),
            ("qualified-name", "abc", "arn:aws:kms:us-east-1:1:key/abc", "arn:aws:kms:us-east-1:1:key/xabc"),
            (
                "qualified-name",
                "debian-cloud/debian-9",
                "projects/debian-cloud/global/images/family/debian-9",
                "v2/debian-cloud/debian-9",
            ),
            (
                "qualified-name",
                "https://g.test/v1/projects/p/maps/m",
                "https://g.test/beta/projects/p/maps/m",
                "https://g.test/v1/projects/q/maps/m",
            ),
            ("base64", "aGVsbG8g\nd29ybGQ=", "aGVsbG8gd29ybGQ", "aGVsbG8gd29ybGQh"),
            (
                "base64",
                "900150983cd24fb0d6963f7d28e17f72",
                "kAFQmDzST7DWlj99KOF/cg==",
                "lAFQmDzST7DWlj99KOF/cg==",
            ),
            ("base64", "hello world", "aGVsbG8gd29ybGQ=", "aGVsbG8gd29ybGQh"),
        ] {
            assert_eq!((code(old, same), code(same, old)), (Some(want), Some(want)), "{old} {same}");
            assert_eq!(code(old, different), None, "{old} {different}");
        }
    }

    #[test]
    fn a_longer_url_is_another_url() {
        assert_eq!(code("https://example.com/hook", "https://example.com/v2/hook"), None);
    }
}
