//! Puts stand-ins in the place of values, in every string of a payload.
//!
//! ```text
//! "arn:aws:iam::123456789012:user/ann@example.com"  ─►  "arn:aws:iam::<account-1>:user/<email-1>"
//! ```
//!
//! One value has one stand-in throughout, so what was equal stays equal. It works on shown text, where a
//! value may be cut by an ellipsis, split by the marks of a diff, or encoded in base64.

use std::collections::{HashMap, HashSet};
use std::ops::Range;

use aho_corasick::AhoCorasick;
use serde_json::Value;

use super::personal::{self, Sort};
use crate::arrange::Arrange;
use crate::link::v1::{CODE_KEYS, MARK};
use crate::value::{embedded, show};

const CUT: char = '…';
/// Less of a value than this, beside a cut, tells nothing.
const SHORTEST_STUMP: usize = 3;
const LONGEST_STUMP: usize = 64;
const SHORTEST_BASE64: usize = 16;
const ENCODED: &str = "<encoded>";

#[derive(Default)]
pub(super) struct StandIns {
    /// Each value with its stand-in, in the order that they were found.
    pub all: Vec<(String, String)>,
    /// In step with the searcher's patterns: a place in `all`, and the sort.
    spellings: Vec<(usize, Sort)>,
    searcher: Option<AhoCorasick>,
    hidden: Vec<String>,
    is_by_form: bool,
}

impl StandIns {
    /// `None` when there are too many values to search for.
    pub fn new(payload: &mut Value, is_by_form: bool, hidden: &[String]) -> Option<Self> {
        let hidden: Vec<String> = hidden
            .iter()
            .map(|value| show::visible(value.trim()))
            .filter(|value| !value.is_empty())
            .collect();
        let mut found: Vec<(String, Sort)> =
            hidden.iter().map(|value| (value.clone(), Sort::Hidden)).collect();
        if is_by_form {
            each_text(payload, "", &mut |name, text| {
                let text = text.replace(MARK, "");
                found.extend(personal::find(&format!("{name} = {text}")));
            });
        }
        let mut stand_ins = Self { is_by_form, hidden, ..Self::default() };
        let (mut seen, mut counts, mut patterns) = (HashSet::new(), HashMap::new(), Vec::new());
        for (value, sort) in found.into_iter().filter(|(value, _)| seen.insert(value.to_ascii_lowercase())) {
            for spelling in spellings(&value, sort) {
                patterns.push(spelling);
                stand_ins.spellings.push((stand_ins.all.len(), sort));
            }
            let number = counts.entry(sort).and_modify(|number| *number += 1).or_insert(1);
            stand_ins.all.push((value, format!("<{}-{number}>", sort.word())));
        }
        stand_ins.searcher = Some(AhoCorasick::builder().ascii_case_insensitive(true).build(patterns).ok()?);
        Some(stand_ins)
    }

    pub fn apply(&self, payload: &mut Value) {
        each_text(payload, "", &mut |_, text| *text = self.replaced(text));
    }

    pub fn touches(&self, marked: &str) -> bool {
        !self.spans(&marked.replace(MARK, "")).is_empty()
    }

    /// Whether a part of `text` is cut off, so that it may hide what would be replaced.
    pub fn may_miss(&self, text: &str) -> bool {
        (self.is_by_form || !self.hidden.is_empty()) && text.contains(CUT)
    }

