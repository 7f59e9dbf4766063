//! The lines around the changes: those that say where in a plan we are, and those that say nothing.

use super::header;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Landmark<'a> {
    /// An Atlantis comment's heading for one project.
    Project(&'a str, Option<&'a str>),
    Drift,
    /// The legend, which comes before the changes.
    Legend,
    Changes {
        errored: bool,
    },
    /// To add, to change and to destroy.
    Summary([usize; 3]),
    NoChanges,
    Outputs,
    RefreshOnly,
    Targeted,
    /// Markdown or HTML around a block of code.
    Fence,
}

/// Each of these starts a paragraph that holds nothing about any change.
const PARAGRAPHS: &[&str] = &[
    "Refreshing Terraform state",
    "The refreshed state",
    "Resource actions are",
    "Terraform detected the",
    "Unless you have made",
    "Terraform has compared",
    "This means that Terraform",
    "You can apply this plan",
    "Saved the plan to",
    "This plan was saved to",
    "To perform exactly",
    "terraform apply",
    "Note: You didn't",
    "Do you want to perform",
    "Enter a value",
    "Acquiring state lock",
    "Releasing state lock",
];
const PROGRESS: &[&str] = &[
    "Refreshing",
    "Reading",
    "Read complete",
    "Preparing import",
    "Still ",
    "Creating",
    "Creation complete",
    "Modifying",
    "Modifications complete",
    "Destroying",
    "Destruction complete",
    "Opening",
    "Closing",
    "Drift detected",
];
const LEGEND: &[&str] = &["create", "update in-place", "destroy", "read (data", "forget"];

pub(super) fn find(line: &str) -> Option<Landmark<'_>> {
    let line = line.trim();
    if line.starts_with("```")
        || line.starts_with("~~~")
        || line.starts_with("</details")
        || line.starts_with("</pre")
    {
        return Some(Landmark::Fence);
    }
    // A value may say anything.
    if line.contains(" = ") || line.starts_with('"') || line.contains(": \"") || line.contains("  \"") {
        return None;
    }
    Some(match line {
        _ if line.contains("will perform the following actions") => Landmark::Changes { errored: false },
        _ if line.contains("planned the following actions, but") => Landmark::Changes { errored: true },
        _ if line.contains("used the selected providers")
            || line.contains("execution plan has been generated") =>
        {
            Landmark::Legend
        }
        _ if line.contains("Objects have changed outside of") => Landmark::Drift,
        _ if line.starts_with("No changes. ") || line == "No changes." => Landmark::NoChanges,
        _ if line.starts_with("Changes to Outputs:") => Landmark::Outputs,
        _ if line.starts_with("This is a refresh-only plan") => Landmark::RefreshOnly,
        _ if line.contains("Resource targeting is in effect") => Landmark::Targeted,
        _ => return summary(line).or_else(|| project(line)),
    })
}

fn summary(line: &str) -> Option<Landmark<'_>> {
    let (_, counts) = line.split_once("Plan:")?;
    let number = |verb: &str| counts.split_once(verb)?.0.rsplit([' ', '*']).next()?.parse().ok();
    Some(Landmark::Summary([number(" to add")?, number(" to change")?, number(" to destroy")?]))
}

fn project(line: &str) -> Option<Landmark<'_>> {
    if !line.starts_with("###") && !line.starts_with("Ran Plan for") {
        return None;
    }
    let field = |name: &str| line.split_once(name)?.1.split(' ').next().map(|value| value.trim_matches('`'));
    let by_folder =
        || Some(Landmark::Project(field("dir: ")?, field("workspace: ").filter(|name| *name != "default")));
    field("project: ").map(|name| Landmark::Project(name, None)).or_else(by_folder)
}

/// Whether only a plan has such a line.
pub(super) fn is_of_plan(line: &str) -> bool {
    find(line).is_some_and(|landmark| landmark != Landmark::Fence) || header::opens_change(line)
}

/// Whether the line cannot be part of a change's body.
pub(super) fn ends_body(line: &str) -> bool {
    find(line).is_some() || header::opens_change(line) || is_rule(line)
}

pub(super) fn starts_paragraph(line: &str) -> bool {
    let line = line.trim().replace("OpenTofu", "Terraform").replacen("tofu ", "terraform ", 1);
    PARAGRAPHS.iter().any(|start| line.starts_with(start))
}

/// What a refresh or an apply prints as it goes.
pub(super) fn is_progress(line: &str) -> bool {
    let words =
        line.split_once(": ").filter(|(address, _)| address.contains('.') && !address.contains(" = "));
    words.is_some_and(|(_, words)| PROGRESS.iter().any(|start| words.starts_with(start)))
}

/// A line of the legend, or one that is only drawn.
pub(super) fn is_filler(line: &str) -> bool {
    let words = line.trim_start_matches([' ', '+', '-', '~', '!', '/', '<', '=', '.']);
    let is_legend = words.len() < line.trim_start().len()
        && !words.contains(['=', '{', '_'])
        && LEGEND.iter().any(|start| words.starts_with(start));
    is_legend
        || is_rule(line)
        || matches!(line.trim(), "╷" | "╵")
        || line.trim_start().starts_with("<details")
}

fn is_rule(line: &str) -> bool {
    let line = line.trim();
    line.len() >= 12 && line.chars().all(|c| matches!(c, '─' | '-'))
}
