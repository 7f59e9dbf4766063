//! The files of a dropped folder.

use js_sys::{Array, Promise};
use wasm_bindgen::JsCast;
use wasm_bindgen_futures::JsFuture;
use web_sys::{Blob, FileSystemDirectoryEntry, FileSystemEntry, FileSystemFileEntry};
use whyplan_engine::Analysis;

/// The files of `entries` and of all folders among them.
pub async fn files(mut entries: Vec<FileSystemEntry>) -> Vec<(String, Blob)> {
    let mut files = Vec::new();
    while let Some(entry) = entries.pop() {
        if entry.is_directory() {
            let inner = children(entry.unchecked_ref()).await.into_iter();
            entries.extend(inner.filter(|inner| is_wanted(&inner.full_path(), inner.is_directory())));
        } else {
            let ask = &mut |resolve, reject| {
                entry
                    .unchecked_ref::<FileSystemFileEntry>()
                    .file_with_callback_and_callback(&resolve, &reject)
            };
            let file = JsFuture::from(Promise::new(ask)).await.ok();
            files.extend(
                file.map(|file| {
                    (entry.full_path().trim_start_matches('/').to_owned(), file.unchecked_into())
                }),
            );
        }
    }
    files
}

/// `path` starts with the name of the folder that was given.
pub fn is_wanted(path: &str, is_folder: bool) -> bool {
    let (top, inside) = path.trim_start_matches('/').split_once('/').unwrap_or_default();
    Analysis::is_wanted(if top == ".terraform" { path } else { inside }, is_folder)
}

/// The browser hands them out some at a time.
async fn children(folder: &FileSystemDirectoryEntry) -> Vec<FileSystemEntry> {
    let (reader, mut all) = (folder.create_reader(), Vec::new());
    loop {
        let ask =
            &mut |resolve, reject| _ = reader.read_entries_with_callback_and_callback(&resolve, &reject);
        let some =
            JsFuture::from(Promise::new(ask)).await.map_or_else(|_| Array::new(), JsCast::unchecked_into);
        if some.length() == 0 {
            return all;
        }
        all.extend(some.iter().map(JsCast::unchecked_into));
    }
}
