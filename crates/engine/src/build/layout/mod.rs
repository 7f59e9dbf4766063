//! Lays a diff out as a [`Breakdown`]: the elements of a collection, a document, or a long text.

mod strings;

use whyplan_base::count;
use whyplan_eval::diff::{Diff, Inner, Item, Nature, text};
use whyplan_eval::redact::Redactor;
use whyplan_model::value::{Kind, Value, show};
use whyplan_report::{Breakdown, DiffLine, Mark, Piece, Redact, Text};

use super::needed;
use crate::build::Audience;

const MAX_LINES: usize = 1000;
const MAX_PIECE_LENGTH: usize = 1000;
/// How many unchanged characters of a line are kept on each side of a change.
const CONTEXT_CHARS: usize = 60;
/// Strings in documents in strings are opened to this indent, and no deeper.
const MAX_INDENT: usize = 24;

/// `None` when two cells say it all. For the public, `diff` is one that [`needed::cut`] gives.
pub(super) fn breakdown(redactor: &Redactor, diff: &Diff, audience: Audience) -> Option<Breakdown> {
    let mut layout = Layout::new(redactor, audience);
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
    let Layout { mut lines, untouched, .. } = layout;
    if lines.len() > MAX_LINES {
        let rest = format!("{} not shown", count(lines.len() - MAX_LINES, "more line"));
        lines.truncate(MAX_LINES);
        lines.push(DiffLine {
            mark: Mark::Remark,
            indent: 0,
            pieces: vec![Piece::plain(redactor.shown(rest))],
        });
    }
    Some(Breakdown { caption: redactor.shown(caption), lines, untouched })
}

/// Two short strings in quotes, with the words that differ set apart. `None` when they share nothing.
pub(super) fn marked_words(redactor: &Redactor, diff: &Diff) -> Option<[Vec<Piece>; 2]> {
    let lines = text::lines(diff.before.as_str()?, diff.after.as_str()?);
    let [old, new] = <[text::Line; 2]>::try_from(lines).ok()?;
    let old_has_hole = has_changed_hole(&old);
    let in_quotes = |line: text::Line| {
        let mut pieces = vec![("\"".to_owned(), false)];
        for (text, differs) in line.pieces.into_iter().chain([("", false)]) {
            let text = if text.is_empty() {
                "\"".into()
            } else if differs && line.side == text::Side::New && old_has_hole {
                show::in_quotes(&show::as_new(text))
            } else {
                show::in_quotes(text)
            };
            match pieces.last_mut() {
                Some((last, did_differ)) if *did_differ == differs => *last += &text,
                _ => pieces.push((text, differs)),
            }
        }
        pieces.into_iter().map(|(text, differs)| Piece { text: redactor.shown(text), differs }).collect()
    };
    let is_any_shared = old.side == text::Side::Old && old.pieces.iter().any(|(_, differs)| !differs);
    (is_any_shared && new.side == text::Side::New).then(|| [old, new].map(in_quotes))
}

fn has_changed_hole(line: &text::Line) -> bool {
    let is_changed = |differs: bool| differs || line.pieces.len() == 1;
    line.side == text::Side::Old
        && line.pieces.iter().any(|(text, differs)| is_changed(*differs) && text.contains(show::HOLE_OPEN))
}

struct Layout<'a> {
    redactor: &'a Redactor,
    audience: Audience,
    lines: Vec<DiffLine>,
    untouched: Vec<Text>,
}

impl<'a> Layout<'a> {
    fn new(redactor: &'a Redactor, audience: Audience) -> Self {
        Self { redactor, audience, lines: Vec::new(), untouched: Vec::new() }
    }

    fn line(&mut self, mark: Mark, indent: usize, text: String) {
        self.lines.push(DiffLine { mark, indent, pieces: vec![Piece::plain(self.redactor.shown(text))] });
    }

