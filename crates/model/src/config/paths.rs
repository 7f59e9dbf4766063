//! The names of files, as paths with `/` between folders.

/// The file in which Terraform keeps the name of the selected workspace.
pub const ENVIRONMENT: &str = ".terraform/environment";

/// Without `.`, and without `..` where that can be resolved.
pub fn normal(path: &str) -> String {
    let mut parts = Vec::new();
    for part in path.split(['/', '\\']).filter(|part| !["", "."].contains(part)) {
        if part == ".." && parts.last().is_some_and(|last| *last != "..") {
            parts.pop();
        } else {
            parts.push(part);
        }
    }
    parts.join("/")
}

pub fn joined(folder: &str, path: &str) -> String {
    normal(&format!("{folder}/{path}"))
}

/// The folder and the name.
pub fn split(path: &str) -> (&str, &str) {
    path.rsplit_once('/').unwrap_or(("", path))
}

/// A file's name and that of its folder, which say nothing of the folders above.
pub fn short(path: &str) -> String {
    let path = normal(path);
    let (folder, name) = split(&path);
    if name.is_empty() { ".".into() } else { joined(split(folder).1, name) }
}

/// `path` as seen from `folder`. Both are normal.
pub fn relative(folder: &str, path: &str) -> String {
    let [from, to] =
        [folder, path].map(|path| path.split('/').filter(|part| !part.is_empty()).collect::<Vec<_>>());
    let shared = from.iter().zip(&to).take_while(|(a, b)| a == b).count();
    // A file that was added alone has no folder to be placed by.
    let up = if to.len() == 1 && shared == 0 { 0 } else { from.len() - shared };
    let parts = [vec![".."; up], to[shared..].to_vec()].concat();
    if parts.is_empty() { ".".into() } else { parts.join("/") }
}

/// Whether Terraform put it there.
pub fn is_installed(path: &str) -> bool {
    path.split('/').any(|part| part == ".terraform")
}

/// Whether a file or subfolder, by its path inside a folder that is being read, is worth reading.
pub fn is_wanted(path: &str, is_folder: bool) -> bool {
    let parts: Vec<&str> = path.split(['/', '\\']).filter(|part| !part.is_empty()).collect();
    let is_allowed = |(at, part): (usize, &&str)| match (*part, parts.get(at + 1)) {
        (".terraform", next) => next.map_or(is_folder, |next| ["modules", "environment"].contains(next)),
        (".terraform.lock.hcl", None) => true,
        ("node_modules" | "terraform.d", _) => false,
        _ => !part.starts_with('.') && !part.starts_with("terraform-provider-"),
    };
    parts.iter().enumerate().all(is_allowed)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn paths_are_resolved_and_made_relative() {
        assert_eq!(joined("../live/./prod", r"..\..\modules/vpc/"), "../modules/vpc");
        assert_eq!(relative("home/a/live", "home/a/modules/vpc/main.tf"), "../modules/vpc/main.tf");
        assert_eq!([relative("a", "a"), relative("a/b", "prod.tfvars")], [".", "prod.tfvars"]);
    }

    #[test]
    fn providers_and_git_are_not_read() {
        for path in [
            ".git/config",
            ".terraform/providers/x",
            ".terraform/terraform.tfstate",
            ".terraform/modules/a/.git/x",
            "a/.env",
        ] {
            assert!(!is_wanted(path, false), "{path}");
        }
        assert!(is_wanted(".terraform", true) && is_wanted("a/.terraform/modules/vpc/main.tf", false));
    }
}
