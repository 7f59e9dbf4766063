//! Bytes to text, in the encodings that shells and editors save files in.

use super::Refusal;
use crate::vocabulary::{Prose, prose};

/// Binary files show themselves early.
const SAMPLE: usize = 4096;

/// The text, with a remark when part of it had to be guessed.
pub(super) fn text(mut bytes: Vec<u8>) -> Result<(String, Option<Prose>), Refusal> {
    match bytes.as_slice() {
        [0xff, 0xfe, rest @ ..] => return utf16(rest, u16::from_le_bytes),
        [0xfe, 0xff, rest @ ..] => return utf16(rest, u16::from_be_bytes),
        [1..0x80, 0, 1..0x80, 0, ..] => return utf16(&bytes, u16::from_le_bytes),
        [0, 1..0x80, 0, 1..0x80, ..] => return utf16(&bytes, u16::from_be_bytes),
        [0xef, 0xbb, 0xbf, ..] => drop(bytes.drain(..3)),
        _ => {}
    }
    if let Some(at) = bytes.iter().take(SAMPLE).position(|byte| matches!(byte, 0..=6 | 0x0e..=0x19)) {
        return Err(Refusal::new(format!(
            "This is a binary file, not text: byte {} is a control code.",
            at + 1
        )));
    }
    String::from_utf8(bytes).map(|text| (text, None)).or_else(|error| {
        let at = error.utf8_error().valid_up_to() + 1;
        let remark = prose!("The file is not valid UTF-8 from byte {at}. Such bytes are read as Latin-1.");
        Ok((with_latin1(error.as_bytes()), Some(remark)))
    })
}

fn utf16(bytes: &[u8], unit: fn([u8; 2]) -> u16) -> Result<(String, Option<Prose>), Refusal> {
    let units = bytes.chunks_exact(2).map(|pair| unit([pair[0], pair[1]]));
    let text: Result<String, _> = char::decode_utf16(units).collect();
    text.map(|text| (text, None))
        .map_err(|_| Refusal::new("This starts like UTF-16 text, but is not valid UTF-16."))
}

/// Unlike a replacement character, this keeps different bytes different.
fn with_latin1(bytes: &[u8]) -> String {
    let mut text = String::with_capacity(bytes.len());
    for chunk in bytes.utf8_chunks() {
        text.push_str(chunk.valid());
        text.extend(chunk.invalid().iter().copied().map(char::from));
    }
    text
}
