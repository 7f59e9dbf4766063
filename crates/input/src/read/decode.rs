//! Bytes to text, as shells and editors save it: in UTF-8 or what a BOM names, and perhaps compressed.

use std::borrow::Cow;

use encoding_rs::UTF_8;
use flate2::read::MultiGzDecoder;
use whyplan_base::{Prose, code, prose};
use whyplan_model::config::paths;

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

/// The text of the input that is called `name`, with a notice when some of its bytes could not be decoded.
pub(super) fn text(name: &str, mut bytes: Vec<u8>) -> Result<(String, Option<Prose>), Refusal> {
    let (decoded, encoding, has_errors) = UTF_8.decode(&bytes);
    refuse_binary(&decoded)?;
    let notice = has_errors.then(|| {
        let line =
            decoded.split(char::REPLACEMENT_CHARACTER).next().unwrap_or_default().matches('\n').count() + 1;
        prose!(
            "{} is not valid {}, first in line {line}. Such bytes are read as {}, so values that differ \
             only in them look equal. Save it as UTF-8.",
            code(paths::short(name)),
            encoding.name(),
            char::REPLACEMENT_CHARACTER
        )
    });
    let text = match decoded {
        Cow::Owned(text) => text,
        // A large plan must not be in memory twice.
        Cow::Borrowed(text) => {
            let bom = bytes.len() - text.len();
            bytes.drain(..bom);
            String::from_utf8(bytes).unwrap_or_default()
        }
    };
    Ok((text, notice))
}

fn refuse_binary(text: &str) -> Result<(), Refusal> {
    let mut codes =
        text.bytes().take(SAMPLE).zip(1..).filter(|(byte, _)| matches!(byte, 0..=6 | 0x0e..=0x19));
    // A terminal's log has a stray one now and then.
    match codes.next() {
        Some((_, at)) if (codes.count() + 1) * 32 > text.len().min(SAMPLE) => Err(Refusal::new(format!(
            "This is a binary file, not text: byte {at} is a control code. If it is UTF-16 without a byte \
             order mark, save it as UTF-8."
        ))),
        _ => Ok(()),
    }
}
