//! Puts stand-ins in the place of values, in every string of a payload.
//!
//! ```text
//! "arn:aws:iam::123456789012:user/ann@example.com"  ─►  "arn:aws:iam::<account-1>:user/<email-1>"
//! ```
//!
//! One value has one stand-in throughout and no other value has it, so what was equal stays equal and what differed
//! still differs. It works on shown text, where a value may be cut by an ellipsis, split by the marks of a diff,
//! escaped in a URL, or encoded in base64.

use std::collections::{HashMap, HashSet};
use std::ops::Range;

use aho_corasick::AhoCorasick;
use serde_json::Value;
use whyplan_base::{StableSort, encoded, show};

use super::folded::{self, Folded};
use super::personal::{self, Sort};
use super::{Sharing, own_words, texts};
use crate::share::link::v1::MARK;

const CUT: char = '…';
/// Less of a value than this, beside a cut, tells nothing.
const MIN_STUMP_LENGTH: usize = 3;
const MAX_STUMP_LENGTH: usize = 64;
const MIN_BASE64_LENGTH: usize = 16;

pub(super) struct StandIns {
    /// Each value that was replaced with its stand-in, in the order that they were met.
    pub used: Vec<(String, String)>,
    /// From a value to its place in `used`.
    places: HashMap<String, usize>,
    /// The highest number of each sort so far. A link that is shared again has some already.
    numbers: HashMap<Sort, usize>,
    /// What is searched for. The hidden texts come first, in the order that they were given.
    values: Vec<(String, Sort)>,
    /// For each of the searcher's patterns, a place in `values`.
    patterns: Vec<usize>,
    searcher: AhoCorasick,
    /// The places in `values` of those that were found.
    matched: HashSet<usize>,
    is_by_form: bool,
}

/// A stretch of text to replace.
struct Found {
    span: Range<usize>,
    /// `None` for what a cut leaves of a value, which just goes.
    sort: Option<Sort>,
    /// The places in [`StandIns::values`] of what it holds.
    values: Vec<usize>,
}

impl StandIns {
    /// `known` are the values that the whole plan has. `None` when there are too many to search for.
    pub fn new(payload: &mut Value, sharing: &Sharing, known: &[(String, Sort)]) -> Option<Self> {
        let is_by_form = !sharing.keeps_identifiers;
        let hidden = sharing.hidden.iter().map(|text| (show::visible(text.trim()), Sort::Hidden));
        let (mut values, mut numbers) = (hidden.collect::<Vec<_>>(), HashMap::new());
        let mut personal = known.to_vec();
        texts::each(payload, &mut |place, text| {
            let text = text.replace(MARK, "");
            personal.extend(personal::find(&format!("{} = {text}", place.name)));
            for (_, sort, number) in
                text.match_indices('<').filter_map(|(at, _)| personal::stand_in_at(&text[at..]))
            {
                let highest = numbers.entry(sort).or_insert(0);
                *highest = number.max(*highest);
            }
        });
        let mut seen = HashSet::new();
        values.extend(
            personal.into_iter().filter(|(value, _)| is_by_form && seen.insert(value.to_lowercase())),
        );
        let spelled = values.iter().enumerate().filter(|(_, (value, _))| !value.is_empty()).flat_map(
            |(at, (value, sort))| {
                spellings(value, *sort).into_iter().map(move |spelling| (at, Folded::new(&spelling).text))
            },
        );
        let (patterns, spellings): (Vec<usize>, Vec<String>) =
            spelled.filter(|(_, text)| !text.is_empty()).unzip();
        let searcher = AhoCorasick::new(spellings).ok()?;
        let (used, places, matched) = Default::default();
        Some(Self { used, places, numbers, values, patterns, searcher, matched, is_by_form })
    }

    pub fn apply(&mut self, payload: &mut Value) {
        texts::each(payload, &mut |place, text| *text = self.replaced(text, place.is_sentence));
    }

    /// Those of the hidden texts that were not found.
    pub fn unmatched(&self, sharing: &Sharing) -> Vec<String> {
        let hidden = sharing.hidden.iter().enumerate();
        hidden.filter(|(at, _)| !self.matched.contains(at)).map(|(_, text)| text.clone()).collect()
    }

    pub fn touches(&self, marked: &str) -> bool {
        !self.find(marked, false).is_empty()
    }

    /// Whether a part of `text` is cut off, so that it may hide what would be replaced.
    pub fn may_miss(&self, text: &str) -> bool {
        (self.is_by_form || !self.values.is_empty()) && text.contains(CUT)
    }

    pub fn has_values(&self) -> bool {
        !self.values.is_empty()
    }

