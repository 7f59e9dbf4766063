//! Secrets in the keys of maps and of instances.
//!
//! ```text
//! terraform_data.notify["https://hooks.slack.com/services/(sensitive)"]
//! ```

use std::collections::HashMap;
use std::sync::Arc;

use whyplan_model::plan::segments;
use whyplan_model::value::show;

use super::strings::{Cuts, merged};
use super::{Redactor, random};

impl Redactor {
    /// An address, or a reference, fit to show. Keys that would be shown alike are numbered, in the plan's order.
    pub fn address(&self, address: &str) -> String {
        if !address.contains('"') {
            return show::visible(address);
        }
        let parts = segments(address).into_iter().map(|segment| match self.instance_key(segment.keys) {
            None => show::visible(&[segment.name, segment.keys].concat()),
            Some(shown) => match shown.strip_suffix("\"]").zip(self.key_numbers().get(segment.keys)) {
                Some((start, number)) => format!("{}{start} #{number}\"]", show::visible(segment.name)),
                None => show::visible(segment.name) + &shown,
            },
        });
        parts.collect::<Vec<_>>().join(".")
    }

    /// `keys`, with its brackets and quotes, as it is shown. `None` when that is as it is.
    ///
    /// A key that is one short lower-case word stays: Terraform prints it in every log, and it is far
    /// more often an environment's name that some secret happens to equal.
    fn instance_key(&self, keys: &str) -> Option<String> {
        const MAX_WORD_LENGTH: usize = 12;
        let key = keys.trim_start_matches(['[', '"']).trim_end_matches([']', '"']);
        if key.len() <= MAX_WORD_LENGTH && key.bytes().all(|byte| byte.is_ascii_lowercase()) {
            return None;
        }
        let span = super::span_of(key, keys);
        Some(show::visible(&[&keys[..span.start], &self.cut_key(key, true)?, &keys[span.end..]].concat()))
    }

    fn key_numbers(&self) -> &HashMap<String, usize> {
        self.key_numbers.get_or_init(|| {
            let instances = self.plans.iter().flat_map(|plan| &plan.instances);
            let addresses =
                instances.flat_map(|instance| instance.previous_address.iter().chain([&instance.address]));
            let mut alike = HashMap::<String, HashMap<&str, usize>>::new();
            for segment in addresses.flat_map(|address| segments(address.as_str())) {
                if let Some(shown) = self.instance_key(segment.keys) {
                    let numbers = alike.entry(shown).or_default();
                    let next = numbers.len() + 1;
                    numbers.entry(segment.keys).or_insert(next);
                }
            }
            let numbered = alike.into_values().filter(|numbers| numbers.len() > 1).flatten();
            numbered.map(|(keys, number)| (keys.to_owned(), number)).collect()
        })
    }

    pub(super) fn key(&self, key: &Arc<str>, hides_random: bool) -> Arc<str> {
        self.cut_key(key, hides_random).map_or_else(|| Arc::clone(key), Arc::from)
    }

    /// Keys are compared only for equality, so a random part is cut as a secret is. A UUID in a key is an id.
    fn cut_key(&self, key: &str, hides_random: bool) -> Option<String> {
        let is_word =
            |word: &[u8]| word.len() < random::MIN_LENGTH && word.iter().all(u8::is_ascii_lowercase);
        let is_attribute_name = key.as_bytes().split(|byte| *byte == b'_').all(is_word);
        let mut secrets =
            if is_attribute_name { merged(self.dictionary.spans(key)) } else { self.spans(key, 0) };
        if hides_random && !is_attribute_name {
            let random = self.random_spans(key, "", &secrets);
            secrets.extend(random.into_iter().filter(|span| !random::is_uuid(&key[span.clone()])));
        }
        (!secrets.is_empty())
            .then(|| self.with_holes(key, &Cuts { secrets: merged(secrets), random: Vec::new() }))
    }
}
