//! Files that could not be read. A folder holds much that is not for us, and those do not matter. One that was
//! meant to be a plan, a state or a part of a configuration leaves the rest incomplete.

use std::collections::HashMap;
use std::sync::Arc;

use whyplan_base::{Usage, code, listed, prose};
use whyplan_model::config::{paths, role_of};

use super::projects::{Projects, is_backup};
use super::{Given, Loaded, Unit};

/// So many bytes of each end of a file tell what it was meant to be.
const SAMPLE: usize = 2048;
/// What the output of a command is saved as.
const OUTPUT_EXTENSIONS: [&str; 9] = ["", "json", "jsonl", "txt", "log", "out", "plan", "bin", "gz"];

pub struct Refused {
    /// That of the inputs which it came with.
    pub batch: usize,
    pub name: String,
    /// Whether it was found in a folder, and not named by the user.
    pub is_found: bool,
    pub appearance: Appearance,
}

/// What the contents of a file suggest, should it be refused.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Appearance {
    /// It starts as a plan or a state does.
    Terraform,
    /// A command that failed leaves such a file.
    Empty,
    /// It is cut short, holds an error message, or could not be opened.
    Damaged,
    Other,
}

impl Appearance {
    pub fn of(name: &str, bytes: &[u8]) -> Self {
        let ends = [&bytes[..bytes.len().min(SAMPLE)], &bytes[bytes.len().saturating_sub(SAMPLE)..]];
        // Without its zero bytes, UTF-16 reads well enough.
        let [head, tail] = ends.map(|end| String::from_utf8_lossy(end).replace('\0', ""));
        let has = |text: &str| head.contains(text);
        let is_saved = (head.starts_with("PK")
            && head.chars().take(40).collect::<String>().contains("tfplan"))
            || head.starts_with("tfplan");
        let is_document = (has("\"terraform_version\"") && (has("\"format_version\"") || has("\"serial\"")))
            || ["\"planned_values\"", "\"resource_changes\"", "\"encrypted_data\""].into_iter().any(has);
        let is_log = [
            "Refreshing state...",
            "will perform the following",
            "Planning failed",
            "\"terraform.ui\"",
            "\"tofu.ui\"",
        ]
        .into_iter()
        .any(|text| has(text) || tail.contains(text));
        let is_cut_json = head.trim_start().starts_with('{') && !tail.trim_end().ends_with('}');
        let is_packed = bytes.starts_with(&[0x1f, 0x8b]) || bytes.starts_with(b"PK");
        if is_saved || ((is_document || is_log) && is_output(name)) {
            Self::Terraform
        } else if head.trim().is_empty() {
            Self::Empty
        } else if is_cut_json || is_packed || has("Error: ") || tail.contains("Error: ") {
            Self::Damaged
        } else {
            Self::Other
        }
    }
}

/// The folder, the file's name, and what follows its last dot.
fn parts(name: &str) -> (&str, &str, &str) {
    let (folder, file) = name.rsplit_once(['/', '\\']).unwrap_or(("", name));
    (folder, file, file.rsplit_once('.').map_or("", |(_, extension)| extension))
}

fn is_output(name: &str) -> bool {
    OUTPUT_EXTENSIONS.contains(&parts(name).2)
}

impl Refused {
    /// `plans` are the inputs that came with it and hold plans.
    fn was_meant_for_us(&self, plans: &[&Loaded], projects: &Projects) -> bool {
        let (folder, file, extension) = parts(&self.name);
        let is_named = |word: &str| file.split(|c: char| !c.is_ascii_alphabetic()).any(|part| part == word);
        let is_like_plan = |plan: &&Loaded| {
            let theirs = parts(&plan.name);
            file == theirs.1 || (folder == theirs.0 && extension == theirs.2)
        };
        match self.appearance {
            _ if role_of(&self.name).is_some() => true,
            _ if is_backup(&self.name) || paths::is_installed(&paths::normal(&self.name)) => false,
            // Terraform leaves an empty state behind when a backend takes over.
            appearance if extension == "tfstate" => appearance != Appearance::Empty,
            // The user has said which plan of this project is meant.
            _ if self.is_found && projects.holds(&self.name) && plans.iter().any(|plan| !plan.is_found) => {
                false
            }
            _ if extension == "tfplan" || file == "tfplan" => true,
            Appearance::Terraform => true,
            Appearance::Empty | Appearance::Damaged => {
                (is_output(&self.name) && (is_named("plan") || is_named("tfplan")))
                    || plans.iter().any(is_like_plan)
            }
            Appearance::Other => false,
        }
    }
}

/// Tells each unit of the files that came with an input which is in use.
pub(super) fn join(given: &Given, projects: &Projects, usages: &[Usage], units: &mut [Unit]) {
    let Given { inputs, refused, .. } = given;
    let used = inputs.iter().zip(usages).filter(|(_, usage)| **usage == Usage::Used);
    let mut plans: HashMap<usize, Vec<&Loaded>> = used.map(|(input, _)| (input.batch, Vec::new())).collect();
    for (input, usage) in inputs.iter().zip(usages) {
        if input.content.kind().is_plan() && *usage != Usage::Previous {
            plans.entry(input.batch).and_modify(|plans| plans.push(input));
        }
    }
    let matters =
        |file: &&Refused| plans.get(&file.batch).is_some_and(|plans| file.was_meant_for_us(plans, projects));
    let names: Vec<String> =
        refused.iter().filter(matters).map(|file| code(paths::short(&file.name))).collect();
    if names.is_empty() {
        return;
    }
    let what = if names.len() == 1 { "it holds" } else { "they hold" };
    let shortfall = prose!("{} could not be read, so what {what} is left out.", listed(names));
    units.iter_mut().for_each(|unit| Arc::make_mut(&mut unit.plan).shortfalls.push(shortfall.clone()));
}
