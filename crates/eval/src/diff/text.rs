//! A diff of two texts by line, and by word within lines that were replaced.

use similar::{Algorithm, DiffOp, DiffTag, capture_diff_slices};
use whyplan_model::value::show::{HOLE_CLOSE, HOLE_OPEN};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Side {
    Both,
    Old,
    New,
}

/// A line with its line break, in pieces. A piece is flagged when it is what differs.
#[derive(Debug, PartialEq, Eq)]
pub struct Line<'a> {
    pub side: Side,
    pub pieces: Vec<(&'a str, bool)>,
    /// Whether it is so long that all from the first difference to the last is taken as one.
    pub is_coarse: bool,
}

pub fn lines<'a>(old: &'a str, new: &'a str) -> Vec<Line<'a>> {
    let [old, new] = [old, new].map(|text| text.split_inclusive('\n').collect::<Vec<_>>());
    let plain = |side| move |&text: &&'a str| Line { side, pieces: vec![(text, false)], is_coarse: false };
    let mut lines = Vec::new();
    for edit in capture_diff_slices(Algorithm::Myers, &old, &new) {
        let (gone, come) = (&old[edit.old_range()], &new[edit.new_range()]);
        if edit.tag() == DiffTag::Equal {
            lines.extend(gone.iter().map(plain(Side::Both)));
        } else if gone.len() == come.len() {
            let (gone, come): (Vec<_>, Vec<_>) =
                gone.iter().zip(come).map(|(old, new)| by_word(old, new)).unzip();
            lines.extend(gone.into_iter().chain(come));
        } else {
            lines.extend(gone.iter().map(plain(Side::Old)).chain(come.iter().map(plain(Side::New))));
        }
    }
    lines
}

fn by_word<'a>(old: &'a str, new: &'a str) -> (Line<'a>, Line<'a>) {
    let (old_words, new_words) = (words(old), words(new));
    let mut sides = [(old, Vec::new()), (new, Vec::new())];
    let coarse = coarse_edits(&old_words, &new_words);
    let is_coarse = coarse.is_some();
    for edit in coarse.unwrap_or_else(|| capture_diff_slices(Algorithm::Myers, &old_words, &new_words)) {
        for ((rest, pieces), words) in
            sides.iter_mut().zip([&old_words[edit.old_range()], &new_words[edit.new_range()]])
        {
            let (piece, tail) = rest.split_at(words.iter().map(|word| word.len()).sum());
            pieces.extend((!piece.is_empty()).then_some((piece, edit.tag() != DiffTag::Equal)));
            *rest = tail;
        }
    }
    let [(_, old), (_, new)] = sides;
    (Line { side: Side::Old, pieces: old, is_coarse }, Line { side: Side::New, pieces: new, is_coarse })
}

/// `None` unless there are too many words to compare.
fn coarse_edits(old: &[&str], new: &[&str]) -> Option<Vec<DiffOp>> {
    const MAX_WORDS: usize = 20_000;
    let start = old.iter().zip(new).take_while(|(a, b)| a == b).count();
    let end = old[start..].iter().rev().zip(new[start..].iter().rev()).take_while(|(a, b)| a == b).count();
    let (old_len, new_len) = (old.len() - start - end, new.len() - start - end);
    (old_len + new_len > MAX_WORDS).then(|| {
        vec![
            DiffOp::Equal { old_index: 0, new_index: 0, len: start },
            DiffOp::Replace { old_index: start, old_len, new_index: start, new_len },
            DiffOp::Equal { old_index: start + old_len, new_index: start + new_len, len: end },
        ]
    })
}

/// Runs of letters and digits, withheld parts, and every other character by itself.
fn words(mut text: &str) -> Vec<&str> {
    let mut words = Vec::new();
    while let Some(first) = text.chars().next() {
        let length = match first {
            HOLE_OPEN => text.find(HOLE_CLOSE).map_or(text.len(), |at| at + HOLE_CLOSE.len_utf8()),
            _ if first.is_alphanumeric() => text.find(|c: char| !c.is_alphanumeric()).unwrap_or(text.len()),
            _ => first.len_utf8(),
        };
        let (word, rest) = text.split_at(length);
        words.push(word);
        text = rest;
    }
    words
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_changed_word_is_flagged() {
        let lines = lines("set -e\nrun v1 now\n", "set -e\nrun v2 now\n");
        assert_eq!((lines[0].side, &lines[0].pieces[..]), (Side::Both, &[("set -e\n", false)][..]));
        assert_eq!(lines[2].side, Side::New);
        assert_eq!(lines[2].pieces, [("run ", false), ("v2", true), (" now\n", false)]);
    }
}
