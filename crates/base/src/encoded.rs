//! What a text spells in base64.

use base64::Engine;
use base64::engine::general_purpose::{STANDARD_NO_PAD, URL_SAFE_NO_PAD};

/// The bytes that `text` spells in base64, with either alphabet. Line breaks are skipped.
pub fn base64_bytes(text: &str) -> Option<Vec<u8>> {
    let joined: String = text.lines().map(str::trim).collect();
    let unpadded = joined.trim_end_matches('=');
    STANDARD_NO_PAD.decode(unpadded).or_else(|_| URL_SAFE_NO_PAD.decode(unpadded)).ok()
}

/// The readable text that `text` spells in base64.
pub fn base64_text(text: &str) -> Option<String> {
    let decoded = String::from_utf8(base64_bytes(text)?).ok()?;
    let readable = decoded.chars().all(|c| !c.is_control() || c.is_ascii_whitespace());
    (readable && !decoded.is_empty()).then_some(decoded)
}
