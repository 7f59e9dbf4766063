//! Secrets inside a longer string. Only the secret is cut out, so the rest can still be compared.

use std::ops::Range;
use std::sync::Arc;

use super::occurrences::occurrences;
use super::{Redactor, forms, names};
use crate::arrange::Arrange;
use crate::value::show::{HOLE_CLOSE, HOLE_OPEN};
use crate::value::{Kind, Value, embedded};

/// How many layers of base64 and documents are opened. Whatever lies deeper is withheld.
const MOST_LAYERS: usize = 6;
const SHORTEST_BASE64: usize = 8;
/// Base64 is wrapped at 64 or 76 columns.
const WRAPPED_LINE: usize = 60;

impl Redactor {
    pub(super) fn withhold_in_string(&self, text: &Arc<str>) -> Kind {
        match &self.spans(text, 0)[..] {
            [] => Kind::String(text.clone()),
            [whole] if whole.len() == text.len() => Kind::Secret(self.number(&Value::string(text))),
            spans => Kind::String(self.with_holes(text, spans).into()),
        }
    }

    /// A map key or an instance key, with any known secret cut out.
    pub(super) fn key(&self, text: &str) -> String {
        self.with_holes(text, &merged(self.dictionary.spans(text)))
    }

    fn with_holes(&self, text: &str, spans: &[Range<usize>]) -> String {
        let (mut out, mut done) = (String::new(), 0);
        for span in spans {
            let number = self.number(&Value::string(&text[span.clone()]));
            out += &format!("{}{HOLE_OPEN}{number}{HOLE_CLOSE}", &text[done..span.start]);
            done = span.end;
        }
        out + &text[done..]
    }

    /// The parts of `text` to withhold, in order and apart.
    fn spans(&self, text: &str, layer: usize) -> Vec<Range<usize>> {
        let whole = || Vec::from_iter(Some(0..text.len()));
        if layer > MOST_LAYERS {
            return whole();
        }
        let mut spans = self.dictionary.spans(text);
        spans.extend(forms::spans(text));
        for run in base64_runs(text) {
            let is_touched = || spans.iter().any(|span| span.start < run.end && run.start < span.end);
            if self.hides_secret(&text[run.clone()], layer, is_touched) {
                spans.push(run);
            }
        }
        // Escapes, folded lines and name-value pairs hide a secret from a search of the flat text.
        let may_hide_more = || text.contains(['\\', '\n']) || forms::secret_names(text).next().is_some();
        if let Some((_, document)) = may_hide_more().then(|| embedded::document(text)).flatten() {
            let mut secrets = Vec::new();
            self.secrets_in(&document, false, layer, &mut secrets);
            secrets.arrange();
            secrets.dedup();
            match occurrences(text, &secrets) {
                Some(found) => spans.extend(found),
                None => return whole(),
            }
        }
        merged(spans)
    }

    /// Compressed data cannot be searched, and nobody can read it, so it is withheld.
    fn hides_secret(&self, run: &str, layer: usize, is_touched: impl Fn() -> bool) -> bool {
        const GZIP: &str = "H4sI";
        run.starts_with(GZIP)
            || embedded::base64_text(run)
                .is_some_and(|decoded| !self.spans(&decoded, layer + 1).is_empty() || is_touched())
    }

    fn secrets_in(&self, value: &Value, has_secret_name: bool, layer: usize, found: &mut Vec<String>) {
        match value.scalar_text() {
            Some(text) if has_secret_name && names::could_be_secret(value) => found.push(text.to_owned()),
            Some(text) => {
                found.extend(self.spans(text, layer + 1).into_iter().map(|span| text[span].to_owned()))
            }
            None => {}
        }
        for element in value.elements() {
            self.secrets_in(element, has_secret_name && !element.is_collection(), layer, found);
        }
        for (key, member) in value.members() {
            found.extend(self.dictionary.spans(key).into_iter().map(|span| key[span].to_owned()));
            let is_named =
                (has_secret_name && !member.is_collection()) || names::is_secret_member(value, key);
            self.secrets_in(member, is_named, layer, found);
        }
    }
}

/// Stretches of the base64 alphabet, joined across the line breaks of wrapped text.
fn base64_runs(text: &str) -> Vec<Range<usize>> {
    let bytes = text.as_bytes();
    let count =
        |from: usize, test: fn(&u8) -> bool| bytes[from..].iter().take_while(|byte| test(byte)).count();
    let is_digit: fn(&u8) -> bool = |byte| byte.is_ascii_alphanumeric() || matches!(byte, b'+' | b'/');
    let (mut runs, mut start) = (Vec::new(), 0);
    while start < bytes.len() {
        let mut line = count(start, is_digit);
        let mut end = start + line;
        while line >= WRAPPED_LINE && matches!(bytes.get(end), Some(b'\n' | b'\r')) {
            let next = end + count(end, u8::is_ascii_whitespace);
            line = count(next, is_digit);
            if line > 0 && matches!(bytes.get(next + line), None | Some(b'\n' | b'\r' | b'=')) {
                end = next + line;
            } else {
                break;
            }
        }
        if end - start >= SHORTEST_BASE64 && bytes[start..end].iter().any(u8::is_ascii_uppercase) {
            runs.push(start..end + count(end, |byte| *byte == b'=').min(2));
        }
        start = end + 1;
    }
    runs
}

fn merged(mut spans: Vec<Range<usize>>) -> Vec<Range<usize>> {
    spans.arrange_by_key(|span| span.start);
    spans.dedup_by(|next, kept| {
        let touches = next.start <= kept.end;
        if touches {
            kept.end = kept.end.max(next.end);
        }
        touches
    });
    spans
}
