//! Terraform's rules for a project's folder: which workspace is selected, and which file is its state.
//!
//! ```text
//! .terraform/environment                        the selected workspace, unless TF_WORKSPACE names one
//! terraform.tfstate                             the state of the workspace `default`
//! terraform.tfstate.d/NAME/terraform.tfstate    the state of another workspace
//! *.backup                                      a state from before the last write, which nothing reads
//! ```

use std::collections::{BTreeMap, HashSet};

use whyplan_model::config::{Readable, Role, paths, role_of};
use whyplan_model::value::show;

use super::Loaded;
use crate::read::Content;

const DEFAULT: &str = "default";
const STATE: &str = "terraform.tfstate";
const WORKSPACES: &str = "terraform.tfstate.d";

/// The folders that hold a configuration.
pub(super) struct Projects<'a> {
    by_folder: BTreeMap<&'a str, Project>,
    readable: &'a Readable,
    /// As `TF_WORKSPACE` names it.
    workspace: Option<&'a str>,
}

#[derive(Default)]
struct Project {
    /// Whether a backend keeps its states. A state file in its folder was then pulled from there.
    has_backend: bool,
    /// Whether its files were given one by one, as a glob or a file dialog gives a whole folder.
    is_listed: bool,
}

/// The folder of the project that a state or a plan lies in, and the workspace that its path names.
pub(super) fn place(name: &str) -> (String, Option<String>) {
    let name = paths::normal(name);
    let folder = paths::split(&name).0;
    let (above, workspace) = paths::split(folder);
    match paths::split(above) {
        (project, WORKSPACES) => (project.into(), Some(workspace.into())),
        _ => (folder.into(), None),
    }
}

pub(super) fn is_backup(name: &str) -> bool {
    name.ends_with(".backup") && name.contains(".tfstate")
}

impl<'a> Projects<'a> {
    pub fn new(inputs: &'a [Loaded], readable: &'a Readable, workspace: Option<&'a str>) -> Self {
        let mut by_folder = BTreeMap::<&str, Project>::new();
        for input in inputs {
            let Content::Source(file) = &input.content else { continue };
            if role_of(file.name()) != Some(Role::Module) {
                continue;
            }
            let settings = file.body.iter().flat_map(|body| body.blocks_of("terraform"));
            let has_backend = settings
                .flat_map(|block| &block.body.blocks)
                .any(|block| block.kind == "cloud" || (block.kind == "backend" && block.labels != ["local"]));
            let project = by_folder.entry(paths::split(file.name()).0).or_default();
            project.has_backend |= has_backend;
            project.is_listed |= !input.is_found;
        }
        Self { by_folder, readable, workspace }
    }

    /// Whether the file lies in the folder of a configuration.
    pub fn holds(&self, name: &str) -> bool {
        self.by_folder.contains_key(&*place(name).0)
    }

    /// Whether the files in `folder` were found by reading it, so that none is left out.
    pub fn is_whole(&self, folder: &str) -> bool {
        self.by_folder.get(folder).is_some_and(|project| !project.is_listed)
    }

    /// Whether the input lies in or below the folder of a configuration.
    pub fn surround(&self, input: &Loaded) -> bool {
        let name = paths::normal(&input.name);
        let mut above = name.match_indices('/').map(|(at, _)| &name[..at]).chain([""]);
        above.any(|folder| self.by_folder.contains_key(folder))
    }

    /// `None` when nothing selects one, which to Terraform means `default`.
    fn selected(&self, folder: &str) -> Option<String> {
        let file = self.readable.get(&paths::joined(folder, paths::ENVIRONMENT));
        let written = file.map(|bytes| String::from_utf8_lossy(bytes));
        let name = self.workspace.or(written.as_deref())?.trim();
        (!name.is_empty()).then(|| show::visible(name))
    }

    /// What `terraform.workspace` is in `folder`, given the input that holds its state, if there is one.
    pub fn workspace(&self, folder: &str, state: Option<&Loaded>) -> Option<String> {
        let is_default =
            state.map_or(self.is_whole(folder), |state| state.is_found && self.is_current(state));
        // The user has named the state of another workspace than the selected one.
        let other = state.filter(|state| self.is_selected(state) == Some(false));
        let by_path = state.and_then(|state| place(&state.name).1).or(other.map(|_| DEFAULT.into()));
        by_path.or_else(|| self.selected(folder)).or_else(|| is_default.then(|| DEFAULT.into()))
    }

    /// Whether it is the file that Terraform would read as the state of a project.
    pub fn is_current(&self, input: &Loaded) -> bool {
        self.holds(&input.name) && self.is_selected(input) == Some(true)
    }

    /// `None` for a file that is no workspace's state, or lies in no project.
    fn is_selected(&self, input: &Loaded) -> Option<bool> {
        let (folder, workspace) = place(&input.name);
        let (project, selected) = (self.by_folder.get(&*folder), self.selected(&folder));
        if paths::split(&paths::normal(&input.name)).1 != STATE || (project.is_none() && selected.is_none()) {
            return None;
        }
        let is_pulled = workspace.is_none() && project.is_some_and(|project| project.has_backend);
        Some(is_pulled || workspace.as_deref().unwrap_or(DEFAULT) == selected.as_deref().unwrap_or(DEFAULT))
    }

    /// The folders that are surely root modules, as a backend or a selected workspace shows, and have no state here.
    pub fn without_state(&self, inputs: &[Loaded]) -> Vec<&str> {
        let states = inputs
            .iter()
            .filter(|input| matches!(input.content, Content::States(_)) && self.is_current(input));
        let with_state: HashSet<String> = states.map(|state| place(&state.name).0).collect();
        let is_root = |folder: &str, project: &Project| {
            project.has_backend || self.readable.contains_key(&paths::joined(folder, paths::ENVIRONMENT))
        };
        let roots = self
            .by_folder
            .iter()
            .filter(|(folder, project)| is_root(folder, project) && !paths::is_installed(folder));
        roots.map(|(folder, _)| *folder).filter(|folder| !with_state.contains(*folder)).collect()
    }

    /// The places of the inputs whose states Terraform would not read. One that the user named counts.
    pub fn ignored_states(&self, inputs: &[Loaded]) -> Vec<usize> {
        let states =
            || inputs.iter().enumerate().filter(|(_, input)| matches!(input.content, Content::States(_)));
        let has_current = states().any(|(_, input)| self.is_current(input));
        let has_own_state =
            states().any(|(_, input)| self.holds(&input.name) && self.is_selected(input).is_some());
        let is_ignored = |input: &Loaded| {
            if !input.is_found {
                let project = self.by_folder.get(&*place(&input.name).0);
                return is_backup(&input.name)
                    && has_current
                    && project.is_some_and(|project| project.is_listed);
            }
            match self.is_selected(input) {
                Some(is_selected) => !is_selected,
                None => has_own_state || is_backup(&input.name),
            }
        };
        states().filter(|(_, input)| is_ignored(input)).map(|(at, _)| at).collect()
    }
}
