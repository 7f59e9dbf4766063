//! What the fuzz targets share.

use std::io::{Cursor, Write};

use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;
use whyplan_base::CRC32;
use whyplan_engine::{Analysis, Format, Sharing};
use zip::write::SimpleFileOptions;

/// Reads the inputs together, takes the third as the previous plan, and asks for all that can be shown.
pub fn explain<'a>(inputs: impl Iterator<Item = &'a [u8]>) {
    let mut analysis = Analysis::new();
    for input in inputs.take(3) {
        _ = analysis.add_beside(0, "input", input.to_vec());
    }
    analysis.set_previous(Some(2));
    show(&analysis);
}

pub fn show(analysis: &Analysis) {
    for format in [Format::Text, Format::Markdown, Format::Json] {
        assert!(!analysis.render(format).contains(|c: char| c.is_control() && c != '\n'));
    }
    analysis.unread(100);
    assert!(analysis.overview().is_none() || analysis.share(&Sharing::default()).is_ok());
}

/// A fuzzer cannot get past a zip's checksums, so it changes the members and this packs them.
pub fn zip(members: &[(&str, &[u8])]) -> zip::result::ZipResult<Vec<u8>> {
    let mut writer = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, contents) in members {
        writer.start_file(*name, SimpleFileOptions::default())?;
        writer.write_all(contents)?;
    }
    Ok(writer.finish()?.into_inner())
}

pub fn link(excerpt: &str) -> Option<String> {
    let mut encoder = flate2::write::DeflateEncoder::new(Vec::new(), flate2::Compression::fast());
    let excerpt = excerpt.trim();
    write!(encoder, r#"{{"crc":{},"excerpt":{excerpt}}}"#, CRC32.checksum(excerpt.as_bytes())).ok()?;
    Some(format!("#v1.{}", URL_SAFE_NO_PAD.encode(encoder.finish().ok()?)))
}
