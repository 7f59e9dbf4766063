//! Secrets inside text, known by how they look: private keys, credentials in URLs, well-known token
//! prefixes, and anything assigned to a secret's name.

use std::ops::Range;
use std::sync::LazyLock;

use super::names;
use super::sieve::Sieve;
use crate::value::show;

/// Every secret's name holds one of these.
const NAME_HINTS: &[&str] = &[
    "pass",
    "pwd",
    "psk",
    "secret",
    "token",
    "key",
    "credential",
    "connection",
    "authorization",
    "kubeconfig",
];
/// What follows one of these is a token, if it is long enough.
const TOKEN_PREFIXES: &[&str] = &[
    "ghp_",
    "gho_",
    "ghs_",
    "ghu_",
    "github_pat_",
    "glpat-",
    "xoxb-",
    "xoxp-",
    "xoxa-",
    "xapp-",
    "sk_live_",
    "rk_live_",
    "sk-proj-",
    "sk-ant-",
    "AIza",
    "hvs.",
    "dop_v1_",
    "$2a$",
    "$2b$",
    "$2y$",
    "$6$",
    "$argon2",
];
/// The same, for words that are no part of the token.
const TOKEN_LEADS: &[&str] = &["Bearer ", "Basic ", "hooks.slack.com/services/", "/api/webhooks/", "sig="];
const OTHER_MARKS: &[&str] = &["-----BEGIN ", "://", ".eyJ"];
const SHORTEST_TOKEN: usize = 12;
/// Bounds the work for each hint, in text that is one endless word.
const LONGEST_NAME: usize = 64;
const LONGEST_AUTHORITY: usize = 512;

static NAMES: LazyLock<Sieve> = LazyLock::new(|| Sieve::new(NAME_HINTS, true));
static MARKS: LazyLock<Sieve> =
    LazyLock::new(|| Sieve::new(&[TOKEN_PREFIXES, TOKEN_LEADS, OTHER_MARKS].concat(), false));

pub(super) fn has_name_hint(text: &str) -> bool {
    NAMES.find_all(text).next().is_some()
}

/// The words in `text` that name a secret.
pub(super) fn secret_names(text: &str) -> impl Iterator<Item = Range<usize>> {
    let is_name = |byte: &u8| byte.is_ascii_alphanumeric() || b"_-.".contains(byte);
    let names = NAMES.find_all(text).map(move |hit| {
        let (before, after) = (text[..hit.start].bytes().rev(), text[hit.end..].bytes());
        hit.start - before.take(LONGEST_NAME).take_while(is_name).count()
            ..hit.end + after.take(LONGEST_NAME).take_while(is_name).count()
    });
    names.filter(|name| names::is_secret(&text[name.clone()]))
}

/// Whether unparsed JSON is worth a closer look.
pub(super) fn hints_at_secret(json: &str) -> bool {
    let is_unset = |rest: &str| {
        ["\":null", "\":\"\"", "\":false", "\":true", "\":[]"].iter().any(|e| rest.starts_with(e))
    };
    secret_names(json).any(|name| !is_unset(&json[name.end..]))
        || MARKS.find_all(json).any(|hit| marked(json, hit).is_some())
}

/// Where the secrets are. The ranges may overlap, and are in no order.
pub(super) fn spans(text: &str) -> Vec<Range<usize>> {
    let mut spans = Vec::new();
    scan(secret_names(text), |name| assigned(text, name), &mut spans);
    scan(MARKS.find_all(text), |hit| marked(text, hit), &mut spans);
    spans
}

/// A hint inside the last secret is skipped, which keeps the work linear.
fn scan(
    hints: impl Iterator<Item = Range<usize>>,
    find: impl Fn(Range<usize>) -> Option<Range<usize>>,
    spans: &mut Vec<Range<usize>>,
) {
    let mut covered = 0;
    for hint in hints {
        if let Some(span) = (hint.end >= covered).then(|| find(hint)).flatten() {
            covered = span.end;
            spans.push(span);
        }
    }
}

fn marked(text: &str, hit: Range<usize>) -> Option<Range<usize>> {
    let (mark, rest) = (&text[hit.clone()], &text[hit.end..]);
    let is_token = |byte: &u8| byte.is_ascii_alphanumeric() || b"_-./+=$%".contains(byte);
    let lead =
        text[..hit.start].bytes().rev().take(LONGEST_AUTHORITY).take_while(u8::is_ascii_alphanumeric).count();
    let start = match mark {
        "-----BEGIN " => return private_key(rest).map(|length| hit.start..hit.end + length),
        "://" => return url_password(rest).map(|span| hit.end + span.start..hit.end + span.end),
        ".eyJ" => hit.start - lead,
        _ if TOKEN_LEADS.contains(&mark) => hit.end,
        _ if lead == 0 => hit.start,
        _ => return None,
    };
    let token = &rest[..rest.bytes().take_while(is_token).count()];
    let is_word = token.bytes().skip(1).all(|byte| byte.is_ascii_lowercase());
    (token.len() >= SHORTEST_TOKEN && !is_word).then_some(start..hit.end + token.len())
}

/// The length of a PEM block after its first word, if it holds a private key.
fn private_key(rest: &str) -> Option<usize> {
    if !show::head(rest, 40).contains("PRIVATE KEY") {
        return None;
    }
    let end = rest.find("-----END ").and_then(|at| Some(at + 14 + rest[at + 9..].find("-----")?));
    Some(end.unwrap_or(rest.len()))
}

