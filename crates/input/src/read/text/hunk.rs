//! A hunk of a unified diff. Its markers look like a plan's, and are not.
//!
//! ```text
//! @@ -4,3 +4,3 @@ resource "a_b" "c" {
//! -  size = 1
//! +  size = 2
//! ```

use super::Line;

/// How many of `lines` are a hunk, if the first one opens one.
pub(super) fn length(lines: &[Line]) -> Option<usize> {
    // `clean` takes the `@@` off a line that has them at both ends.
    let opening = lines.first()?.text.trim_start_matches('@').strip_prefix(" -")?;
    let (old, rest) = opening.split_once(" +")?;
    let (mut old, mut new) = (size(old)?, size(rest.split(' ').next()?)?);
    let is_inside = |line: &&Line| {
        let (in_old, in_new) = match line.text.chars().next() {
            Some('-') => (1, 0),
            Some('+') => (0, 1),
            Some(' ') | None => (1, 1),
            Some('\\') => (0, 0),
            Some(_) => return false,
        };
        let has_room = old >= in_old && new >= in_new;
        (old, new) = (old.saturating_sub(in_old), new.saturating_sub(in_new));
        has_room
    };
    Some(1 + lines[1..].iter().take_while(is_inside).count())
}

/// Of `4,3`, or of `4`, which is one line.
fn size(range: &str) -> Option<usize> {
    let (start, size) = range.split_once(',').unwrap_or((range, "1"));
    start.parse::<usize>().and(size.parse()).ok()
}