    /// Escapes and dashes leave a value the same. Another case makes another, as that may be the very difference.
    fn stand_in(&mut self, written: &str, found: &Found) -> String {
        self.matched.extend(&found.values);
        let Some(sort) = found.sort else { return String::new() };
        let bare = |text: &str| text.replace(['.', '-', '_'], "");
        let mut value = folded::unescaped(written);
        if let Some((known, _)) = found.values.first().map(|&at| &self.values[at])
            && sort != Sort::Hidden
            && bare(known) == bare(&value)
        {
            value = known.clone();
        }
        let at = *self.places.entry(value.clone()).or_insert(self.used.len());
        if at == self.used.len() {
            let number = self.numbers.entry(sort).or_insert(0);
            *number += 1;
            self.used.push((value, format!("<{}-{number}>", sort.word())));
        }
        self.used[at].1.clone()
    }

    /// A stand-in is marked if any part of its value was.
    fn replaced(&mut self, marked: &str, is_sentence: bool) -> String {
        let (plain, found) = (marked.replace(MARK, ""), self.find(marked, is_sentence));
        let spans =
            found.iter().map(|found| (found.span.clone(), self.stand_in(&plain[found.span.clone()], found)));
        let mut spans = spans.peekable();
        let (mut out, mut at, mut is_open, mut postponed) = (String::new(), 0, false, false);
        let mut start = 0;
        for c in marked.chars() {
            let span = spans.peek().filter(|(span, _)| span.contains(&at));
            match span {
                Some((span, _)) if c == MARK && at > span.start => {
                    if !is_open && !postponed {
                        out.insert(start, MARK);
                    }
                    (is_open, postponed) = (!is_open, is_open);
                }
                _ if c == MARK => {
                    is_open = !is_open;
                    out.push(c);
                }
                Some((span, stand_in)) => {
                    if at == span.start {
                        start = out.len();
                        out.push_str(stand_in);
                    }
                    at += c.len_utf8();
                    if at == span.end {
                        out.extend(std::mem::take(&mut postponed).then_some(MARK));
                        spans.next();
                    }
                }
                None => {
                    out.push(c);
                    at += c.len_utf8();
                }
            }
        }
        out
    }

    /// In order and apart, as places in the text without its marks. Of two that overlap, the first takes in the second.
    fn find(&self, marked: &str, is_sentence: bool) -> Vec<Found> {
        let (text, from_user) = (&marked.replace(MARK, ""), texts::from_user(marked, is_sentence));
        let mut all = self.search(text);
        all.extend(self.stumps(text).into_iter().map(|span| Found { span, sort: None, values: Vec::new() }));
        all.extend(self.encoded(text));
        all.retain(|Found { span, sort, .. }| {
            let is_from_user = from_user.iter().any(|own| own.start <= span.start && span.end <= own.end);
            *sort != Some(Sort::Hidden) || (is_from_user && !own_words::covers(text, span))
        });
        all.stable_sort_by_key(|found| (found.span.start, usize::MAX - found.span.end));
        all.dedup_by(|next, kept| {
            let overlaps = next.span.start < kept.span.end;
            if overlaps {
                kept.span.end = kept.span.end.max(next.span.end);
                kept.values.append(&mut next.values);
            }
            overlaps
        });
        all
    }

    fn search(&self, text: &str) -> Vec<Found> {
        let folded = Folded::new(text);
        let found = self.searcher.find_overlapping_iter(&folded.text).filter_map(|hit| {
            let at = self.patterns[hit.pattern()];
            let (sort, is_digit) = (self.values[at].1, |c: char| c.is_ascii_digit());
            let is_part = folded.text[..hit.start()].ends_with(is_digit)
                || folded.text[hit.end()..].starts_with(is_digit);
            if sort == Sort::Ip && is_part {
                return None;
            }
            Some(Found { span: folded.origin(hit.range()), sort: Some(sort), values: vec![at] })
        });
        found.collect()
    }

    /// What is left of a value on each side of a cut.
    fn stumps(&self, text: &str) -> Vec<Range<usize>> {
        let is_word = |byte: &u8| byte.is_ascii_alphanumeric() || b"._%+-@:".contains(byte);
        let is_telling = |word: &str| {
            self.is_by_form && word.contains(|c: char| c.is_ascii_digit() || c == '@' || c == '.')
        };
        let mut stumps = Vec::new();
        for (at, _) in text.match_indices(CUT) {
            let before = text[..at].trim_end_matches(' ');
            let after = text[at + CUT.len_utf8()..].trim_start_matches(' ');
            let (end, start) = (before.len(), text.len() - after.len());
            let left = end - before.bytes().rev().take(MAX_STUMP_LENGTH).take_while(is_word).count()..end;
            let right = start..start + after.bytes().take(MAX_STUMP_LENGTH).take_while(is_word).count();
            stumps.extend([left, right].into_iter().filter(|word| is_telling(&text[word.clone()])));
            for (value, _) in self.values.iter().take_while(|(_, sort)| *sort == Sort::Hidden) {
                let parts = || value.char_indices().map(|(split, _)| value.split_at(split));
                let head =
                    parts().map(|(head, _)| head).filter(|head| before.ends_with(head)).map(str::len).max();
                let tail =
                    parts().map(|(_, tail)| tail).filter(|tail| after.starts_with(tail)).map(str::len).max();
                stumps.extend(
                    head.filter(|length| *length >= MIN_STUMP_LENGTH).map(|length| end - length..end),
                );
                stumps.extend(
                    tail.filter(|length| *length >= MIN_STUMP_LENGTH).map(|length| start..start + length),
                );
            }
        }
        stumps
    }

