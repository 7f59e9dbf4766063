//! Finds a few fixed words in text. All of a plan passes through this.

use std::ops::Range;

use aho_corasick::{AhoCorasick, AhoCorasickKind, MatchKind};

pub(super) struct WordSearch(AhoCorasick);

impl WordSearch {
    pub fn new(words: &[&'static str], ignores_case: bool) -> Self {
        let mut builder = AhoCorasick::builder();
        builder
            .ascii_case_insensitive(ignores_case)
            .match_kind(MatchKind::LeftmostFirst)
            .kind(Some(AhoCorasickKind::DFA));
        Self(builder.build(words).expect("a few short words fit any automaton"))
    }

    /// In order, and none inside another.
    pub fn find_all<'a>(&'a self, text: &'a str) -> impl Iterator<Item = Range<usize>> + 'a {
        self.0.find_iter(text).map(|hit| hit.range())
    }
}
