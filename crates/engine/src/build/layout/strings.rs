//! Lays out two long strings: as documents where they hold some, and otherwise line by line.

use std::collections::HashSet;

use whyplan_base::count;
use whyplan_eval::diff::text::{self, Line, Side};
use whyplan_eval::diff::{self, Diff};
use whyplan_eval::redact::Redactor;
use whyplan_model::value::{Value, embedded, show};
use whyplan_report::{DiffLine, Mark, Piece, Redact};

use super::{CONTEXT_CHARS, Layout, MAX_LINES, MAX_PIECE_LENGTH, Stretch, has_changed_hole, stretches};
use crate::build::Audience;
use crate::build::needed::{self, MIN_BASE64_LENGTH};

/// Shorter strings on one line are compared in their cells.
const LONG_STRING: usize = 60;
/// How many unchanged lines are kept on each side of a change.
const CONTEXT_LINES: usize = 2;
/// So many lines show the public how the white space differs.
const MAX_RESPACED: usize = 2;

impl Layout<'_> {
    /// Says how they were compared. `None` when they are no strings, or short enough for their cells.
    pub(super) fn strings(&mut self, diff: &Diff, indent: usize) -> Option<String> {
        let text_of = |side| Value::as_str(side).or(side.is_null().then_some(""));
        let (old, new) = (text_of(&diff.before)?, text_of(&diff.after)?);
        let is_public = self.audience == Audience::Public;
        if diff.before.partial && old.trim() == new.trim() {
            if is_public {
                self.line(Mark::Remark, indent, count(new.lines().count(), "line") + " printed alike");
            } else {
                let line = |line| DiffLine {
                    mark: Mark::Context,
                    indent,
                    pieces: vec![piece(self.redactor, line, false, false)],
                };
                self.lines.extend(new.lines().take(MAX_LINES).map(line));
            }
            return Some("The text prints the two alike, and does not show how their layout differs".into());
        }
        let documents = diff::compare_documents(old, new);
        let decoded = decoded(old, new);
        let is_short = |text: &&str| text.len() <= LONG_STRING && !text.trim_end().contains('\n');
        if documents.is_none()
            && decoded.is_none()
            && !diff.before.partial
            && !diff.after.partial
            && [old, new].iter().all(is_short)
        {
            return None;
        }
        Some(match (documents, decoded) {
            (Some((syntax, inner)), _) if !inner.is_same() => {
                self.nested("", &if is_public { needed::cut(&inner) } else { inner }, indent);
                format!("Inside the {}", syntax.name())
            }
            (Some((syntax, _)), _) if is_public => {
                self.line(Mark::Remark, indent, "Only the layout or the order of keys differs".into());
                format!("The same {} data", syntax.name())
            }
            (Some((syntax, _)), _) => {
                self.text(old, new, indent);
                format!("The same {} data, compared as text", syntax.name())
            }
            (None, Some((old, new))) if old != new => {
                // What is decoded may be a document on one line.
                let sides = [&old, &new].map(|text| Value::string(text));
                let [before, after] = sides;
                if self.strings(&Diff { before, after, ..diff.clone() }, indent).is_none() {
                    self.text(&old, &new, indent);
                }
                "Decoded from base64".into()
            }
            (None, Some(_)) if is_public => {
                self.line(Mark::Remark, indent, "Only the encoding differs".into());
                "The same text in base64".into()
            }
            (None, _) => {
                self.text(old, new, indent);
                "Compared as text".into()
            }
        })
    }

    fn text(&mut self, old: &str, new: &str, indent: usize) {
        let mut lines = text::lines(old, new);
        if lines.iter().any(|line| line.is_coarse) {
            let remark =
                "A line is too long to compare by word. All from its first difference to its last is marked.";
            self.line(Mark::Remark, indent, remark.into());
        }
        let mut context = CONTEXT_LINES;
        if self.audience == Audience::Public {
            context = 0;
            let repeated = leave_out_repeats(&mut lines, old, new);
            if repeated > 0 {
                let remark =
                    format!("{} with other white space or in another place", count(repeated, "line"));
                self.line(Mark::Remark, indent, remark);
            }
        }
        let is_hole_replaced = lines.iter().any(has_changed_hole);
        for stretch in stretches(&lines, context, |line| line.side == Side::Both) {
            match stretch {
                Stretch::Skipped(skipped) => {
                    self.line(Mark::Remark, indent, count(skipped, "unchanged line"))
                }
                Stretch::Shown(line) => {
                    let mark = match line.side {
                        Side::Both => Mark::Context,
                        Side::Old => Mark::Removed,
                        Side::New => Mark::Added,
                    };
                    let is_context = line.side == Side::Both || line.pieces.len() > 1;
                    let pieces = line
                        .pieces
                        .iter()
                        .take(MAX_LINES)
                        .map(|&(text, differs)| {
                            if differs && is_hole_replaced && line.side == Side::New {
                                piece(self.redactor, &show::as_new(text), differs, is_context)
                            } else {
                                piece(self.redactor, text, differs, is_context)
                            }
                        })
                        .collect();
                    self.lines.push(DiffLine { mark, indent, pieces });
                }
            }
        }
    }
}

