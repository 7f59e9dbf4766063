//! Joins the comments that Atlantis makes of a long output. It splits anywhere, even inside a word.
//!
//! ````text
//!       ~ subn
//! ```
//! </details>
//! <br>
//!
//! **Warning**: Output length greater than max comment size. Continued in next comment.
//!
//! Continued plan output from previous comment.
//! <details><summary>Show Output</summary>
//!
//! ```diff
//! et_id = "a" -> "b"
//! ````
//!
//! A notice without its partner stays, and is then read as one of truncation. A comment that is lost between two
//! others shows only where the changes no longer add up.

use super::token::{self, Marker};
use super::{Line, landmark};

/// The most lines between two comments, which a page fills with the author and the date.
const MAX_GAP_LENGTH: usize = 40;

pub(super) fn joined(lines: Vec<Line<'_>>) -> Vec<Line<'_>> {
    if !lines.iter().any(|line| is_farewell(&line.text)) {
        return lines;
    }
    let (mut all, mut at) = (Vec::<Line>::new(), 0);
    while let Some(line) = lines.get(at) {
        at += 1;
        let Some(gap) = is_farewell(&line.text).then(|| gap(&lines[at..])).flatten() else {
            all.push(line.clone());
            continue;
        };
        at += gap;
        at += lines[at..].iter().take_while(|line| is_wrapping(&line.text)).count();
        while all.pop_if(|line| is_wrapping(&line.text)).is_some() {}
        let closes = all.pop_if(|line| line.text.trim() == "```").is_some();
        let opens = lines.get(at).is_some_and(|line| line.text.trim() == "```diff");
        at += usize::from(opens);
        // Only the fences show whether the split fell at the end of a line.
        if closes
            && opens
            && let (Some(last), Some(next)) = (all.last_mut(), lines.get(at))
            && goes_on(&last.text, &next.text)
        {
            // The second half of an arrow, at the start of a line, has been taken for a mark of quotation.
            if is_in_arrow(&last.text) && !next.text.starts_with('>') {
                last.text.to_mut().push_str("> ");
            }
            last.text.to_mut().push_str(&next.text);
            at += 1;
        }
    }
    all
}

fn is_farewell(line: &str) -> bool {
    line.trim_end().ends_with("max comment size. Continued in next comment.")
}

/// How many of `lines` lead up to the next comment's content.
fn gap(lines: &[Line]) -> Option<usize> {
    let is_greeting = |line: &&Line| {
        let line = line.text.trim();
        line.starts_with("Continued ") && line.contains("from previous comment.")
    };
    let between = lines.iter().take(MAX_GAP_LENGTH).take_while(|line| !landmark::is_of_plan(&line.text));
    between.enumerate().find(|(_, line)| is_greeting(line)).map(|(at, _)| at + 1)
}

fn is_wrapping(line: &str) -> bool {
    let line = line.trim();
    matches!(line, "" | "<br>" | "</details>" | "Show Output") || line.starts_with("<details")
}

fn is_in_arrow(last: &str) -> bool {
    last.ends_with(" -") && last.contains('=') && last.matches('"').count().is_multiple_of(2)
}

/// A copy may have lost the empty line that a split between two lines leaves.
fn goes_on(last: &str, next: &str) -> bool {
    let (marker, rest) = token::marker(next);
    let is_marked =
        marker != Marker::None && next.trim_start().split(' ').next().is_some_and(|word| word.len() < 4);
    let is_line = (is_marked && next.trim_start().contains(' ') && !rest.is_empty())
        || (next.starts_with("    ") && !rest.starts_with('='))
        || landmark::is_of_plan(next);
    let is_begun = !token::marker(last).1.trim_matches(['#', '/', '<', '=', '+', '-', ' ']).is_empty();
    let is_in_string = last.matches('"').count() % 2 == 1;
    !is_line || !is_begun || is_in_string
}
