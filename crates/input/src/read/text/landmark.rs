//! The lines around the changes: those that say where in a plan we are, and those that say nothing.

use super::{Level, Line, header};
use crate::read::tally::Tally;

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
    Summary(Tally),
    NoChanges,
    Failed,
    /// The note before deferred changes.
    Partial,
    /// The heading of the actions that `-invoke` names.
    Invocations,
    Outputs,
    /// The sentence that ends a plan which changes no resource but some outputs.
    OnlyOutputs,
    RefreshOnly,
    Targeted,
    /// Markdown or HTML around a block of code.
    Fence,
}

/// What Terraform is busy with, by a line that it prints as it goes.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Progress {
    Refresh,
    Apply,
    /// It happens in both.
    Other,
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
    "Terraform has checked",
    "Either you have not created",
    "Your configuration already matches",
    "You are creating a plan with",
    "The -target",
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
const PROGRESS: &[(&str, Progress)] = &[
    ("Refreshing", Progress::Refresh),
    ("Preparing import", Progress::Refresh),
    ("Creating", Progress::Apply),
    ("Creation complete", Progress::Apply),
    ("Modifying", Progress::Apply),
    ("Modifications complete", Progress::Apply),
    ("Destroying", Progress::Apply),
    ("Destruction complete", Progress::Apply),
    ("Importing", Progress::Apply),
    ("Import complete", Progress::Apply),
    ("Reading", Progress::Other),
    ("Read complete", Progress::Other),
    ("Still ", Progress::Other),
    ("Opening", Progress::Other),
    ("Open complete", Progress::Other),
    ("Renew", Progress::Other),
    ("Closing", Progress::Other),
    ("Close complete", Progress::Other),
    ("Deferred due to", Progress::Other),
    ("Configuration unknown", Progress::Other),
    ("Drift detected", Progress::Other),
];
const NO_CHANGES: &[&str] = &[
    "No changes. Your infrastructure",
    "No changes. Infrastructure is up",
    "No changes. No objects need",
    "No current changes. This plan requires",
];
const ERRORS: &[&str] = &[
    "Error: ",
    "Error running plan",
    "Error refreshing state",
    "Error acquiring the state lock",
    "Operation failed: ",
    "Interrupt received",
    "Plan Error",
    "Plan Failed",
    "##[error]",
    "::error",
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
    if line.starts_with('"') || [" = ", ": \"", "\":\"", "  \""].iter().any(|sign| line.contains(sign)) {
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
        _ if NO_CHANGES.iter().any(|start| line.starts_with(start)) => Landmark::NoChanges,
        _ if line.starts_with("Planning failed. ") => Landmark::Failed,
        _ if line.starts_with("Note: This is a partial plan") => Landmark::Partial,
        _ if line.ends_with("will invoke the following action(s):") => Landmark::Invocations,
        _ if line.starts_with("You can apply this plan to save") => Landmark::OnlyOutputs,
        _ if line.starts_with("Changes to Outputs:") => Landmark::Outputs,
        _ if line.starts_with("This is a refresh-only plan") => Landmark::RefreshOnly,
        _ if says_targeted(line) => Landmark::Targeted,
        _ => return summary(line).or_else(|| project(line)),
    })
}

fn summary(line: &str) -> Option<Landmark<'_>> {
    let (_, counts) = line.split_once("Plan:")?;
    let number = |verb: &str| counts.split_once(verb)?.0.rsplit([' ', '*']).next()?.parse().ok();
    Some(Landmark::Summary(Tally {
        import: number(" to import").unwrap_or(0),
        add: number(" to add")?,
        change: number(" to change")?,
        destroy: number(" to destroy")?,
        forget: number(" to forget"),
        invoke: number(" to invoke").unwrap_or(0),
    }))
}

/// Whether the line is the warning that a plan was made with `-target` or `-exclude`.
pub(in crate::read) fn says_targeted(line: &str) -> bool {
    line.contains("Resource targeting is in effect") || line.contains("You used the -target option")
}

/// Whether the line opens an error, of Terraform or of what ran it.
pub(super) fn is_error(line: &Line) -> bool {
    let text = line.text.trim_start_matches([' ', '│', '*']);
    // With `-detailed-exitcode`, that status only says that there are changes.
    let has_changes =
        || ["code 2", "status 2"].iter().any(|end| text.trim_end_matches(['.', ' ']).ends_with(end));
    (line.level == Level::Error || ERRORS.iter().any(|start| text.starts_with(start))) && !has_changes()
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

pub(super) fn progress(line: &str) -> Option<Progress> {
    let (_, words) =
        line.split_once(": ").filter(|(address, _)| address.contains('.') && !address.contains(" = "))?;
    PROGRESS.iter().find(|(start, _)| words.starts_with(start)).map(|(_, progress)| *progress)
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
