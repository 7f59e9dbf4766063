//! The secrets of one plan, in each spelling that a copy might have, searched for in one pass.

use std::collections::BTreeSet;
use std::ops::Range;

use aho_corasick::{AhoCorasick, MatchKind};
use base64::Engine;
use base64::engine::general_purpose::STANDARD_NO_PAD;
use ipnet::IpNet;
use whyplan_model::value::{Value, embedded};

use super::common::CommonWords;
use super::digests::Digests;
use super::{names, occurrences};

/// Shorter secrets occur by chance, and hiding every chance occurrence would give them away.
const MIN_WORD_LENGTH: usize = 4;
/// From this length a secret is matched inside other words too.
const MIN_PART_LENGTH: usize = 6;
/// For what we only suspect: values found by name, and the parts of a marked collection or document.
const MIN_SUSPECT_LENGTH: usize = 8;
/// Longer secrets are found in encoded text by decoding it.
const MAX_ENCODED_LENGTH: usize = 256;
/// A line of a key or certificate, which a copy may indent.
const MIN_LINE_LENGTH: usize = 16;

#[derive(Default)]
pub(super) struct Dictionary {
    spellings: BTreeSet<String>,
    searcher: Option<AhoCorasick>,
    /// The length of the shortest spelling.
    shortest: Option<usize>,
    digests: Digests,
    pub common: CommonWords,
}

impl Dictionary {
    pub fn new<'a>(marked: &[Value], guessed: impl Iterator<Item = &'a Value>, common: CommonWords) -> Self {
        let mut dictionary = Self { common, ..Self::default() };
        for value in marked {
            match value.scalar_text() {
                Some(text) => dictionary.add(text, MIN_WORD_LENGTH),
                None => dictionary.add_parts(value),
            }
        }
        guessed.filter_map(Value::scalar_text).for_each(|text| dictionary.add(text, MIN_SUSPECT_LENGTH));
        dictionary.shortest = dictionary.spellings.iter().map(String::len).min();
        if !dictionary.spellings.is_empty() {
            let mut builder = AhoCorasick::builder();
            dictionary.searcher = builder.match_kind(MatchKind::Standard).build(&dictionary.spellings).ok();
        }
        dictionary
    }

    fn add(&mut self, text: &str, shortest: usize) {
        self.digests.add(text);
        let text = text.trim();
        self.digests.add(text);
        let is_ordinary = text.len() < shortest || names::is_setting(text) || self.common.has(text);
        if is_ordinary || !self.spellings.insert(text.to_owned()) {
            return;
        }
        if (MIN_PART_LENGTH..=MAX_ENCODED_LENGTH).contains(&text.len()) {
            self.spellings.extend(encodings(text).filter(|spelling| spelling.len() >= MIN_PART_LENGTH));
        }
        let lines =
            text.lines().map(str::trim).filter(|line| line.len() >= MIN_LINE_LENGTH && !line.contains(' '));
        self.spellings.extend(lines.map(str::to_owned));
        if let Some((_, document)) = embedded::document(text) {
            self.add_parts(&document);
        } else if let Some(decoded) = embedded::base64_text(text) {
            self.add(&decoded, MIN_SUSPECT_LENGTH);
        }
    }

    /// One marked member marks a whole set or output, so many parts are plain identifiers.
    fn add_parts(&mut self, whole: &Value) {
        let parts = whole.leaves().into_iter().filter_map(Value::scalar_text);
        parts.filter(|text| !is_identifier(text)).for_each(|text| self.add(text, MIN_SUSPECT_LENGTH));
    }

    pub fn has(&self, text: &str) -> bool {
        self.spellings.contains(text)
    }

    /// Where secrets and their hashes occur in `text`. The ranges may overlap.
    pub fn spans(&self, text: &str) -> Vec<Range<usize>> {
        let mut spans = self.copies(text);
        spans.extend(self.digests.spans(text));
        spans
    }

    fn copies(&self, text: &str) -> Vec<Range<usize>> {
        if self.shortest.is_none_or(|shortest| text.len() < shortest) {
            return Vec::new();
        }
        let Some(searcher) = &self.searcher else {
            // The automaton failed to build. Slow is better than silent.
            let hits = self.spellings.iter().flat_map(|secret| text.match_indices(secret.as_str()));
            return hits.map(|(at, secret)| at..at + secret.len()).collect();
        };
        let is_word = |span: &Range<usize>| {
            !text[..span.start].ends_with(char::is_alphanumeric)
                && !text[span.end..].starts_with(char::is_alphanumeric)
        };
        let hits = searcher.find_overlapping_iter(text).map(|hit| hit.range());
        hits.filter(|span| span.len() >= MIN_PART_LENGTH || is_word(span)).collect()
    }
}

/// `secret` as JSON, a URL and base64 write it. Base64 has three forms, by where the secret starts.
fn encodings(secret: &str) -> impl Iterator<Item = String> {
    let json = occurrences::escaped(secret);
    let go_json = json.replace('<', "\\u003c").replace('>', "\\u003e").replace('&', "\\u0026");
    let escape = |byte: u8| match byte {
        _ if byte.is_ascii_alphanumeric() || b"-_.~".contains(&byte) => char::from(byte).to_string(),
        _ => format!("%{byte:02X}"),
    };
    let url: String = secret.bytes().map(escape).collect();
    let base64 = (0..3).map(|skip| {
        let whole_groups = &secret.as_bytes()[skip..skip + (secret.len() - skip) / 3 * 3];
        STANDARD_NO_PAD.encode(whole_groups)
    });
    [json, go_json, url.replace("%20", "+"), url].into_iter().chain(base64)
}

/// An ARN, resource path, address range, region or id such as `vpc-0a1b2c3d`.
fn is_identifier(text: &str) -> bool {
    let is_lower = |part: &str| part.bytes().all(|byte| byte.is_ascii_lowercase());
    let is_id = match text.split('-').collect::<Vec<_>>()[..] {
        [kind, id] => {
            is_lower(kind) && matches!(id.len(), 8 | 17) && id.bytes().all(|byte| byte.is_ascii_hexdigit())
        }
        [area, direction, zone] => area.len() == 2 && is_lower(direction) && zone.len() <= 2,
        _ => false,
    };
    let is_range = text.parse::<IpNet>().is_ok();
    is_id || is_range || !names::could_be_secret_text(text)
}
