//! Breaks up a change whose line breaks were lost, as they are between single backticks in Markdown.
//!
//! ```text
//! ~ resource "a_b" "c" { id = "x" ~ size = 1 -> 2 # (3 unchanged attributes hidden) }
//! ```
//!
//! The lines of a heredoc cannot be told apart again, and end up unread.

const MARKERS: &[&str] = &["~", "+", "-", "-/+", "+/-", "<="];

/// `None` unless the line opens a resource and goes on into its body.
pub(super) fn lines(line: &str) -> Option<Vec<String>> {
    let (before, _) = line.split_once(" resource \"").filter(|(before, _)| !before.contains(" = "))?;
    let (_, body) = line[before.len()..].split_once("\" { ")?;
    if !body.contains(" = ") {
        return None;
    }
    let words = words(line);
    let mut lines = vec![String::new()];
    let mut in_comment = false;
    for (at, word) in words.iter().enumerate() {
        let [previous, next] = [at.checked_sub(1), Some(at + 1)]
            .map(|at| at.and_then(|at| words.get(at)).copied().unwrap_or_default());
        let is_note = *word == "#" && matches!(next, "forces" | "whitespace");
        let follows_opening = matches!(previous, "{" | "[" | "jsonencode(" | "replacement" | "changes")
            && !is_note
            && !matches!(*word, "->" | "force" | "in" | "pending)");
        let is_named = (next == "="
            || (next == "{" && !word.starts_with('"') && !matches!(*word, "=" | "->")))
            && !MARKERS.contains(&previous);
        let closes = word.starts_with(['}', ']', ')']);
        let starts =
            MARKERS.contains(word) || (*word == "#" && !is_note) || *word == "Plan:" || is_named || closes;
        if starts || follows_opening || (previous.ends_with(',') && !in_comment) {
            lines.push(String::new());
            in_comment = matches!(*word, "#" | "Plan:");
        }
        lines.last_mut()?.extend([" ", word]);
    }
    Some(lines)
}

/// Split at the spaces outside quotes.
fn words(line: &str) -> Vec<&str> {
    let (mut is_quoted, mut is_escaped) = (false, false);
    let is_gap = |c: char| {
        is_quoted ^= c == '"' && !is_escaped;
        is_escaped = is_quoted && c == '\\' && !is_escaped;
        c == ' ' && !is_quoted
    };
    line.split(is_gap).filter(|word| !word.is_empty()).collect()
}
