//! Bytes to text, as shells and editors save it: in any usual encoding, and perhaps compressed.

use flate2::read::MultiGzDecoder;
use whyplan_base::{Prose, prose};

use super::{Refusal, limits};

/// Binary files show themselves early.
const SAMPLE: usize = 4096;

/// `bytes` without one layer of gzip.
pub(super) fn unpacked(bytes: Vec<u8>) -> Result<Vec<u8>, Refusal> {
    if !bytes.starts_with(&[0x1f, 0x8b]) {
        return Ok(bytes);
    }
    // The last four bytes hold the size. In a file that is cut short they hold anything, so they count
    // only where deflate could reach that size.
    const BEST_RATIO: u64 = 1040;
    let declared = bytes.last_chunk().map_or(0, |size| u64::from(u32::from_le_bytes(*size)));
    let is_plausible = declared <= bytes.len() as u64 * BEST_RATIO;
    limits::unpack(MultiGzDecoder::new(&bytes[..]), if is_plausible { declared } else { 0 }, &mut {
        limits::MAX_BYTES
    })
}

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
    let mut codes =
        bytes.iter().take(SAMPLE).zip(0..).filter(|(byte, _)| matches!(byte, 0..=6 | 0x0e..=0x19));
    // A terminal's log has a stray one now and then.
    if let Some((_, at)) = codes.next().filter(|_| (codes.count() + 1) * 32 > bytes.len().min(SAMPLE)) {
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
