//! Copies blobs into the engine's memory, and tells the page how far it has got.

use js_sys::{ArrayBuffer, Uint8Array};
use wasm_bindgen::prelude::*;
use web_sys::{Blob, FileReaderSync};
use whyplan_web::Message;

/// A file is copied in pieces of this size, so that it is never in memory twice.
const CHUNK: usize = 8 << 20;

#[wasm_bindgen]
extern "C" {
    type Transferable;

    #[wasm_bindgen(method, catch)]
    fn transfer(this: &Transferable, length: usize) -> Result<ArrayBuffer, JsValue>;
}

pub struct Reader {
    /// The sizes of all that is to be read, and of what has been.
    total: f64,
    done: f64,
}

impl Reader {
    pub fn new(blobs: &[Blob]) -> Self {
        Self { total: blobs.iter().map(Blob::size).sum::<f64>().max(1.0), done: 0.0 }
    }

    pub fn read(&mut self, blob: &Blob) -> Option<Vec<u8>> {
        let (reader, size) = (FileReaderSync::new().ok()?, blob.size() as usize);
        let mut bytes = Vec::new();
        bytes.try_reserve_exact(size).ok()?;
        // A dropped folder has a size of 0 on some systems, and fails only when it is read.
        for start in (0..size.max(1)).step_by(CHUNK) {
            let piece = if size == 0 {
                blob.clone()
            } else {
                blob.slice_with_f64_and_f64(start as f64, (start + CHUNK) as f64).ok()?
            };
            let buffer = reader.read_as_array_buffer(&piece).ok()?;
            let piece = Uint8Array::new(&buffer);
            bytes.resize(start + piece.length() as usize, 0);
            piece.copy_to(&mut bytes[start..]);
            self.done += f64::from(piece.length());
            super::send(&Message::HasRead((self.done / self.total) as f32));
            // This frees it now. Where the browser cannot, it goes with the next collection.
            _ = buffer.unchecked_ref::<Transferable>().transfer(0);
        }
        Some(bytes)
    }
}