    /// The runs of base64 that hold something to replace.
    fn encoded(&self, text: &str) -> Vec<Found> {
        let is_digit = |byte: &u8| byte.is_ascii_alphanumeric() || b"+/".contains(byte);
        let (mut runs, mut start) = (Vec::new(), 0);
        for length in text.as_bytes().split(|byte| !is_digit(byte)).map(<[u8]>::len) {
            let decoded = (length >= MIN_BASE64_LENGTH).then(|| {
                let padded =
                    format!("{}{}", &text[start..start + length], "=".repeat(length.wrapping_neg() % 4));
                encoded::base64_text(&padded).or_else(|| encoded::base64_text(&padded[..length / 4 * 4]))
            });
            if let Some(decoded) = decoded.flatten() {
                let values: Vec<usize> =
                    self.search(&decoded).into_iter().flat_map(|found| found.values).collect();
                if !values.is_empty() || (self.is_by_form && !personal::find(&decoded).is_empty()) {
                    runs.push(Found { span: start..start + length, sort: Some(Sort::Encoded), values });
                }
            }
            start += length + 1;
        }
        runs
    }
}

fn spellings(value: &str, sort: Sort) -> Vec<String> {
    let others = match sort {
        Sort::Account => vec![[&value[..4], &value[4..8], &value[8..]].join("-")],
        Sort::Subscription => vec![value.replace('-', ""), value.replace('-', "_")],
        Sort::Ip => vec![value.replace('.', "-"), value.replace('.', "_")],
        Sort::Hidden => vec![value.replace('\\', "\\\\").replace('"', "\\\"")],
        Sort::Email | Sort::Encoded => Vec::new(),
    };
    [value.to_owned()].into_iter().chain(others.into_iter().filter(|other| other != value)).collect()
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn replaced(texts: &[&str], hidden: &[&str]) -> Vec<String> {
        let hidden = hidden.iter().map(|text| text.to_string()).collect();
        let (mut payload, sharing) = (json!(texts), Sharing { hidden, ..Sharing::default() });
        StandIns::new(&mut payload, &sharing, &[]).unwrap().apply(&mut payload);
        serde_json::from_value(payload).unwrap()
    }

    #[test]
    fn equal_values_stay_equal_and_others_stay_apart() {
        let texts = ["54.1.2.3/32", "54.1.2.30", "ec2-54-1-2-3.example", "10.54.1.2"];
        assert_eq!(replaced(&texts, &[]), ["<ip-1>/32", "<ip-2>", "ec2-<ip-1>.example", "10.54.1.2"]);
    }

    #[test]
    fn a_value_that_a_diff_splits_is_replaced_whole() {
        let texts = ["a 54.\t1\t.2.\t3\t/32", "\tb 54\t.1.2.4 c", "54.1.2.\t5 d\t", "\t54.1.2.6\t"];
        assert_eq!(
            replaced(&texts, &[]),
            ["a \t<ip-1>\t/32", "\tb <ip-2>\t c", "\t<ip-3> d\t", "\t<ip-4>\t"]
        );
    }

    #[test]
    fn what_a_cut_leaves_of_a_value_goes() {
        let texts = ["to 1234567…", "to ann@exa … 4.3 and", "the Acme Cor…", "plain wor…"];
        assert_eq!(replaced(&texts, &["Acme Corp"]), ["to …", "to  …  and", "the …", "plain wor…"]);
    }

    #[test]
    fn base64_that_holds_a_value_goes() {
        let texts = ["\"c2VydmVyIDU0LjEuMi4zCg==\"", "\"c2VydmVyIDEwLjEuMi4zCg==\""];
        assert_eq!(replaced(&texts, &[]), ["\"<encoded-1>==\"", texts[1]]);
    }

    #[test]
    fn a_hidden_value_goes_in_any_case_and_in_quotes() {
        assert_eq!(
            replaced(&["ACME-db", r#""a \"b\"""#], &["acme", r#"a "b""#]),
            ["<hidden-1>-db", "\"<hidden-2>\""]
        );
    }
}
