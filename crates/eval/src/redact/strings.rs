//! Secrets inside a longer string. Only the secret is cut out, so the rest can still be compared.

use std::ops::Range;
use std::sync::Arc;

use whyplan_base::StableSort;
use whyplan_model::value::show::{HOLE_CLOSE, HOLE_OPEN};
use whyplan_model::value::{Kind, Value, embedded};

use super::names::{self, Naming};
use super::occurrences::occurrences;
use super::{Place, Redactor, forms, locked, members};

/// How many layers of base64 and documents are opened. Whatever lies deeper is withheld.
pub(super) const MAX_LAYERS: usize = 6;
const MIN_BASE64_LENGTH: usize = 8;
/// Base64 is wrapped at 64 or 76 columns.
const WRAPPED_LINE: usize = 60;

/// The parts of a text that go. They are apart, and each kind is in order.
pub(super) struct Cuts {
    pub secrets: Vec<Range<usize>>,
    pub random: Vec<Range<usize>>,
}

impl Redactor {
    pub(super) fn withhold_in_string(&self, text: &Arc<str>, place: Place) -> Kind {
        let cuts = self.cuts(text, place);
        if cuts.secrets.is_empty() && cuts.random.is_empty() {
            Kind::String(text.clone())
        } else if let Some(placeholder) = self.in_base64(text, &cuts, place) {
            Kind::String(placeholder.into())
        } else if cuts.secrets.first().is_some_and(|secret| secret.len() == text.len()) {
            Kind::Secret(self.number(&Value::string(text)))
        } else {
            Kind::String(self.with_holes(text, &cuts).into())
        }
    }

    fn cuts(&self, text: &str, place: Place) -> Cuts {
        let secrets = self.spans(text, 0);
        let random =
            if place.hides_random { self.random_spans(text, place.name, &secrets) } else { Vec::new() };
        Cuts { secrets, random }
    }

    /// A script in base64, such as user data, keeps the rest of its lines.
    fn in_base64(&self, text: &str, outer: &Cuts, place: Place) -> Option<String> {
        let script = embedded::base64_text(text).filter(|script| script.trim_end().contains('\n'))?;
        let inner = self.cuts(&script, place);
        let is_accounted_for = match &inner.secrets[..] {
            [] => outer.secrets.is_empty() && !inner.random.is_empty(),
            [first, ..] => first.len() < script.trim().len(),
        };
        let redacted = is_accounted_for.then(|| self.with_holes(&script, &inner))?;
        Some(locked(&self.placeholders).of_base64(text, &redacted))
    }

    pub(super) fn with_holes(&self, text: &str, cuts: &Cuts) -> String {
        let secret = |part: &str| format!("{HOLE_OPEN}{}{HOLE_CLOSE}", self.number(&Value::string(part)));
        let secrets = cuts.secrets.iter().map(|span| (span, secret(&text[span.clone()])));
        let random =
            cuts.random.iter().map(|span| (span, locked(&self.placeholders).of_token(&text[span.clone()])));
        let mut holes: Vec<_> = secrets.chain(random).collect();
        holes.stable_sort_by_key(|(span, _)| span.start);
        let (mut out, mut done) = (String::new(), 0);
        for (span, hole) in holes {
            out.extend([&text[done..span.start], &hole]);
            done = span.end;
        }
        out + &text[done..]
    }

    /// The parts of `text` to withhold, in order and apart.
    pub(super) fn spans(&self, text: &str, layer: usize) -> Vec<Range<usize>> {
        let whole = || Vec::from_iter(Some(0..text.len()));
        if layer > MAX_LAYERS {
            return whole();
        }
        let mut spans = self.dictionary.spans(text);
        spans.extend(forms::spans(text, self.search));
        for run in base64_runs(text) {
            let is_touched = || spans.iter().any(|span| span.start < run.end && run.start < span.end);
            if self.hides_secret(&text[run.clone()], layer, is_touched) {
                spans.push(run);
            }
        }
        // Escapes, folded lines and name-value pairs hide a secret from a search of the flat text.
        let may_hide_more =
            || text.contains(['\\', '\n']) || text.contains("\"-") || names::find_all(text).next().is_some();
        let may_be_document = text.contains('\n') || text.trim_start().starts_with(['{', '[']);
        if let Some((_, document)) =
            (may_be_document && may_hide_more()).then(|| embedded::document(text)).flatten()
        {
            let mut secrets = Vec::new();
            self.secrets_in(&document, Naming::Plain, layer, &mut secrets);
            secrets.stable_sort();
            spans = merged(spans);
            // A common word that the flat search has found each time is not searched for in other places.
            let is_open = |same: &&[String]| {
                let found = || spans.iter().filter(|span| text[(*span).clone()] == same[0]).count();
                !self.dictionary.common.has(&same[0]) || found() < same.len()
            };
            let secrets: Vec<String> =
                secrets.chunk_by(String::eq).filter(is_open).map(|same| same[0].clone()).collect();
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

    fn secrets_in(&self, value: &Value, naming: Naming, layer: usize, found: &mut Vec<String>) {
        match value.scalar_text() {
            Some(text) if self.is_named_secret(value, naming) => found.push(text.to_owned()),
            Some(text) => {
                found.extend(self.spans(text, layer + 1).into_iter().map(|span| text[span].to_owned()))
            }
            None => {}
        }
        for (element, naming) in members::elements(value, naming, self.search) {
            self.secrets_in(element, naming, layer, found);
        }
        for (key, member) in value.members() {
            found.extend(self.dictionary.spans(key).into_iter().map(|span| key[span].to_owned()));
            self.secrets_in(member, members::naming(value, key, member, naming), layer, found);
        }
    }
}

/// Stretches of the base64 alphabet, joined across the line breaks of wrapped text.
pub(super) fn base64_runs(text: &str) -> Vec<Range<usize>> {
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
        if end - start >= MIN_BASE64_LENGTH && bytes[start..end].iter().any(u8::is_ascii_uppercase) {
            runs.push(start..end + count(end, |byte| *byte == b'=').min(2));
        }
        start = end + 1;
    }
    runs
}

pub(super) fn merged(mut spans: Vec<Range<usize>>) -> Vec<Range<usize>> {
    spans.stable_sort_by_key(|span| span.start);
    spans.dedup_by(|next, kept| {
        let touches = next.start <= kept.end;
        if touches {
            kept.end = kept.end.max(next.end);
        }
        touches
    });
    spans
}
