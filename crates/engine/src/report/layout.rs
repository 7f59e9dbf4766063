//! Lays a diff out as a [`Breakdown`]: the elements of a collection, a document, or a long text.

use super::{Breakdown, DiffLine, Mark, Piece};
use crate::diff::text::{self, Side};
use crate::diff::{self, Diff, Inner, Item, Nature};
use crate::value::{Kind, Value, embedded, show};
use crate::vocabulary::count;

/// Shorter strings on one line are compared in their cells.
const LONG_STRING: usize = 60;
/// Shorter words decode as base64 by chance.
const SHORTEST_BASE64: usize = 16;
const MOST_LINES: usize = 1000;
const LONGEST_PIECE: usize = 1000;
/// How much unchanged text is kept on each side of a change: in lines, and in characters of a line.
const CONTEXT_LINES: usize = 2;
const CONTEXT_CHARS: usize = 60;
/// Strings in documents in strings are opened to this indent, and no deeper.
const DEEPEST_INDENT: usize = 24;

/// `None` when two cells say it all.
pub(super) fn breakdown(diff: &Diff) -> Option<Breakdown> {
    let mut layout = Layout::default();
    let caption = match &diff.inner {
        Inner::Elements(nature, _) => {
            layout.elements(diff, 0);
            match nature {
                Nature::Set => "A set: elements are paired by their members",
                Nature::MaybeSet => "Read as a set: elements are paired by their members",
                Nature::List | Nature::Lone | Nature::Plain => "Element by element",
            }
            .to_owned()
        }
        _ => layout.strings(diff, 0)?,
    };
    let Layout { mut lines, untouched } = layout;
    if lines.len() > MOST_LINES {
        let rest = format!("{} not shown", count(lines.len() - MOST_LINES, "more line"));
        lines.truncate(MOST_LINES);
        lines.push(DiffLine { mark: Mark::Remark, indent: 0, pieces: vec![Piece::plain(rest)] });
    }
    Some(Breakdown { caption, lines, untouched })
}

/// Two short strings in quotes, with the words that differ set apart. `None` when they share nothing.
pub(super) fn marked_words(diff: &Diff) -> Option<[Vec<Piece>; 2]> {
    let [old, new] = [diff.before.as_str()?, diff.after.as_str()?].map(show::quoted);
    let [old, new] = <[text::Line; 2]>::try_from(text::lines(&old, &new)).ok()?;
    let shared: usize = old.pieces.iter().filter(|(_, differs)| !differs).map(|(text, _)| text.len()).sum();
    let owned = |line: text::Line| {
        line.pieces.into_iter().map(|(text, differs)| Piece { text: text.into(), differs }).collect()
    };
    (shared > "\"\"".len()).then(|| [old, new].map(owned))
}

#[derive(Default)]
struct Layout {
    lines: Vec<DiffLine>,
    untouched: Vec<String>,
}

impl Layout {
    fn line(&mut self, mark: Mark, indent: usize, text: String) {
        self.lines.push(DiffLine { mark, indent, pieces: vec![Piece::plain(text)] });
    }

    /// `label` is `name = ` for a member, and empty for an element.
    fn nested(&mut self, label: &str, diff: &Diff, indent: usize) {
        let (open, close) = match &diff.inner {
            Inner::Same => {
                return self.line(
                    Mark::Context,
                    indent,
                    format!("{label}{}", show::gist(&diff.after, LONGEST_PIECE)),
                );
            }
            Inner::Members(_) => ("{", "}"),
            Inner::Elements(..) => ("[", "]"),
            Inner::Whole => return self.whole(label, diff, indent),
        };
        self.line(Mark::Context, indent, format!("{label}{open}"));
        if diff.items().is_empty() {
            self.members(diff, indent + 1)
        } else {
            self.elements(diff, indent + 1)
        }
        self.line(Mark::Context, indent, close.into());
    }

    fn whole(&mut self, label: &str, diff: &Diff, indent: usize) {
        let mut inner = Layout::default();
        if let Some(caption) = (indent < DEEPEST_INDENT).then(|| inner.strings(diff, indent + 1)).flatten() {
            self.line(Mark::Remark, indent, format!("{label}({caption})"));
            return self.lines.append(&mut inner.lines);
        }
        let plain = |side: &Value| {
            vec![Piece::plain(if label.is_empty() {
                show::gist(side, LONGEST_PIECE)
            } else {
                show::line(side, LONGEST_PIECE)
            })]
        };
        let sides = marked_words(diff).unwrap_or_else(|| [&diff.before, &diff.after].map(plain));
        for ((mark, side), mut pieces) in
            [(Mark::Removed, &diff.before), (Mark::Added, &diff.after)].into_iter().zip(sides)
        {
            pieces.insert(0, Piece::plain(label.to_owned()));
            self.lines.extend((side.kind != Kind::Absent).then_some(DiffLine { mark, indent, pieces }));
        }
    }

    fn members(&mut self, diff: &Diff, indent: usize) {
        let Inner::Members(all) = &diff.inner else { return };
        // Beside a real change, nulls against empties are clutter. Alone, they are the change.
        let is_all_cosmetic = diff.is_cosmetic();
        let is_shown = |member: &Diff| {
            is_all_cosmetic
                || !member.is_cosmetic()
                || [&member.before, &member.after].iter().any(|side| side.kind == Kind::Absent)
        };
        let kept = diff.after.members().iter().filter(|(key, value)| {
            !value.is_blank() && all.binary_search_by(|(other, _)| other.cmp(key)).is_err()
        });
        let kept: Vec<String> = kept
            .take(CONTEXT_CHARS)
            .map(|(key, value)| format!("{} = {}", show::key(key), show::line(value, CONTEXT_CHARS)))
            .collect();
        if !kept.is_empty() {
            self.line(Mark::Context, indent, show::cut(&kept.join(", "), 3 * CONTEXT_CHARS));
        }
        for (key, member) in all.iter().filter(|(_, member)| is_shown(member)) {
            self.nested(&format!("{} = ", show::key(key)), member, indent);
        }
    }

