//! The configuration inside a saved plan.

use std::collections::BTreeMap;
use std::sync::Arc;

use whyplan_model::config::{self, Configuration, File, Folders, Role, paths};
use whyplan_model::value::json;

use super::archive::{LOCK, MANIFEST, SOURCES};

/// Each call has its own copy of its module's files. The manifest says which folder they were in.
pub(super) fn read(members: &BTreeMap<String, Vec<u8>>) -> Configuration {
    let text = |bytes: &Vec<u8>| String::from_utf8_lossy(bytes).trim_start_matches('\u{feff}').to_owned();
    let manifest = members.get(MANIFEST).and_then(|bytes| json::parse(&text(bytes)));
    let installed = manifest.as_ref().map(config::installed).unwrap_or_default();
    let folders: BTreeMap<&str, &str> = installed.iter().map(|(key, folder)| (&**key, &**folder)).collect();
    let root = paths::normal(folders.get("").unwrap_or(&""));
    let mut files = BTreeMap::new();
    for (name, bytes) in members {
        let Some((key, name)) = name.strip_prefix(SOURCES).and_then(|rest| rest.split_once('/')) else {
            continue;
        };
        let name = paths::joined(folders.get(key).unwrap_or(&key), name);
        files.entry(name).or_insert_with_key(|name| Arc::new(File::parse(name, text(bytes), Role::Module)));
    }
    let lock = members
        .get(LOCK)
        .map(|bytes| Arc::new(File::parse(&paths::joined(&root, LOCK), text(bytes), Role::Lock)));
    let installed = installed
        .iter()
        .map(|(key, folder)| (key.clone(), paths::relative(&root, &paths::normal(folder))))
        .collect();
    Configuration {
        is_recorded: true,
        ..Folders::new(files.into_values().chain(lock).collect()).configuration(&root, installed)
    }
}
