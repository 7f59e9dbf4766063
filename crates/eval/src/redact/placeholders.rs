//! What stands in a hole for a text that only looks random. It is made up, but rules can compare it:
//!
//! - two placeholders are equal, or equal but for case, exactly when their texts are;
//! - that of a UUID is a UUID, which has a version only if that one has;
//! - that of text in base64 is the base64 of that text, with its own holes;
//! - [`is_same_digest`] tells one digest in hex and in base64.

use std::collections::HashMap;

use base64::Engine;
use base64::engine::general_purpose::STANDARD_NO_PAD;
use whyplan_model::value::embedded;
use whyplan_model::value::show::{HOLE_CLOSE, HOLE_OPEN};

use super::{ids, random};

/// The case of these letters tells texts apart that differ only in case.
const LETTERS: usize = 12;

#[derive(Default)]
pub(super) struct Placeholders {
    /// Each class of alike texts has a number, and each text in it another.
    classes: HashMap<String, (usize, HashMap<String, usize>)>,
}

impl Placeholders {
    pub fn of_token(&mut self, token: &str) -> String {
        let (class, spelling) = self.numbers(token.to_ascii_lowercase(), token);
        let letters: String =
            (0..LETTERS).map(|bit| if spelling >> bit & 1 == 1 { 'F' } else { 'f' }).collect();
        let lead = match digest_in_hex(token) {
            Some(digest) => format!("d{}-", self.numbers(digest.clone(), &digest).0),
            None if random::is_uuid(token) => {
                let has_version = random::has_uuid_version(&token.to_ascii_lowercase());
                format!("{class:08}-0000-{}000-8000-", if has_version { 4 } else { 0 })
            }
            None => String::new(),
        };
        let tail = if random::is_uuid(token) && spelling >> LETTERS == 0 {
            String::new()
        } else {
            format!("-{class}-{}", spelling >> LETTERS)
        };
        format!("{HOLE_OPEN}{lead}{letters}{tail}{HOLE_CLOSE}")
    }

    /// `redacted` is what `encoded` spells, with its holes. Padding tells apart the ways to encode one text.
    pub fn of_base64(&mut self, encoded: &str, redacted: &str) -> String {
        let (_, spelling) = self.numbers(redacted.to_owned(), encoded);
        format!("{HOLE_OPEN}{}{}{HOLE_CLOSE}", STANDARD_NO_PAD.encode(redacted), "=".repeat(spelling))
    }

    fn numbers(&mut self, class: String, spelling: &str) -> (usize, usize) {
        let next = self.classes.len();
        let (class, spellings) = self.classes.entry(class).or_insert_with(|| (next, HashMap::new()));
        let next = spellings.len();
        (*class, *spellings.entry(spelling.to_owned()).or_insert(next))
    }
}

/// In lower case. Only base64 with its padding counts, since any token of the right length would decode.
pub(super) fn digest_in_hex(token: &str) -> Option<String> {
    if ids::is_hex_digest(token) {
        return Some(token.to_ascii_lowercase());
    }
    let is_digest = matches!(token.len(), 24 | 28 | 44 | 88) && token.ends_with('=');
    let bytes = is_digest.then(|| embedded::base64_bytes(token))??;
    Some(bytes.iter().map(|byte| format!("{byte:02x}")).collect::<String>())
        .filter(|hex| ids::is_hex_digest(hex))
}

/// Whether two redacted texts are one digest, such as an MD5 in hex and in base64.
pub fn is_same_digest(a: &str, b: &str) -> bool {
    let digest = |text: &str| match text.strip_prefix(HOLE_OPEN) {
        Some(hole) => {
            let inside = hole.strip_suffix(HOLE_CLOSE).filter(|inside| !inside.contains(HOLE_CLOSE))?;
            Some(inside.strip_prefix('d')?.split_once('-')?.0.to_owned())
        }
        None => digest_in_hex(text),
    };
    digest(a).is_some_and(|digest_of_a| Some(digest_of_a) == digest(b))
}