    /// A stand-in is marked if any part of its value was.
    fn replaced(&self, marked: &str) -> String {
        let plain = marked.replace(MARK, "");
        let mut spans = self.spans(&plain).into_iter().peekable();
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

    /// In order and apart. Of two that overlap, the first takes in the second.
    fn spans(&self, text: &str) -> Vec<(Range<usize>, &str)> {
        let mut spans = self.values(text);
        spans.extend(self.stumps(text).into_iter().map(|span| (span, "")));
        spans.extend(self.encoded(text).into_iter().map(|span| (span, ENCODED)));
        spans.arrange_by_key(|(span, _)| (span.start, usize::MAX - span.end));
        spans.dedup_by(|(next, _), (kept, _)| {
            let overlaps = next.start < kept.end;
            kept.end = if overlaps { kept.end.max(next.end) } else { kept.end };
            overlaps
        });
        spans
    }

    fn values(&self, text: &str) -> Vec<(Range<usize>, &str)> {
        let hits = self.searcher.iter().flat_map(|searcher| searcher.find_overlapping_iter(text));
        let found = hits.filter_map(|hit| {
            let (at, sort) = self.spellings[hit.pattern()];
            let is_digit = |c: char| c.is_ascii_digit();
            let is_part = text[..hit.start()].ends_with(is_digit) || text[hit.end()..].starts_with(is_digit);
            (sort != Sort::Ip || !is_part).then_some((hit.range(), &*self.all[at].1))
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
            let left = end - before.bytes().rev().take(LONGEST_STUMP).take_while(is_word).count()..end;
            let right = start..start + after.bytes().take(LONGEST_STUMP).take_while(is_word).count();
            stumps.extend([left, right].into_iter().filter(|word| is_telling(&text[word.clone()])));
            for value in &self.hidden {
                let parts = || value.char_indices().map(|(split, _)| value.split_at(split));
                let head =
                    parts().map(|(head, _)| head).filter(|head| before.ends_with(head)).map(str::len).max();
                let tail =
                    parts().map(|(_, tail)| tail).filter(|tail| after.starts_with(tail)).map(str::len).max();
                stumps
                    .extend(head.filter(|length| *length >= SHORTEST_STUMP).map(|length| end - length..end));
                stumps.extend(
                    tail.filter(|length| *length >= SHORTEST_STUMP).map(|length| start..start + length),
                );
            }
        }
        stumps
    }

    /// The runs of base64 that hold something to replace.
    fn encoded(&self, text: &str) -> Vec<Range<usize>> {
        let is_digit = |byte: &u8| byte.is_ascii_alphanumeric() || b"+/".contains(byte);
        let (mut runs, mut start) = (Vec::new(), 0);
        for length in text.as_bytes().split(|byte| !is_digit(byte)).map(<[u8]>::len) {
            let decoded = (length >= SHORTEST_BASE64).then(|| {
                let padded =
                    format!("{}{}", &text[start..start + length], "=".repeat(length.wrapping_neg() % 4));
                embedded::base64_text(&padded).or_else(|| embedded::base64_text(&padded[..length / 4 * 4]))
            });
            let is_telling = |decoded: String| {
                !self.values(&decoded).is_empty() || (self.is_by_form && !personal::find(&decoded).is_empty())
            };
            runs.extend(decoded.flatten().is_some_and(is_telling).then_some(start..start + length));
            start += length + 1;
        }
        runs
    }
}

fn spellings(value: &str, sort: Sort) -> Vec<String> {
    let quoted = show::quoted(value);
    let other = match sort {
        Sort::Ip => value.replace('.', "-"),
        Sort::Email => value.replace('@', "%40"),
        _ => quoted[1..quoted.len() - 1].to_owned(),
    };
    vec![value.to_owned(), other]
}

/// Visits each string that may hold the user's text, with the path or name that it is the value of.
fn each_text(value: &mut Value, name: &str, visit: &mut dyn FnMut(&str, &mut String)) {
    let own =
        value.get("path").or(value.get(0)).and_then(Value::as_str).map(|own| show::head(own, 200).to_owned());
    let name = own.as_deref().unwrap_or(name);
    match value {
        Value::String(text) => visit(name, text),
        Value::Array(elements) => {
            // A diff line starts with its sign.
            let is_line = elements.get(1).is_some_and(Value::is_number)
                && elements[0].as_str().is_some_and(|sign| sign.len() == 1);
            elements
                .iter_mut()
                .skip(usize::from(is_line))
                .for_each(|element| each_text(element, name, visit));
        }
        Value::Object(members) => {
            let texts = members.iter_mut().filter(|(key, _)| !CODE_KEYS.contains(&key.as_str()));
            texts.for_each(|(_, member)| each_text(member, name, visit));
        }
        _ => {}
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use serde_json::json;

    fn replaced(texts: &[&str], hidden: &[&str]) -> Vec<String> {
        let (mut payload, hidden) =
            (json!(texts), hidden.iter().map(|value| value.to_string()).collect::<Vec<_>>());
        StandIns::new(&mut payload, true, &hidden).unwrap().apply(&mut payload);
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
        assert_eq!(replaced(&texts, &[]), ["\"<encoded>==\"", texts[1]]);
    }

    #[test]
    fn a_hidden_value_goes_in_any_case_and_in_quotes() {
        assert_eq!(
            replaced(&["ACME-db", r#""a \"b\"""#], &["acme", r#"a "b""#]),
            ["<hidden-1>-db", "\"<hidden-2>\""]
        );
    }
}
