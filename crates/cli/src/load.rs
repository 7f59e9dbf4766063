//! Reads the paths that the command was given.

use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use walkdir::{DirEntry, WalkDir};
use whyplan_engine::Analysis;

/// Past this many, the files of a folder that were passed over are only counted.
pub const MOST_NAMED: usize = 10;
const CHUNK: u64 = 16 << 20;

#[derive(Default)]
struct Loader {
    analysis: Analysis,
    /// The input that the others came with.
    first: Option<usize>,
}

pub fn load(paths: &[PathBuf], previous: Option<&Path>) -> Result<Analysis, String> {
    let (mut loader, mut refused) = (Loader::default(), Vec::new());
    for path in paths {
        if path.is_dir() {
            loader.folder(path);
        } else {
            refused.extend(loader.file(path).err().map(|problem| (name(path), problem)));
        }
    }
    // A template is no input of its own, and the config that reads it may come after it.
    if let Some((_, problem)) = refused.into_iter().find(|(name, _)| !loader.analysis.reads(name)) {
        return Err(problem);
    }
    let previous = previous.map(|path| loader.file(path).map(|id| (path, id))).transpose()?;
    let wanted = loader.analysis.wanted_catalogs();
    crate::catalogs::supply(&mut loader.analysis, &wanted)?;
    if let Some((path, id)) = previous {
        loader.analysis.set_previous(Some(id));
        let kind = loader.analysis.inputs().last().map(|input| input.kind);
        if let Some(kind) = kind.filter(|kind| !kind.is_plan()) {
            return Err(format!("{}: --previous takes a plan, and this is a {}.", name(path), kind.label()));
        }
    }
    Ok(loader.analysis)
}

impl Loader {
    fn file(&mut self, path: &Path) -> Result<usize, String> {
        let name = name(path);
        let added = read(path).and_then(|bytes| {
            let added = match self.first {
                Some(first) => self.analysis.add_beside(first, &name, bytes),
                None => self.analysis.add(&name, bytes),
            };
            added.map_err(io::Error::other)
        });
        let id = added.map_err(|error| format!("{name}: {error}"))?;
        self.first.get_or_insert(id);
        Ok(id)
    }

    /// A folder holds much that is not for us, so a refusal there only earns a line.
    fn folder(&mut self, path: &Path) {
        let is_wanted = |entry: &DirEntry| {
            let inside = entry.path().strip_prefix(path).unwrap_or(entry.path());
            Analysis::is_wanted(&inside.to_string_lossy(), entry.file_type().is_dir())
        };
        let mut problems = Vec::new();
        for entry in WalkDir::new(path).sort_by_file_name().into_iter().filter_entry(is_wanted) {
            match entry {
                Ok(entry) if entry.path().is_file() => problems
                    .extend(self.file(entry.path()).err().map(|problem| (name(entry.path()), problem))),
                Ok(_) => {}
                Err(error) => {
                    problems.push((String::new(), error.to_string().replace(char::is_control, "?")))
                }
            }
        }
        problems.retain(|(name, _)| !self.analysis.reads(name));
        for (_, problem) in problems.iter().take(MOST_NAMED) {
            anstream::eprintln!(
                "whyplan: passed over {}",
                problem.split_inclusive(". ").next().unwrap_or_default().trim_end()
            );
        }
        if problems.len() > MOST_NAMED {
            anstream::eprintln!(
                "whyplan: passed over {} more in {}",
                problems.len() - MOST_NAMED,
                name(path)
            );
        }
    }
}

fn name(path: &Path) -> String {
    if path == Path::new("-") {
        "standard input".into()
    } else if as_link(path).is_some() {
        "the link".into()
    } else {
        path.to_string_lossy().replace(char::is_control, "?")
    }
}

fn as_link(path: &Path) -> Option<&str> {
    path.to_str().filter(|text| (text.contains("://") || text.contains("#v")) && !path.exists())
}

/// Stops as soon as the input is known to be too large. A pipe does not tell its size ahead.
fn read(path: &Path) -> io::Result<Vec<u8>> {
    if let Some(link) = as_link(path) {
        return Ok(link.into());
    }
    let check = |size: u64| Analysis::check_size(size).map_err(io::Error::other);
    let (mut source, size): (Box<dyn Read>, u64) = if path == Path::new("-") {
        (Box::new(io::stdin()), 0)
    } else {
        (Box::new(File::open(path)?), path.metadata()?.len())
    };
    check(size)?;
    let mut bytes = Vec::with_capacity(size as usize);
    while source.by_ref().take(CHUNK).read_to_end(&mut bytes)? > 0 {
        check(bytes.len() as u64)?;
    }
    Ok(bytes)
}
