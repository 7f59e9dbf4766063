//! Walks JSON text, and checks all that it passes.
//!
//! It accepts what serde_json accepts, down to [`MAX_DEPTH`]. It exists because most of a large plan is only
//! passed over, which it does several times as fast in WebAssembly, and because numbers must keep their text.

use wide::u8x16;

use crate::value::MAX_DEPTH;

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Fault {
    #[error("not JSON")]
    Syntax,
    #[error("nested too deep")]
    TooDeep,
    #[error("not of the type that belongs there")]
    Type,
}

pub(super) struct Cursor<'a> {
    pub text: &'a str,
    pub at: usize,
    depth: usize,
}

impl<'a> Cursor<'a> {
    pub fn new(text: &'a str) -> Self {
        Self { text, at: 0, depth: 0 }
    }

    /// The next byte that is no space, or 0 at the end.
    #[inline(always)]
    pub fn peek(&mut self) -> u8 {
        loop {
            match self.text.as_bytes().get(self.at) {
                Some(&byte) if byte > b' ' => return byte,
                Some(b' ' | b'\n' | b'\r' | b'\t') => self.at += 1,
                _ => return 0,
            }
        }
    }

    pub fn is_at_end(&mut self) -> bool {
        self.peek() == 0 && self.at == self.text.len()
    }

    #[inline(always)]
    pub fn expect(&mut self, byte: u8) -> Result<(), Fault> {
        if self.peek() != byte {
            return Err(Fault::Syntax);
        }
        self.at += 1;
        Ok(())
    }

    /// Passes the bracket that [`Self::peek`] gave, and tells whether an entry comes before `closer`.
    #[inline(always)]
    pub fn open(&mut self, closer: u8) -> Result<bool, Fault> {
        if self.depth == MAX_DEPTH {
            return Err(Fault::TooDeep);
        }
        self.at += 1;
        let is_empty = self.peek() == closer;
        if is_empty {
            self.at += 1;
        } else {
            self.depth += 1;
        }
        Ok(!is_empty)
    }

    /// Passes what follows an entry, and tells whether another comes.
    #[inline(always)]
    pub fn advance(&mut self, closer: u8) -> Result<bool, Fault> {
        let byte = self.peek();
        if byte == closer {
            self.depth -= 1;
        } else if byte != b',' {
            return Err(Fault::Syntax);
        }
        self.at += 1;
        Ok(byte == b',')
    }

    /// A string with its quotes, and whether it has escapes.
    pub fn string(&mut self) -> Result<(&'a str, bool), Fault> {
        self.expect(b'"')?;
        let start = self.at - 1;
        let has_escapes = self.finish_string()?;
        Ok((&self.text[start..self.at], has_escapes))
    }

    #[inline(always)]
    fn finish_string(&mut self) -> Result<bool, Fault> {
        let (bytes, mut at, mut has_escapes) = (self.text.as_bytes(), self.at, false);
        loop {
            at = plain_until(bytes, at);
            match bytes.get(at..) {
                Some([b'"', ..]) => break,
                Some([b'\\', b'"' | b'\\' | b'/' | b'b' | b'f' | b'n' | b'r' | b't', ..]) => at += 2,
                Some([b'\\', b'u', a, b, c, d, ..])
                    if [a, b, c, d].iter().all(|digit| digit.is_ascii_hexdigit()) =>
                {
                    at += 6
                }
                _ => return Err(Fault::Syntax),
            }
            has_escapes = true;
        }
        self.at = at + 1;
        Ok(has_escapes)
    }

