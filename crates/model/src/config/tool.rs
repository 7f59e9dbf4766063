//! Which of Terraform and OpenTofu a configuration is for, and which files that one reads.

use std::sync::Arc;

use super::{File, paths};
use crate::plan::Plan;

/// The minor versions of 1.x that both tools have had, each with Terraform's last patch. OpenTofu keeps patching for
/// longer.
const SHARED_MINORS: [(u32, u32); 8] = [(6, 6), (7, 5), (8, 5), (9, 8), (10, 5), (11, 4), (12, 2), (13, 5)];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tool {
    Terraform,
    OpenTofu,
}

impl Tool {
    /// Both tools write `terraform_version`, and name their registry only with a provider that is not built in.
    pub fn of_plan(plan: &Plan) -> Option<Self> {
        let tool = plan.tool.as_deref()?;
        if tool.starts_with("OpenTofu") {
            return Some(Self::OpenTofu);
        }
        let version = tool.strip_prefix("Terraform 1.").unwrap_or_default();
        let mut numbers = version.split(['.', '-']).map_while(|part| part.parse::<u32>().ok());
        let (minor, patch) = (numbers.next(), numbers.next());
        let has_provider = plan.instances.iter().any(|instance| {
            !instance.is_output() && !instance.address.resource_type().starts_with("terraform_")
        });
        match SHARED_MINORS.into_iter().find(|(shared, _)| Some(*shared) == minor) {
            Some((_, last)) if patch > Some(last) => Some(Self::OpenTofu),
            Some(_) if !has_provider => None,
            _ => Some(Self::Terraform),
        }
    }

    /// A lock file opens with the command that made it, and names the registry of each provider.
    pub(super) fn of_lock(lock: &File) -> Option<Self> {
        let has = |text: &str| lock.source.text.contains(text);
        if has("tofu init") || has("\"registry.opentofu.org/") {
            Some(Self::OpenTofu)
        } else {
            (has("terraform init") || has("\"registry.terraform.io/")).then_some(Self::Terraform)
        }
    }

    /// Terraform reads no `.tofu` file, and OpenTofu no `.tf` file that has a `.tofu` twin. `files` are by name.
    pub(super) fn reads(self, file: &File, files: &[Arc<File>]) -> bool {
        if self == Self::Terraform {
            return !is_tofu_file(file);
        }
        let twin = [(".tf", ".tofu"), (".tf.json", ".tofu.json")]
            .into_iter()
            .find_map(|(theirs, own)| Some(format!("{}{own}", file.name().strip_suffix(theirs)?)));
        twin.is_none_or(|twin| files.binary_search_by(|other| other.name().cmp(&twin)).is_err())
    }
}

pub(super) fn is_tofu_file(file: &File) -> bool {
    let name = paths::split(file.name()).1;
    name.ends_with(".tofu") || name.ends_with(".tofu.json")
}