    /// `label` is `name = ` for a member, and empty for an element.
    fn nested(&mut self, label: &str, diff: &Diff, indent: usize) {
        let (open, close) = match &diff.inner {
            Inner::Same => {
                return self.line(
                    Mark::Context,
                    indent,
                    format!("{label}{}", show::gist(&diff.after, MAX_PIECE_LENGTH)),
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
        let mut inner = Layout::new(self.redactor, self.audience);
        if let Some(caption) = (indent < MAX_INDENT).then(|| inner.strings(diff, indent + 1)).flatten() {
            self.line(Mark::Remark, indent, format!("{label}({caption})"));
            return self.lines.append(&mut inner.lines);
        }
        let redactor = self.redactor;
        let plain = |side: &Value| {
            let show = if label.is_empty() { show::gist } else { show::line };
            vec![Piece::plain(redactor.shown(show(side, MAX_PIECE_LENGTH)))]
        };
        let sides = marked_words(redactor, diff).unwrap_or_else(|| match self.audience {
            Audience::Public => needed::sides(diff).each_ref().map(plain),
            Audience::Private => [&diff.before, &diff.after].map(plain),
        });
        for ((mark, side), mut pieces) in
            [(Mark::Removed, &diff.before), (Mark::Added, &diff.after)].into_iter().zip(sides)
        {
            pieces.insert(0, Piece::plain(redactor.shown(label)));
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
        let mut kept: Vec<String> = kept
            .take(CONTEXT_CHARS)
            .map(|(key, value)| format!("{} = {}", show::key(key), show::line(value, CONTEXT_CHARS)))
            .collect();
        if self.audience == Audience::Public && diff.after.partial {
            kept.push("…".into());
        }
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
        let aside = diff.items().iter().filter(|item| is_aside(item));
        match (self.audience, aside.clone().count()) {
            (_, 0) => {}
            (Audience::Public, number) => {
                let remark =
                    format!("{} that Terraform also shows as changed", count(number, "untouched element"));
                self.line(Mark::Remark, indent, remark);
            }
            (Audience::Private, _) => {
                let gists = aside.take(MAX_LINES).map(|item| show::gist(&item.diff.after, MAX_PIECE_LENGTH));
                self.untouched.extend(self.redactor.all_shown(gists));
            }
        }
        let items: Vec<&Item> = diff.items().iter().filter(|item| !is_aside(item)).collect();
        if items.iter().any(|item| item.is_unsought) {
            let remark = "Too many elements look alike to pair them all. One that was edited may show as \
                          removed and added.";
            self.line(Mark::Remark, indent, remark.into());
        }
        let context = if diff.is_set() || self.audience == Audience::Public { 0 } else { 1 };
        for stretch in stretches(&items, context, |item| item.diff.is_same() && !item.moved) {
            match stretch {
                Stretch::Skipped(skipped) => {
                    self.line(Mark::Remark, indent, count(skipped, "unchanged element"))
                }
                Stretch::Shown(Item { before: Some(from), after: Some(to), moved: true, diff, .. }) => {
                    self.line(
                        Mark::Moved,
                        indent,
                        format!("{}  (from [{from}] to [{to}])", show::gist(&diff.after, MAX_PIECE_LENGTH)),
                    );
                    if !diff.is_same() {
                        self.nested("", diff, indent + 1);
                    }
                }
                Stretch::Shown(item) => self.nested("", &item.diff, indent),
            }
        }
    }
}

enum Stretch<'a, T> {
    Shown(&'a T),
    /// This many items in a row are left out.
    Skipped(usize),
}

/// Shows the items that differ or lie within `context` of one, and skips the others.
fn stretches<T>(items: &[T], context: usize, is_unchanged: impl Fn(&T) -> bool) -> Vec<Stretch<'_, T>> {
    let is_near_change = |at: usize| {
        !items[at.saturating_sub(context)..items.len().min(at + context + 1)].iter().all(&is_unchanged)
    };
    let mut stretches = Vec::new();
    for (at, item) in items.iter().enumerate() {
        match (is_near_change(at), stretches.last_mut()) {
            (true, _) => stretches.push(Stretch::Shown(item)),
            (false, Some(Stretch::Skipped(skipped))) => *skipped += 1,
            (false, _) => stretches.push(Stretch::Skipped(1)),
        }
    }
    stretches
}
