//! Finds the root module among the files, and the module that each call leads to.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use whyplan_base::StableSort;

use super::syntax::Block;
use super::tool::is_tofu_file;
use super::{Configuration, Declarations, File, Module, Role, Tool, paths};

/// A few calls of a module that makes a few calls soon make very many.
const MAX_MODULES: usize = 5000;
const MAX_NESTING: usize = 24;
/// Folders whose configurations call the one above them, to show it or to test it.
const SHOWCASES: [&str; 4] = ["example", "examples", "test", "tests"];
const LOCK: &str = ".terraform.lock.hcl";

/// Files that may hold several configurations, as a repository does.
#[derive(Clone, Default)]
pub struct Folders {
    /// By name. No two have the same.
    files: Vec<Arc<File>>,
    declared: BTreeMap<String, Arc<Declarations>>,
}

/// A folder that could be a root module.
#[derive(Clone, Copy)]
pub struct Root<'a> {
    pub folder: &'a str,
    pub declared: &'a Declarations,
    /// Whether another folder calls it as a module.
    pub is_called: bool,
}

struct Builder<'a> {
    folders: &'a Folders,
    root: &'a str,
    /// From a call's key, such as `a.b`, to its folder as seen from the root.
    installed: BTreeMap<String, String>,
    modules: usize,
    missing: Vec<(String, Block)>,
    used: BTreeSet<String>,
}

impl Folders {
    pub fn new(mut files: Vec<Arc<File>>) -> Self {
        files.stable_sort_by(|a, b| a.name().cmp(b.name()));
        let mut by_folder = BTreeMap::<&str, Vec<&File>>::new();
        for file in files.iter().filter(|file| file.role == Role::Module) {
            by_folder.entry(paths::split(file.name()).0).or_default().push(file);
        }
        let declared = by_folder
            .into_iter()
            .map(|(folder, files)| (folder.into(), Arc::new(Declarations::new(&files))))
            .collect();
        Self { files, declared }
    }

    pub fn files(&self) -> &[Arc<File>] {
        &self.files
    }

    pub fn has_module(&self, folder: &str) -> bool {
        self.declared.contains_key(folder)
    }

    fn file(&self, folder: &str, name: &str) -> Option<&Arc<File>> {
        let name = paths::joined(folder, name);
        self.files.binary_search_by(|file| file.name().cmp(&name)).ok().map(|at| &self.files[at])
    }

    /// The tool that was last initialised in `root`, as its lock file shows.
    pub fn locked_tool(&self, root: &str) -> Option<Tool> {
        Tool::of_lock(self.file(root, LOCK)?)
    }

    /// Whether a module of `configuration` has a `.tofu` file in its folder.
    pub fn has_tofu_file(&self, configuration: &Configuration) -> bool {
        let modules = configuration.modules();
        let mut files = self.files.iter().filter(|file| is_tofu_file(file));
        files.any(|file| modules.iter().any(|(_, module)| module.folder == paths::split(file.name()).0))
    }

    /// Without the files that `tool` does not read.
    pub fn read_by(&self, tool: Tool) -> Self {
        Self::new(self.files.iter().filter(|file| tool.reads(file, &self.files)).cloned().collect())
    }

    /// The folders that could be a root, the shallowest first.
    pub fn roots(&self) -> Vec<Root<'_>> {
        let mut called = BTreeSet::new();
        for (folder, declared) in self
            .declared
            .iter()
            .filter(|(folder, _)| !folder.split('/').any(|part| SHOWCASES.contains(&part)))
        {
            called.extend(
                declared
                    .calls
                    .values()
                    .filter_map(|call| self.local(folder, call))
                    .filter(|other| other != folder),
            );
        }
        let own = self.declared.iter().filter(|(folder, _)| !paths::is_installed(folder));
        let mut roots: Vec<Root> = own
            .map(|(folder, declared)| Root { folder, declared, is_called: called.contains(folder.as_str()) })
            .collect();
        roots.stable_sort_by_key(|root| root.folder.split('/').filter(|part| !part.is_empty()).count());
        roots
    }

    /// A module that was added as a folder of its own is found by its last name.
    fn local(&self, folder: &str, call: &Block) -> Option<&str> {
        let source = call.body.argument("source")?.node.as_str().filter(|source| source.starts_with('.'))?;
        let path = paths::joined(folder, source);
        let by_name =
            || self.declared.get_key_value(paths::split(&path).1).filter(|(other, _)| *other != folder);
        self.declared.get_key_value(&path).or_else(by_name).map(|(folder, _)| folder.as_str())
    }

    /// It has no tfvars yet. `installed` adds to what a manifest under `root` says.
    pub fn configuration(&self, root: &str, installed: Vec<(String, String)>) -> Configuration {
        let own = |name: &str| self.file(root, name);
        let manifest =
            own(".terraform/modules/modules.json").map(|file| file.installed()).unwrap_or_default();
        let installed = manifest.into_iter().chain(installed).collect();
        let mut builder = Builder {
            folders: self,
            root,
            installed,
            modules: 0,
            missing: Vec::new(),
            used: BTreeSet::new(),
        };
        let module = builder.module(root, "");
        let is_used = |file: &&Arc<File>| {
            file.role == Role::Module && builder.used.contains(paths::split(file.name()).0)
        };
        Configuration {
            folder: root.into(),
            root: module,
            files: self.files.iter().filter(is_used).chain(own(LOCK)).cloned().collect(),
            missing: builder.missing,
            ..Configuration::default()
        }
    }
}

impl Builder<'_> {
    fn module(&mut self, folder: &str, key: &str) -> Arc<Module> {
        self.modules += 1;
        self.used.insert(folder.into());
        let declared = self.folders.declared.get(folder).cloned().unwrap_or_default();
        let mut children = BTreeMap::new();
        for (name, call) in &declared.calls {
            let key = format!("{key}.{name}").trim_start_matches('.').to_owned();
            match self
                .folder_of(folder, &key, call)
                .filter(|_| self.modules < MAX_MODULES && key.matches('.').count() < MAX_NESTING)
            {
                Some(inner) => drop(children.insert(name.clone(), self.module(&inner, &key))),
                None => self.missing.push((key, call.clone())),
            }
        }
        Arc::new(Module { folder: folder.into(), declared, children })
    }

    fn folder_of(&self, folder: &str, key: &str, call: &Block) -> Option<String> {
        let source = call.body.argument("source").and_then(|source| source.node.as_str()).unwrap_or_default();
        let inside = source.split("://").last().and_then(|rest| rest.split('?').next()?.split_once("//"));
        let usual = format!(".terraform/modules/{key}/{}", inside.map_or("", |(_, inside)| inside));
        let installed =
            self.installed.get(key).into_iter().chain([&usual]).map(|path| paths::joined(self.root, path));
        let mut all = self.folders.local(folder, call).map(String::from).into_iter().chain(installed);
        all.find(|folder| self.folders.declared.contains_key(folder))
    }
}
