//! Hides what only looks random. Nothing says that it is a secret, so it stays comparable, and what is computed from
//! it is not withheld.
//!
//! ```text
//! url = "https://example.com/hook/q7ZkT0vXw3RbN8uLp2HcY"  ─►  "https://example.com/hook/(hidden)"
//! id  = "q7ZkT0vXw3RbN8uLp2HcY"                               stays
//! ```

use std::collections::HashSet;
use std::ops::Range;

use whyplan_model::conventions::CONVENTIONS;
use whyplan_model::plan::Instance;
use whyplan_model::value::{Lazy, Value, embedded};

use super::ids::{self, KnownIds};
use super::strings::{MAX_LAYERS, base64_runs};
use super::{Redactor, members, random};

impl Redactor {
    /// The parts of `text`, which goes by `name`, that look random and are no id. They are in order, and apart from
    /// each other and from `secrets`.
    pub(super) fn random_spans(&self, text: &str, name: &str, secrets: &[Range<usize>]) -> Vec<Range<usize>> {
        self.random_spans_at(text, name, secrets, 0)
    }

    fn random_spans_at(
        &self,
        text: &str,
        name: &str,
        secrets: &[Range<usize>],
        layer: usize,
    ) -> Vec<Range<usize>> {
        let starts = [0].into_iter().chain(secrets.iter().map(|secret| secret.end));
        let ends = secrets.iter().map(|secret| secret.start).chain([text.len()]);
        let mut spans = Vec::new();
        for (start, end) in starts.zip(ends) {
            let tokens = self.tokens(&text[start..end], layer);
            spans.extend(tokens.into_iter().map(|token| start + token.start..start + token.end));
        }
        // A script or a document has names of its own.
        let name = if text.contains(['\n', '"']) { "" } else { name };
        spans.retain(|span| !ids::is_named(name, &text[span.clone()]) && !ids::is_in_context(text, span));
        if spans.is_empty() {
            return spans;
        }
        let (public, mut named) = (ids::public_blocks(text), HashSet::new());
        if let Some((_, document)) = embedded::document(text) {
            named_ids(&document, "", &mut named);
        }
        let is_public = |span: &Range<usize>| {
            public
                .get(public.partition_point(|block| block.end <= span.start))
                .is_some_and(|block| block.start < span.end)
        };
        spans.retain(|span| {
            !is_public(span) && !named.contains(&text[span.clone()]) && !self.known_ids().has(text, span)
        });
        spans
    }

    /// Base64 counts as one token over all its lines. If it spells text, it counts only for what that text holds.
    fn tokens(&self, text: &str, layer: usize) -> Vec<Range<usize>> {
        let tokens = random::tokens(text);
        if tokens.is_empty() {
            return tokens;
        }
        let (mut tokens, mut found) = (tokens.into_iter().peekable(), Vec::<Range<usize>>::new());
        for run in base64_runs(text) {
            let decoded = embedded::base64_text(&text[run.clone()]);
            if decoded.is_none() && !text[run.clone()].contains('\n') {
                continue;
            }
            found.extend(std::iter::from_fn(|| tokens.next_if(|token| token.start < run.start)));
            let inside = std::iter::from_fn(|| tokens.next_if(|token| token.end <= run.end)).count();
            let is_hidden = |decoded: String| {
                layer >= MAX_LAYERS
                    || is_login(&decoded)
                    || !self.random_spans_at(&decoded, "", &[], layer + 1).is_empty()
            };
            if inside > 0 && decoded.is_none_or(is_hidden) {
                found.push(run);
            }
        }
        found.extend(tokens);
        super::strings::merged(found)
    }

    fn known_ids(&self) -> &KnownIds {
        self.known_ids.get_or_init(|| {
            let mut known = KnownIds::default();
            for plan in &self.plans {
                for instance in &plan.instances {
                    let mut texts: Vec<_> = instance.sides().map(Lazy::text).collect();
                    texts.dedup();
                    let is_trusted =
                        |name: &str, value: &str| !self.is_made_from_secret(instance, name, value);
                    texts.iter().for_each(|json| known.add_from(json, is_trusted));
                }
            }
            known
        })
    }

    /// Whether an attribute that is named as an id may be a secret or its hash. The `id` of a `random_string` is its
    /// result, and that of a file is the hash of its content.
    pub(super) fn is_made_from_secret(&self, instance: &Instance, name: &str, value: &str) -> bool {
        matches!(name, "id" | "etag")
            && (CONVENTIONS.types_with_secret_ids.has_start_of(instance.address.resource_type())
                || (ids::is_hex_digest(value) && self.may_hold_secret.contains(instance.address.as_str())))
    }
}

/// `user:password`, as HTTP's basic authentication encodes it.
fn is_login(decoded: &str) -> bool {
    decoded.contains(':') && !decoded.trim_end().contains([' ', '\n', '"']) && !decoded.contains("://")
}

/// Adds the tokens that go by the name of an id.
fn named_ids(value: &Value, name: &str, found: &mut HashSet<String>) {
    if let Some(text) = value.as_str().filter(|text| !text.contains(['\n', '"'])) {
        let tokens = random::tokens(text).into_iter().map(|span| &text[span]);
        found.extend(tokens.filter(|token| ids::is_named(name, token)).map(str::to_owned));
    }
    value.elements().iter().for_each(|element| named_ids(element, name, found));
    value.members().iter().for_each(|(key, member)| named_ids(member, members::name_of(value, key), found));
}