    /// The text of the next value.
    pub fn value(&mut self) -> Result<&'a str, Fault> {
        self.peek();
        let start = self.at;
        // A copy that nothing else can see stays in registers.
        let mut local = Self { ..*self };
        local.skip()?;
        self.at = local.at;
        Ok(&self.text[start..self.at])
    }

    #[inline(always)]
    fn skip(&mut self) -> Result<(), Fault> {
        let (outside, mut closers) = (self.depth, [0; MAX_DEPTH + 2]);
        loop {
            let mut has_next = false;
            match self.peek() {
                b'"' => {
                    self.at += 1;
                    self.finish_string()?;
                }
                bracket @ (b'[' | b'{') => {
                    // In ASCII a closing bracket comes two after its opening one.
                    closers[self.depth + 1] = bracket + 2;
                    has_next = self.open(bracket + 2)?;
                }
                _ => self.at += plain_value(&self.text.as_bytes()[self.at..]).ok_or(Fault::Syntax)?,
            }
            while !has_next {
                if self.depth == outside {
                    return Ok(());
                }
                has_next = self.advance(closers[self.depth])?;
            }
            if closers[self.depth] == b'}' {
                self.expect(b'"')?;
                self.finish_string()?;
                self.expect(b':')?;
            }
        }
    }
}

/// The place of the first quote, backslash or control code from `at`, or the end.
#[inline(always)]
fn plain_until(bytes: &[u8], mut at: usize) -> usize {
    while let Some(chunk) = bytes.get(at..at + 16).and_then(|chunk| chunk.first_chunk()) {
        let chunk = u8x16::from_array(*chunk);
        let controls = chunk.min(u8x16::splat(0x1f)).simd_eq(chunk);
        let stops =
            (chunk.simd_eq(u8x16::splat(b'"')) | chunk.simd_eq(u8x16::splat(b'\\')) | controls).to_bitmask();
        if stops != 0 {
            return at + stops.trailing_zeros() as usize;
        }
        at += 16;
    }
    while bytes.get(at).is_some_and(|byte| !matches!(byte, b'"' | b'\\' | ..b' ')) {
        at += 1;
    }
    at
}

/// The length of the null, bool or number that `bytes` start with.
#[inline(always)]
fn plain_value(bytes: &[u8]) -> Option<usize> {
    match bytes {
        [b'n', b'u', b'l', b'l', ..] | [b't', b'r', b'u', b'e', ..] => Some(4),
        [b'f', b'a', b'l', b's', b'e', ..] => Some(5),
        _ => number(bytes),
    }
}

fn number(bytes: &[u8]) -> Option<usize> {
    let after_digits = |from: usize| {
        let digits = bytes.get(from..)?.iter().take_while(|byte| byte.is_ascii_digit()).count();
        (digits > 0).then_some(from + digits)
    };
    let start = usize::from(bytes.first() == Some(&b'-'));
    let mut end = after_digits(start).filter(|end| bytes[start] != b'0' || *end == start + 1)?;
    if bytes.get(end) == Some(&b'.') {
        end = after_digits(end + 1)?;
    }
    if matches!(bytes.get(end), Some(b'e' | b'E')) {
        end = after_digits(end + 1 + usize::from(matches!(bytes.get(end + 1), Some(b'+' | b'-'))))?;
    }
    Some(end)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use serde::de::IgnoredAny;

    use super::*;
    use crate::value::json;

    const SOUND: &str = r#" {"a long key, past one chunk": [0, -1.5e+3, true, false, null, {}, [ ]], "é\n\u00e9\\": {"b": [["\""]]}} "#;

    proptest! {
        #![proptest_config(ProptestConfig::with_cases(5000))]

        #[test]
        fn it_accepts_what_serde_json_does(edits in prop::collection::vec((0..SOUND.len(), 0..3_usize, "[\\]\\[{}\",:\\\\0-2eu.+ \n\0-]{0,2}"), 0..3)) {
            let mut chars: Vec<char> = SOUND.chars().collect();
            for (at, removed, added) in edits {
                let at = at.min(chars.len());
                chars.splice(at..(at + removed).min(chars.len()), added.chars());
            }
            let text: String = chars.into_iter().collect();
            let (mut cursor, is_sound) = (Cursor::new(&text), serde_json::from_str::<IgnoredAny>(&text).is_ok());
            prop_assert_eq!(cursor.value().is_ok() && cursor.is_at_end(), is_sound, "{}", text);
            prop_assert_eq!(json::parse(&text).is_some(), is_sound, "{}", text);
        }
    }
}