/// In `user:password@host` the password, and in `token@host` the token.
fn url_password(rest: &str) -> Option<Range<usize>> {
    let url = show::head(rest, LONGEST_AUTHORITY);
    let url = url.split(|c: char| c.is_whitespace() || c == '"').next()?;
    let first_at = url.find('@')?;
    let host_end = url[first_at..].find(['/', '?', ',', '\\']).map_or(url.len(), |end| first_at + end);
    let user_info = &url[..url[..host_end].rfind('@')?];
    let Some((user, password)) = user_info.split_once(':') else {
        return (user_info.len() >= 20 && !user_info.contains('/')).then_some(0..user_info.len());
    };
    let is_port = password.split_once('/').is_some_and(|(port, _)| port.parse::<u16>().is_ok());
    (!user.contains('/') && !is_port && names::could_be_secret_text(password))
        .then_some(user.len() + 1..user_info.len())
}

/// The value in `name=value`, `name: value`, `"name": "value"`, `--name value` or `<name>value<`.
fn assigned(text: &str, name: Range<usize>) -> Option<Range<usize>> {
    let after_name = &text[name.end..];
    let unquoted = after_name.trim_start_matches(['\\', '"', '\'']);
    let spaced = unquoted.trim_start_matches([' ', '\t']);
    let stops: &[char] = &[' ', '\t', '\n', '\r', '"', '\'', ';', '&'];
    let (rest, stops) = match spaced.as_bytes() {
        [b'=', b'>', ..] | [b':', b'=', ..] => (&spaced[2..], stops),
        [b'=', next, ..] if *next != b'=' => (&spaced[1..], stops),
        [b':', ..] if unquoted.len() < after_name.len() => (&spaced[1..], &['\n', '\r', ',', '}'][..]),
        // With no space after it, a colon is more likely part of an ARN.
        [b':', b' ', ..] => (&spaced[1..], &['\n', '\r'][..]),
        [b'>', ..] if text[..name.start].ends_with('<') => (&spaced[1..], &['<', '\n'][..]),
        [b'-', ..] => return None,
        _ if text[name].starts_with('-') && spaced.len() < unquoted.len() => (spaced, stops),
        _ if after_name.starts_with(" '") => (after_name, stops),
        _ => return None,
    };
    let rest = rest.trim_start_matches([' ', '\t']);
    let (value, start) =
        quoted(rest).unwrap_or_else(|| (rest.split(stops).next().unwrap_or_default().trim_end(), 0));
    let is_structure =
        start == 0 && (matches!(value, "|" | "|-" | ">" | ">-") || value.starts_with(['{', '[']));
    let is_variable =
        value.strip_prefix('$').is_some_and(|name| name.bytes().all(|b| b.is_ascii_uppercase() || b == b'_'));
    let is_count = start == 0 && value.len() < 4 && value.parse::<u16>().is_ok();
    let start = text.len() - rest.len() + start;
    (names::could_be_secret_text(value) && !is_structure && !is_variable && !is_count)
        .then_some(start..start + value.len())
}

/// The contents of a leading quoted string, and where they start. The quotes may be escaped themselves.
fn quoted(text: &str) -> Option<(&str, usize)> {
    let slashes = text.bytes().take_while(|&byte| byte == b'\\').count();
    let quote = text[slashes..].chars().next().filter(|c| matches!(c, '"' | '\''))?;
    let inner = &text[slashes + 1..];
    let closes = |at: &usize| {
        inner[..*at].bytes().rev().take_while(|&byte| byte == b'\\').count() % (2 * slashes + 2) == slashes
    };
    let end =
        inner.match_indices(quote).map(|(at, _)| at).find(closes).map_or(inner.len(), |at| at - slashes);
    Some((&inner[..end], slashes + 1))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn found(text: &str) -> Vec<&str> {
        spans(text).into_iter().map(|span| &text[span]).collect()
    }

    #[test]
    fn assignments_in_any_syntax() {
        for text in [
            "export DB_PASSWORD=s3cr3t && run",
            "db:\n  password: s3cr3t\n  port: 1",
            r#"{"apiKey":"s3cr3t","a":1}"#,
            r#""{\"token\": \"s3cr3t\"}""#,
            "Server=x;Pwd=s3cr3t;Port=1",
            "login --password s3cr3t --user a",
            "<Password>s3cr3t</Password>",
            "CREATE USER a WITH PASSWORD 's3cr3t';",
            "postgres://app:s3cr3t@db:5432/a@b",
        ] {
            assert_eq!(found(text), ["s3cr3t"], "{text}");
        }
    }

    #[test]
    fn awkward_passwords_are_taken_whole() {
        assert_eq!(found(r#"{"password": "a\"b c"}"#), [r#"a\"b c"#]);
        assert_eq!(found("redis://:p@ss:w@host"), ["p@ss:w"]);
        assert_eq!(found("password: two words\n"), ["two words"]);
    }

    #[test]
    fn keys_and_tokens() {
        let key = "-----BEGIN EC PRIVATE KEY-----\nAAAA\n-----END EC PRIVATE KEY-----";
        assert_eq!(found(&format!("a\n{key}\nb")), [key]);
        assert_eq!(found("curl -H 'X: Bearer abc123def456ghi'"), ["abc123def456ghi"]);
        assert_eq!(found("use ghp_0123456789abcdef."), ["ghp_0123456789abcdef."]);
    }

    #[test]
    fn look_alikes_stay() {
        for text in [
            "arn:aws:secretsmanager:us-east-1:123456789012:secret:db-AbCdEf",
            "https://example.com:8443/users/@me",
            "ssh://git@example.com/repo",
            "-----BEGIN CERTIFICATE-----\nAAAA\n-----END CERTIFICATE-----",
            "PASSWORD=$DB_PASSWORD token=${token} secret: false",
            "Basic authentication resets the password for users",
        ] {
            assert!(found(text).is_empty(), "{text}");
        }
    }
}
