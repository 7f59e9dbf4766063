//! What the fuzz targets share.

use std::io::{Cursor, Write};

use whyplan_engine::{Analysis, Format};
use zip::write::SimpleFileOptions;

/// Reads the inputs together, takes the third as the previous plan, and asks for all that can be shown.
pub fn explain<'a>(inputs: impl Iterator<Item = &'a [u8]>) {
    let mut analysis = Analysis::new();
    for input in inputs.take(3) {
        _ = analysis.add_beside(0, "input", input.to_vec());
    }
    analysis.set_previous(Some(2));
    for format in [Format::Text, Format::Markdown, Format::Json] {
        assert!(!analysis.render(format).contains(|c: char| c.is_control() && c != '\n'));
    }
    analysis.unread(100);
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