/// The two texts, where both are in base64, or one is and the other is a script or a document.
fn decoded(old: &str, new: &str) -> Option<(String, String)> {
    let decode = |text: &str| embedded::base64_text(text).filter(|_| text.len() >= MIN_BASE64_LENGTH);
    let plain = |text: &str| needed::has_parts(text).then(|| text.to_owned());
    match (decode(old), decode(new)) {
        (None, None) => None,
        (before, after) => before.or_else(|| plain(old)).zip(after.or_else(|| plain(new))),
    }
}

/// Takes out the changed lines whose words are on the other side too, as all are when the line ends change. The
/// first few keep the white space that differs. Tells how many there are in the new text.
fn leave_out_repeats(lines: &mut Vec<Line>, old: &str, new: &str) -> usize {
    let words = |text: &str| text.split_whitespace().collect::<String>();
    let [old, new] = [old, new].map(|text| text.lines().map(words).collect::<HashSet<_>>());
    let mut seen = [0, 0];
    lines.retain_mut(|line| {
        let own: String = line.pieces.iter().map(|(text, _)| words(text)).collect();
        let (other, seen) = match line.side {
            Side::Both => return true,
            Side::Old => (&new, &mut seen[0]),
            Side::New => (&old, &mut seen[1]),
        };
        if !own.contains(char::is_alphanumeric) || !other.contains(&own) {
            return true;
        }
        *seen += 1;
        let is_respaced = line.pieces.len() > 1
            && line.pieces.iter().all(|(text, differs)| !differs || text.trim().is_empty());
        line.pieces.iter_mut().filter(|(text, _)| !text.trim().is_empty()).for_each(|(text, _)| *text = "…");
        is_respaced && *seen <= MAX_RESPACED
    });
    seen[1]
}

/// A line break or a space shows only where it is what differs.
fn piece(redactor: &Redactor, text: &str, differs: bool, is_context: bool) -> Piece {
    let mut text = show::visible(if differs { text } else { text.strip_suffix('\n').unwrap_or(text) });
    if differs {
        let (start, end) = (text.len() - text.trim_start().len(), text.trim_end().len());
        text = text.char_indices().map(|(at, c)| if at < start || at >= end { '·' } else { c }).collect();
    }
    let length = text.chars().count();
    let keep = if is_context && !differs { CONTEXT_CHARS } else { MAX_PIECE_LENGTH };
    if length > 3 * keep {
        text = format!("{} … {}", show::head(&text, keep), &text[show::head(&text, length - keep).len()..]);
    }
    Piece { text: redactor.shown(text), differs }
}
