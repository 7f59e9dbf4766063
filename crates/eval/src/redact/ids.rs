//! Which random-looking texts are ids: by the name that they go by, by what stands around them, or because the plan
//! has them as an id elsewhere. The words are in `ids.txt`.

use std::collections::HashSet;
use std::ops::Range;
use std::sync::LazyLock;

use whyplan_model::word_lists::{self, WordSet};

use super::names::words_backwards;
use super::random::{self, has_both_cases, is_uuid};

/// So far around a token is looked at.
const MAX_CONTEXT: usize = 400;

struct Lists {
    names: WordSet,
    names_in_one_case: WordSet,
    names_of_uuids: WordSet,
    secret_ids: WordSet,
    paths: Vec<&'static str>,
    leads: Vec<&'static str>,
    prefixes: Vec<&'static str>,
}

static LISTS: LazyLock<Lists> = LazyLock::new(|| {
    let file = include_str!("ids.txt");
    Lists {
        names: WordSet::new(file, "names"),
        names_in_one_case: WordSet::new(file, "names in one case"),
        names_of_uuids: WordSet::new(file, "names of uuids"),
        secret_ids: WordSet::new(file, "secret ids"),
        paths: word_lists::words(file, "paths"),
        leads: word_lists::words(file, "leads"),
        prefixes: word_lists::words(file, "prefixes"),
    }
});

/// Whether `name` says that `token` is an id.
pub(super) fn is_named(name: &str, token: &str) -> bool {
    let (lists, mut words) = (&*LISTS, words_backwards(name));
    let (last, previous) = (words.next().unwrap_or_default(), words.next().unwrap_or_default());
    let is_in = |set: &WordSet| {
        let singular = last.strip_suffix(['s', 'S']).unwrap_or(last);
        [last, singular].iter().any(|last| set.has(last) || set.has_pair(previous, last))
    };
    if last.eq_ignore_ascii_case("id") && lists.secret_ids.has(previous) {
        return false;
    }
    is_in(&lists.names)
        || (!has_both_cases(token.as_bytes()) && (is_in(&lists.names_in_one_case) || name == "sha"))
        || (is_uuid(token) && is_in(&lists.names_of_uuids))
}

/// Whether its own form, or the text around it, says that the token at `span` is an id.
pub(super) fn is_in_context(text: &str, span: &Range<usize>) -> bool {
    let (lists, token) = (&*LISTS, &text[span.clone()]);
    let before = &text[text.ceil_char_boundary(span.start.saturating_sub(MAX_CONTEXT))..span.start];
    let after = &text[span.end..text.floor_char_boundary(span.end + MAX_CONTEXT)];
    let is_break = |c: char| c.is_whitespace() || "\"'`,;&?=".contains(c);
    let (outer, word) = before.split_at(before.trim_end_matches(|c| !is_break(c)).len());
    let is_one_case = !has_both_cases(token.as_bytes());
    let is_in_path = |path: &&str| {
        let is_cloud =
            !word.contains("://") || !path.starts_with(char::is_alphabetic) || path.contains(['.', ':']);
        (is_cloud || word.contains(".googleapis.com/"))
            && word.match_indices(path).any(|(at, _)| {
                !word[..at].ends_with(char::is_alphanumeric) || !path.starts_with(char::is_alphabetic)
            })
    };
    let is_aws_id =
        is_one_case && token.len() <= 21 && lists.prefixes.iter().any(|start| token.starts_with(start));
    is_aws_id
        || is_generated_suffix(token)
        || lists.paths.iter().any(is_in_path)
        || lists.leads.iter().any(|lead| before.trim_end_matches(' ').ends_with(lead))
        || (is_one_case && is_in_hostname(word, after))
        || is_named(assigned_name(outer), token)
}

/// Terraform completes a `name_prefix` with the time and a counter in hex.
fn is_generated_suffix(token: &str) -> bool {
    let suffix = token.as_bytes().last_chunk::<26>();
    suffix.is_some_and(|suffix| suffix.starts_with(b"20") && suffix[..18].iter().all(u8::is_ascii_digit))
}

