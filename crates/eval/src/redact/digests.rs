//! The hashes of known secrets. A short secret can be guessed from one, so it is a secret under any name.

use std::collections::HashSet;
use std::ops::Range;
use std::sync::OnceLock;

use md5::{Digest, Md5};
use sha1::Sha1;
use sha2::{Sha256, Sha512};

use super::placeholders::digest_in_hex;

const MIN_LENGTH: usize = 24;

#[derive(Default)]
pub(super) struct Digests {
    secrets: HashSet<String>,
    /// In hex. Most plans never need them.
    all: OnceLock<HashSet<String>>,
}

impl Digests {
    pub fn add(&mut self, secret: &str) {
        self.secrets.insert(secret.to_owned());
    }

    /// Where `text` has one in hex or in base64. The ranges may overlap.
    pub fn spans(&self, text: &str) -> Vec<Range<usize>> {
        if self.secrets.is_empty() || text.len() < MIN_LENGTH {
            return Vec::new();
        }
        let in_hex = text.split(|c: char| !c.is_ascii_hexdigit());
        let in_base64 = text.split(|c: char| !c.is_ascii_alphanumeric() && !matches!(c, '+' | '/' | '='));
        let is_known = |part: &&str| {
            part.len() >= MIN_LENGTH && digest_in_hex(part).is_some_and(|digest| self.all().contains(&digest))
        };
        in_hex.chain(in_base64).filter(is_known).map(|part| super::span_of(part, text)).collect()
    }

    fn all(&self) -> &HashSet<String> {
        let of = |secret: &String| {
            [
                format!("{:x}", Md5::digest(secret)),
                format!("{:x}", Sha1::digest(secret)),
                format!("{:x}", Sha256::digest(secret)),
                format!("{:x}", Sha512::digest(secret)),
            ]
        };
        self.all.get_or_init(|| self.secrets.iter().flat_map(of).collect())
    }
}
