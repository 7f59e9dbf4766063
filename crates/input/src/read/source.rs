//! A file of a configuration, whether it parses or not.

use whyplan_model::config::{self, File, Role};
use whyplan_model::value::show;

/// `None` when the text is something else. A name counts only where the content leaves room.
pub(super) fn read(name: &str, text: &str) -> Option<File> {
    let by_name = config::role_of(name);
    // A paste from an issue brings its fence. The line breaks stay, so that line numbers hold.
    let fenced = text
        .trim()
        .strip_prefix("```")
        .and_then(|rest| rest.strip_suffix("```"))
        .filter(|inner| !inner.contains("```"));
    let text = fenced.and_then(|inner| Some(&inner[inner.find('\n')?..])).unwrap_or(text);
    let is_ours = || {
        ["\"terraform_version\"", "\"format_version\"", "\"@level\""]
            .iter()
            .any(|key| show::head(text, 200).contains(key))
    };
    // Terragrunt, Packer and `terraform test` have HCL of their own.
    if (by_name.is_none() && name.ends_with(".hcl"))
        || (text.trim_start().starts_with('{') && by_name != Some(Role::Values) && is_ours())
    {
        return None;
    }
    let role = by_name.or_else(|| config::role_by_start(text))?;
    let file = File::parse(name, text.to_owned(), role);
    let has_marks = || {
        let is_marked = |line: &str| {
            ["+ ", "- ", "~ ", "-/+ ", "! "].iter().any(|mark| line.trim_start().starts_with(mark))
        };
        text.contains(" -> ") || text.contains("(known after apply)") || text.lines().any(is_marked)
    };
    let is_taken = match by_name {
        _ if file.is_sound() => true,
        Some(_) => file.body.is_ok() || !text.contains("will perform the following actions"),
        None => file.role == Role::Module && !has_marks(),
    };
    is_taken.then_some(file)
}