/// `word` leads up to the token. A name needs two more labels, so that `TOKEN.zip` is none.
fn is_in_hostname(word: &str, after: &str) -> bool {
    let is_host = |c: char| c.is_ascii_alphanumeric() || matches!(c, '-' | '.' | '_');
    let lead = word.trim_end_matches(is_host);
    let (host, rest) = after.split_at(after.find(|c| !is_host(c)).unwrap_or(after.len()));
    let mut labels = host.trim_end_matches('.').rsplit('.');
    let is_domain = labels.next().is_some_and(|last| last.bytes().all(|byte| byte.is_ascii_lowercase()));
    (lead.is_empty() || lead.ends_with("//") || lead.ends_with(['@', '*']))
        && is_domain
        && labels.count() >= 2
        && !rest.starts_with('@')
}

/// The name in a text that ends as `name = "`, `"name": ` or `--name ` do.
fn assigned_name(text: &str) -> &str {
    let is_gap = |c: char| matches!(c, ' ' | '"' | '\'' | '\\' | '[');
    let text = text.trim_end_matches(is_gap);
    let assigned = text.strip_suffix([':', '=']).map(|text| text.trim_end_matches(is_gap));
    let text = assigned.unwrap_or(text);
    let name = &text[text.trim_end_matches(|c: char| c.is_ascii_alphanumeric() || "_-".contains(c)).len()..];
    if assigned.is_some() || name.starts_with("--") { name } else { "" }
}

/// Where the certificates and public keys are.
pub(super) fn public_blocks(text: &str) -> Vec<Range<usize>> {
    let block = |part: &str| {
        let (label, _) = part.split_once("-----")?;
        let is_public = label.contains("CERTIFICATE") || label.contains("PUBLIC KEY");
        is_public.then_some(super::span_of(part.split_once("-----END ")?.0, text))
    };
    text.split("-----BEGIN ").skip(1).filter_map(block).collect()
}

/// Whether `text` is an MD5 or SHA digest in hex.
pub(super) fn is_hex_digest(text: &str) -> bool {
    matches!(text.len(), 32 | 40 | 64 | 128) && text.bytes().all(|byte| byte.is_ascii_hexdigit())
}

/// The ids of a plan, in lower case. One that is shown in one place is shown in all, so copies still match.
#[derive(Default)]
pub(super) struct KnownIds(HashSet<String>);

impl KnownIds {
    /// Takes the ids from an instance's JSON without parsing it. `is_trusted` is asked about each name and value.
    pub fn add_from(&mut self, json: &str, is_trusted: impl Fn(&str, &str) -> bool) {
        for colon in memchr::memchr_iter(b':', json.as_bytes()) {
            let Some((before, after)) =
                json[..colon].strip_suffix('"').zip(json[colon + 1..].trim_start().strip_prefix('"'))
            else {
                continue;
            };
            let value = &after[..memchr::memchr(b'"', after.as_bytes()).unwrap_or_default()];
            if !(random::MIN_LENGTH..=MAX_CONTEXT).contains(&value.len()) {
                continue;
            }
            let name = &before[memchr::memrchr(b'"', before.as_bytes()).map_or(0, |quote| quote + 1)..];
            let is_path = value.starts_with("arn:") || value.starts_with("/subscriptions/");
            let is_id = |part: &&str| {
                part.len() >= random::MIN_LENGTH
                    && part.bytes().any(|byte| byte.is_ascii_digit())
                    && (is_path || (is_named(name, part) && is_trusted(name, value)))
            };
            self.0.extend(value.split(['/', ':', '|', ',']).filter(is_id).map(str::to_ascii_lowercase));
        }
    }

    /// Whether the token at `span`, or the name that it is a part of, is one of them.
    pub fn has(&self, text: &str, span: &Range<usize>) -> bool {
        let is_name = |byte: &u8| byte.is_ascii_alphanumeric() || b"-_.".contains(byte);
        let start =
            span.start - text[..span.start].bytes().rev().take(MAX_CONTEXT).take_while(is_name).count();
        let end = span.end + text[span.end..].bytes().take(MAX_CONTEXT).take_while(is_name).count();
        [span.clone(), start..end].into_iter().any(|span| self.0.contains(&text[span].to_ascii_lowercase()))
    }
}
