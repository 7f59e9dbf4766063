//! Writes `docs/*.md` into the site as `manual/*.html`. Trunk runs it after each build.

mod page;

use std::path::{Path, PathBuf};
use std::{env, fs, io};

use page::Page;

fn main() -> io::Result<()> {
    let folder = |name| {
        env::var_os(name).map(PathBuf::from).ok_or_else(|| io::Error::other(format!("{name} is not set")))
    };
    let (pages, out) =
        (read(&folder("TRUNK_SOURCE_DIR")?.join("docs"))?, folder("TRUNK_STAGING_DIR")?.join("manual"));
    fs::create_dir_all(&out)?;
    pages.iter().try_for_each(|page| fs::write(out.join(page.file()), page.html(&pages)))
}

/// In the order of their titles.
fn read(docs: &Path) -> io::Result<Vec<Page>> {
    let mut pages = Vec::new();
    for entry in fs::read_dir(docs)? {
        let entry = entry?;
        if let Some(name) = entry.file_name().to_string_lossy().strip_suffix(".md") {
            pages.push(Page { name: name.into(), markdown: fs::read_to_string(entry.path())? });
        }
    }
    pages.sort_by(|a, b| {
        a.title()
            .trim_start_matches("The ")
            .to_lowercase()
            .cmp(&b.title().trim_start_matches("The ").to_lowercase())
    });
    Ok(pages)
}

#[cfg(test)]
mod tests {
    use std::collections::HashMap;

    use whyplan_explain::causes::ALL;

    use super::*;

    fn manual() -> HashMap<String, String> {
        let pages = read(&Path::new(env!("CARGO_MANIFEST_DIR")).join("../../docs")).unwrap();
        pages.iter().map(|page| (page.file(), page.html(&pages))).collect()
    }

    #[test]
    fn each_cause_has_a_place_to_link_to() {
        let causes = &manual()["causes.html"];
        for code in ALL.iter().map(|cause| cause.code) {
            assert!(causes.contains(&format!("id=\"{code}\"")), "{code}");
        }
    }

    #[test]
    fn each_link_leads_somewhere() {
        let manual = manual();
        for (name, html) in &manual {
            let targets = html.split("<a href=\"").skip(1).filter_map(|rest| rest.split('"').next());
            for target in targets.filter(|target| !target.starts_with("https:") && *target != "../") {
                let (file, id) = target.split_once('#').unwrap_or((target, ""));
                let page = manual.get(if file.is_empty() { name.as_str() } else { file });
                let is_there =
                    page.is_some_and(|page| id.is_empty() || page.contains(&format!("id=\"{id}\"")));
                assert!(is_there, "{name} links to {target}");
            }
        }
    }
}
