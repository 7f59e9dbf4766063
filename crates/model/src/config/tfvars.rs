//! Which tfvars files give the root module its values, and in which order.

use std::sync::Arc;

use whyplan_base::StableSort;

use super::syntax::Argument;
use super::{Configuration, File, Folders, Role, paths};

/// Where a file that Terraform loads by itself comes in its order. Those of one rank go by name.
fn rank(file: &File) -> Option<u8> {
    match paths::split(file.name()).1 {
        "terraform.tfvars" => Some(0),
        "terraform.tfvars.json" => Some(1),
        name => (name.ends_with(".auto.tfvars") || name.ends_with(".auto.tfvars.json")).then_some(2),
    }
}

impl Configuration {
    /// Loads the files in `root` that Terraform reads by itself. Then come those that the user `named`, in their
    /// order, as with `-var-file`.
    pub fn take_values(&mut self, folders: &Folders, root: &str, named: &[Arc<File>]) {
        let folder = |file: &File| paths::split(file.name()).0.to_owned();
        let is_named = |file: &Arc<File>| named.iter().any(|other| Arc::ptr_eq(file, other));
        let is_of_other_module = |file: &File| folder(file) != root && folders.has_module(&folder(file));
        let all = || folders.files().iter().filter(|file| file.role == Role::Values);

        let is_automatic = |file: &&Arc<File>| {
            rank(file).is_some() && (folder(file) == root || (is_named(file) && !is_of_other_module(file)))
        };
        let mut loaded: Vec<Arc<File>> = all().filter(is_automatic).cloned().collect();
        loaded.stable_sort_by_key(|file| (folder(file) != root, rank(file)));
        loaded.extend(named.iter().filter(|file| rank(file).is_none()).cloned());

        let is_unloaded = |file: &&Arc<File>| {
            !is_of_other_module(file) && !loaded.iter().any(|other| Arc::ptr_eq(file, other))
        };
        self.unloaded = arguments(all().filter(is_unloaded));
        self.values = arguments(loaded.iter());
        self.files.extend(loaded);
    }

    /// The variables to which files that Terraform does not load by itself give different values, each with the
    /// one that wins.
    pub fn overruled(&self) -> Vec<&Argument> {
        let is_named = |argument: &&Argument| {
            self.files.iter().any(|file| file.name() == argument.place.source.name && rank(file).is_none())
        };
        let named: Vec<&Argument> = self.values.iter().filter(is_named).collect();
        let wins = |(at, last): &(usize, &&Argument)| {
            let is_rival = |other: &&Argument| other.name == last.name;
            !named[at + 1..].iter().any(is_rival)
                && named[..*at]
                    .iter()
                    .any(|other| is_rival(other) && other.node.constant() != last.node.constant())
        };
        named.iter().enumerate().filter(wins).map(|(_, last)| *last).collect()
    }
}

fn arguments<'a>(files: impl Iterator<Item = &'a Arc<File>>) -> Vec<Argument> {
    files.flat_map(|file| &file.body).flat_map(|body| body.arguments.clone()).collect()
}