    fn elements(&mut self, diff: &Diff, indent: usize) {
        let has_real_change = diff.is_set() && !diff.is_cosmetic();
        let is_aside = |item: &Item| has_real_change && item.is_noise();
        let aside = diff.items().iter().filter(|item| is_aside(item)).take(MOST_LINES);
        self.untouched.extend(aside.map(|item| show::gist(&item.diff.after, LONGEST_PIECE)));
        let items: Vec<&Item> = diff.items().iter().filter(|item| !is_aside(item)).collect();
        if items.iter().any(|item| item.is_unsought) {
            let remark = "Too many elements look alike to pair them all. One that was edited may show as removed and added.";
            self.line(Mark::Remark, indent, remark.into());
        }
        let context = if diff.is_set() { 0 } else { 1 };
        for stretch in stretches(&items, context, |item| item.diff.is_same() && !item.moved) {
            match stretch {
                Err(skipped) => self.line(Mark::Remark, indent, count(skipped, "unchanged element")),
                Ok(Item { before: Some(from), after: Some(to), moved: true, diff, .. }) => {
                    self.line(
                        Mark::Moved,
                        indent,
                        format!("{}  (from [{from}] to [{to}])", show::gist(&diff.after, LONGEST_PIECE)),
                    );
                    if !diff.is_same() {
                        self.nested("", diff, indent + 1);
                    }
                }
                Ok(item) => self.nested("", &item.diff, indent),
            }
        }
    }

    /// Lays out two long strings, and says how they were compared.
    fn strings(&mut self, diff: &Diff, indent: usize) -> Option<String> {
        let text_of = |side| Value::as_str(side).or(side.is_null().then_some(""));
        let (old, new) = (text_of(&diff.before)?, text_of(&diff.after)?);
        if diff.before.partial && old.trim() == new.trim() {
            let lines = new.lines().take(MOST_LINES);
            self.lines.extend(lines.map(|line| DiffLine {
                mark: Mark::Context,
                indent,
                pieces: vec![piece(line, false, false)],
            }));
            return Some("The text prints the two alike, and does not show how their layout differs".into());
        }
        let documents = diff::compare_documents(old, new);
        let is_encoded = |text: &str| text.len() >= SHORTEST_BASE64;
        let decoded = (is_encoded(old) && is_encoded(new))
            .then(|| embedded::base64_text(old).zip(embedded::base64_text(new)))
            .flatten();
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
                self.nested("", &inner, indent);
                format!("Inside the {}", syntax.name())
            }
            (Some((syntax, _)), _) => {
                self.text(old, new, indent);
                format!("The same {} data, compared as text", syntax.name())
            }
            (None, Some((old, new))) if old != new => {
                self.text(&old, &new, indent);
                "Decoded from base64".into()
            }
            (None, _) => {
                self.text(old, new, indent);
                "Compared as text".into()
            }
        })
    }

    fn text(&mut self, old: &str, new: &str, indent: usize) {
        let lines = text::lines(old, new);
        if lines.iter().any(|line| line.is_coarse) {
            let remark =
                "A line is too long to compare by word. All from its first difference to its last is marked.";
            self.line(Mark::Remark, indent, remark.into());
        }
        for stretch in stretches(&lines, CONTEXT_LINES, |line| line.side == Side::Both) {
            match stretch {
                Err(skipped) => self.line(Mark::Remark, indent, count(skipped, "unchanged line")),
                Ok(line) => {
                    let mark = match line.side {
                        Side::Both => Mark::Context,
                        Side::Old => Mark::Removed,
                        Side::New => Mark::Added,
                    };
                    let is_context = line.side == Side::Both || line.pieces.len() > 1;
                    let pieces = line
                        .pieces
                        .iter()
                        .take(MOST_LINES)
                        .map(|&(text, differs)| piece(text, differs, is_context))
                        .collect();
                    self.lines.push(DiffLine { mark, indent, pieces });
                }
            }
        }
    }
}

/// A line break or a space shows only where it is what differs.
fn piece(text: &str, differs: bool, is_context: bool) -> Piece {
    let mut text = show::visible(if differs { text } else { text.strip_suffix('\n').unwrap_or(text) });
    if differs {
        let (start, end) = (text.len() - text.trim_start().len(), text.trim_end().len());
        text = text.char_indices().map(|(at, c)| if at < start || at >= end { '·' } else { c }).collect();
    }
    let length = text.chars().count();
    let keep = if is_context && !differs { CONTEXT_CHARS } else { LONGEST_PIECE };
    if length > 3 * keep {
        text = format!("{} … {}", show::head(&text, keep), &text[show::head(&text, length - keep).len()..]);
    }
    Piece { text, differs }
}

/// The items that differ or lie within `context` of one, and for each run of others its length.
fn stretches<T>(items: &[T], context: usize, is_unchanged: impl Fn(&T) -> bool) -> Vec<Result<&T, usize>> {
    let is_near_change = |at: usize| {
        !items[at.saturating_sub(context)..items.len().min(at + context + 1)].iter().all(&is_unchanged)
    };
    let mut stretches = Vec::new();
    for (at, item) in items.iter().enumerate() {
        match (is_near_change(at), stretches.last_mut()) {
            (true, _) => stretches.push(Ok(item)),
            (false, Some(Err(skipped))) => *skipped += 1,
            (false, _) => stretches.push(Err(1)),
        }
    }
    stretches
}
