//! Text in the one spelling in which values are searched for, with the way back to the text as it is written.
//!
//! ```text
//! ANN%40Straße.de  ─►  ann@strasse.de
//! ```

use std::ops::Range;

use unicode_normalization::UnicodeNormalization;

pub(super) struct Folded {
    pub text: String,
    /// For each byte of `text`, the character or the escape that it comes from.
    origins: Vec<Range<usize>>,
}

impl Folded {
    pub fn new(written: &str) -> Self {
        let (mut text, mut origins) = (String::new(), Vec::new());
        for (origin, c) in unescaped_chars(written) {
            if c.is_ascii() {
                text.push(c.to_ascii_lowercase());
            } else {
                // Going through upper case folds ß and the two sigmas. The Turkish İ leaves a dot over its i.
                let folded = c.to_uppercase().flat_map(char::to_lowercase).nfd();
                text.extend(folded.filter(|c| *c != '\u{307}'));
            }
            origins.resize(text.len(), origin);
        }
        Self { text, origins }
    }

    /// Where a stretch of [`Self::text`] is written. It must not be empty.
    pub fn origin(&self, stretch: Range<usize>) -> Range<usize> {
        self.origins[stretch.start].start..self.origins[stretch.end - 1].end
    }
}

/// `written` with the `%xx` of URLs read.
pub(super) fn unescaped(written: &str) -> String {
    if written.contains('%') {
        unescaped_chars(written).map(|(_, c)| c).collect()
    } else {
        written.to_owned()
    }
}

fn unescaped_chars(written: &str) -> impl Iterator<Item = (Range<usize>, char)> {
    let mut at = 0;
    std::iter::from_fn(move || {
        let rest = &written[at..];
        let first = rest.chars().next()?;
        let (length, c) = escaped_char(rest).unwrap_or((first.len_utf8(), first));
        at += length;
        Some((at - length..at, c))
    })
}

/// The character that `text` starts with as escapes, and their length.
fn escaped_char(text: &str) -> Option<(usize, char)> {
    let (mut bytes, mut length) = (Vec::new(), 0);
    while bytes.len() < char::MAX.len_utf8() {
        let (taken, byte) = escaped_byte(&text[length..])?;
        bytes.push(byte);
        length += taken;
        if let Ok(decoded) = std::str::from_utf8(&bytes) {
            return Some((length, decoded.chars().next()?));
        }
    }
    None
}

/// A URL inside a URL has its escapes escaped again, as in `%253A`.
fn escaped_byte(text: &str) -> Option<(usize, u8)> {
    let byte_at = |at: usize| {
        let digits =
            text.get(at..at + 2).filter(|digits| digits.bytes().all(|byte| byte.is_ascii_hexdigit()))?;
        u8::from_str_radix(digits, 16).ok()
    };
    text.strip_prefix('%')?;
    let mut at = 1;
    while byte_at(at)? == b'%' && byte_at(at + 2).is_some() {
        at += 2;
    }
    Some((at + 2, byte_at(at)?))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn case_and_escapes_are_folded() {
        assert_eq!(Folded::new("ANN%40Straße.de%253A%C3%9C 100%").text, "ann@strasse.de:u\u{308} 100%");
        assert_eq!(Folded::new("ΟΔΟΣ İzmir").text, Folded::new("οδος izmir").text);
    }

    #[test]
    fn a_match_leads_back_to_what_is_written() {
        assert_eq!(Folded::new("a%3Aß!").origin(1..4), 1..6);
    }
}
