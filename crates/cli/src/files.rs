//! The files that the command's paths stand for, each of them once.

use std::collections::{HashMap, HashSet};
use std::path::{Component, Path, PathBuf};

use walkdir::{DirEntry, WalkDir};
use whyplan_engine::Analysis;

pub struct Listed {
    pub path: PathBuf,
    pub origin: Origin,
}

#[derive(PartialEq, Eq)]
pub enum Origin {
    /// An argument of the command.
    Named,
    /// A file in a folder that is an argument.
    Found,
    /// A folder that could not be listed, and why.
    Unlisted(String),
}

/// What is the same for any two paths to one file. A symbolic link to a file is a file of its own, as several
/// modules may share one.
pub fn identity(path: &Path) -> PathBuf {
    let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
    let real = folder.canonicalize().ok().zip(path.file_name());
    real.map_or_else(|| path.into(), |(folder, name)| folder.join(name))
}

/// In the order of `paths`. A file that is both named and in a folder counts as named, and keeps its place in that
/// folder.
pub fn list(paths: &[PathBuf]) -> Vec<Listed> {
    let mut all = Vec::new();
    for path in paths {
        if path.is_dir() {
            all.extend(walk(path));
        } else {
            all.push(Listed { path: path.clone(), origin: Origin::Named });
        }
    }
    let identities: Vec<PathBuf> = all.iter().map(|file| identity(&file.path)).collect();
    let (mut named, mut found) = (HashSet::new(), HashMap::new());
    for (file, identity) in all.iter().zip(&identities) {
        if file.origin == Origin::Named {
            named.insert(identity);
        } else {
            found.entry(identity).or_insert_with(|| file.path.clone());
        }
    }
    let (mut kept, mut seen) = (Vec::new(), HashSet::new());
    for (mut file, identity) in all.into_iter().zip(&identities) {
        if (file.origin == Origin::Named || !named.contains(identity)) && seen.insert(identity) {
            if let Some(path) = found.remove(identity).filter(|path| !steps(path).eq(steps(&file.path))) {
                file.path = path;
            }
            kept.push(file);
        }
    }
    kept
}

fn steps(path: &Path) -> impl Iterator<Item = Component<'_>> {
    path.components().filter(|step| *step != Component::CurDir)
}

fn walk(folder: &Path) -> impl Iterator<Item = Listed> {
    let is_wanted = move |entry: &DirEntry| {
        let inside = entry.path().strip_prefix(folder).unwrap_or(entry.path());
        Analysis::is_wanted(&inside.to_string_lossy(), entry.file_type().is_dir())
    };
    let entries = WalkDir::new(folder).sort_by_file_name().into_iter().filter_entry(is_wanted);
    entries.filter_map(move |entry| match entry {
        // A link that leads nowhere is listed, so that it counts as a file that cannot be read.
        Ok(entry) => (entry.path().is_file() || !entry.path().exists())
            .then(|| Listed { path: entry.into_path(), origin: Origin::Found }),
        Err(error) => {
            let cause = error.io_error().map_or_else(|| error.to_string(), ToString::to_string);
            Some(Listed { path: error.path().unwrap_or(folder).into(), origin: Origin::Unlisted(cause) })
        }
    })
}
