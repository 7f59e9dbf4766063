//! Secrets inside text, known by how they look: private keys, credentials in URLs, well-known tokens and webhooks,
//! and anything that is assigned to a secret's name or given to a command as one.

use std::ops::Range;
use std::sync::LazyLock;

use whyplan_base::StableSort;
use whyplan_model::value::show;
use whyplan_model::word_lists;

use super::names::{self, Naming};
use super::word_search::WordSearch;
use super::{assignments, commands, manifests, random};

pub(super) const FILE: &str = include_str!("forms.txt");
const MIN_TOKEN_LENGTH: usize = 12;
/// Bounds the work for each mark, in text that is one endless word.
const MAX_AUTHORITY_LENGTH: usize = 512;

/// Which secrets are wanted.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) enum Search {
    #[default]
    All,
    /// Those whose copies are worth hiding too.
    Sure,
}

impl Search {
    pub fn hides_text(self, naming: Naming, text: &str) -> bool {
        naming.hides_text(text) && (self == Self::All || naming.is_sure_of(text))
    }
}

#[derive(Clone, Copy)]
enum Start {
    Prefix,
    Lead,
    Command(&'static [&'static str]),
}

/// The texts that a form starts with, sorted, and a bit for the first two bytes of each.
struct Starts {
    all: Vec<(&'static str, Start)>,
    pairs: [u128; 128],
}

static STARTS: LazyLock<Starts> = LazyLock::new(|| {
    let listed = |section, start| word_lists::words(FILE, section).into_iter().map(move |text| (text, start));
    let commands = commands::patterns().map(|(name, arguments)| (name, Start::Command(arguments)));
    let mut all: Vec<_> =
        listed("prefixes", Start::Prefix).chain(listed("leads", Start::Lead)).chain(commands).collect();
    all.stable_sort_by_key(|(text, _)| *text);
    let mut pairs = [0; 128];
    all.iter().for_each(|(text, _)| pairs[usize::from(text.as_bytes()[0])] |= 1 << text.as_bytes()[1]);
    Starts { all, pairs }
});

static MARKS: LazyLock<WordSearch> = LazyLock::new(|| {
    WordSearch::new(
        &["-----BEGIN ", "://", ".eyJ", "@tcp(", "@unix(", "Basic ", "Bearer ", "oracle:thin:"],
        false,
    )
});

/// Whether unparsed JSON may hold a secret whose copies could not be known by themselves.
pub(super) fn hints_at_secret(json: &str) -> bool {
    let is_set = |(name, naming): (Range<usize>, Naming)| {
        let Some(value) = json[name.end..].strip_prefix("\":").map(str::trim_start) else { return true };
        let is_unset = ["null", "\"\"", "false", "true", "[]"].iter().any(|unset| value.starts_with(unset));
        !is_unset && (naming == Naming::Secret || value.starts_with('"'))
    };
    names::find_all(json).any(is_set) || MARKS.find_all(json).any(|hit| marked(json, hit).is_some())
}

/// Where the secrets are. The ranges may overlap, and are in no order.
pub(super) fn spans(text: &str, search: Search) -> Vec<Range<usize>> {
    let mut spans = Vec::new();
    // A hint inside the last secret is skipped, which keeps the work linear.
    let is_covered = |spans: &[Range<usize>], at: usize| spans.last().is_some_and(|last| last.contains(&at));
    let mut has_manifest = false;
    for (name, naming) in names::find_all(text) {
        has_manifest |= &text[name.clone()] == "Secret";
        if !is_covered(&spans, name.end) {
            spans.extend(
                assignments::value(text, name).filter(|span| search.hides_text(naming, &text[span.clone()])),
            );
        }
    }
    if has_manifest {
        spans.extend(manifests::spans(text));
    }
    for hit in MARKS.find_all(text) {
        if !is_covered(&spans, hit.start) {
            spans.extend(marked(text, hit));
        }
    }
    for (hit, start) in starts(text) {
        match start {
            _ if is_covered(&spans, hit.start) => {}
            Start::Prefix => spans.extend(prefixed(text, hit)),
            Start::Lead => spans.extend(token_at(text, hit.end, "@:")),
            Start::Command(arguments) => spans.extend(commands::secrets(text, hit.end, arguments)),
        }
    }
    spans
}

/// Only at the start of a word.
fn starts(text: &str) -> impl Iterator<Item = (Range<usize>, Start)> {
    let (bytes, Starts { all, pairs }) = (text.as_bytes(), &*STARTS);
    let may_start = move |at: &usize| {
        let (first, second) = (bytes[*at], bytes[*at + 1]);
        let is_word_start =
            || !bytes[..*at].last().is_some_and(u8::is_ascii_alphanumeric) || text[..*at].ends_with("\\n");
        (first | second).is_ascii() && pairs[usize::from(first)] >> second & 1 == 1 && is_word_start()
    };
    (0..bytes.len().saturating_sub(1)).filter(may_start).flat_map(move |at| {
        let pair = &text[at..at + 2];
        let alike = all[all.partition_point(|(start, _)| *start < pair)..].iter();
        alike
            .take_while(move |(start, _)| start.starts_with(pair))
            .filter(move |(start, _)| text[at..].starts_with(start))
            .map(move |(start, kind)| (at..at + start.len(), *kind))
    })
}

/// The token that starts at `start`, unless it is short or a word. It may hold the characters of `also`.
fn token_at(text: &str, start: usize, also: &str) -> Option<Range<usize>> {
    let is_token = |byte: &u8| {
        byte.is_ascii_alphanumeric() || b"_-./+=$%".contains(byte) || also.as_bytes().contains(byte)
    };
    let token = &text[start..start + text[start..].bytes().take_while(is_token).count()];
    let is_word = token.bytes().skip(1).all(|byte| byte.is_ascii_lowercase());
    (token.len() >= MIN_TOKEN_LENGTH && !is_word).then_some(start..start + token.len())
}

/// Many a name starts as some token does, as `npm_config_cache` and `API-GATEWAY-PROD` do.
fn prefixed(text: &str, prefix: Range<usize>) -> Option<Range<usize>> {
    let is_hash = text[prefix.clone()].contains(['$', '{']);
    let start = &text[prefix.end..prefix.end + show::head(&text[prefix.end..], 64).len()];
    let start = start.split(|c: char| !c.is_ascii_alphanumeric() && !"_-.+".contains(c)).next()?;
    let is_code = |part: &str| {
        part.len() >= MIN_TOKEN_LENGTH
            && part.bytes().filter(u8::is_ascii_digit).count() > 4
            && part.bytes().any(|byte| byte.is_ascii_alphabetic())
    };
    let is_token = is_hash || start.split(['_', '-', '.']).any(is_code) || !random::tokens(start).is_empty();
    is_token
        .then(|| token_at(text, prefix.end, if is_hash { ",:" } else { "" }))?
        .map(|rest| prefix.start..rest.end)
}

fn marked(text: &str, hit: Range<usize>) -> Option<Range<usize>> {
    let (mark, rest) = (&text[hit.clone()], &text[hit.end..]);
    let start_of_word = |is_inside: fn(&u8) -> bool| {
        hit.start - text[..hit.start].bytes().rev().take(MAX_AUTHORITY_LENGTH).take_while(is_inside).count()
    };
    let is_secret = |span: &Range<usize>| names::could_be_secret_text(&text[span.clone()]);
    match mark {
        "-----BEGIN " => private_key(rest).map(|length| hit.start..hit.end + length),
        "://" => url_password(rest).map(|span| hit.end + span.start..hit.end + span.end),
        ".eyJ" => token_at(text, hit.end, "").map(|rest| start_of_word(u8::is_ascii_alphanumeric)..rest.end),
        // The Go driver for MySQL takes `user:password@tcp(host)`.
        "@tcp(" | "@unix(" => {
            let start = start_of_word(|byte| byte.is_ascii_graphic() && !b"\"'".contains(byte));
            let start = text[start..hit.start].find("://").map_or(start, |at| start + at + "://".len());
            Some(start + text[start..hit.start].find(':')? + 1..hit.start).filter(is_secret)
        }
        // Oracle's takes `user/password@host`.
        "oracle:thin:" => {
            let (login, _) =
                show::head(rest, MAX_AUTHORITY_LENGTH).split([' ', '\n', '"']).next()?.rsplit_once('@')?;
            Some(hit.end + login.find('/')? + 1..hit.end + login.len()).filter(is_secret)
        }
        _ => token_at(text, hit.end, "~"),
    }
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
    let url = show::head(rest, MAX_AUTHORITY_LENGTH);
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

#[cfg(test)]
mod tests {
    use super::*;

    fn found(text: &str) -> Vec<&str> {
        spans(text, Search::All).into_iter().map(|span| &text[span]).collect()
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
