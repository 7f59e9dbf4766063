//! Finds a few fixed words in text, by a look at three bytes at a time.
//!
//! All of a plan passes through this. An automaton takes several times as long, since each step waits for the last.

use std::ops::Range;

const WINDOW: usize = 3;
/// Each place in the window has so many bits, and words beyond that number share them.
const BITS: usize = 21;
const COMPLETE: u64 = ((1 << BITS) - 1) << (BITS * (WINDOW - 1));

pub(super) struct Sieve {
    words: Vec<&'static str>,
    ignores_case: bool,
    /// By byte, the words that have it at each place in the window.
    places: [u64; 256],
}

impl Sieve {
    /// No word may be shorter than three bytes.
    pub fn new(words: &[&'static str], ignores_case: bool) -> Self {
        let mut places = [0; 256];
        for (number, word) in words.iter().enumerate() {
            for (place, byte) in word.bytes().take(WINDOW).enumerate() {
                for spelling in [byte, if ignores_case { byte.to_ascii_uppercase() } else { byte }] {
                    places[usize::from(spelling)] |= 1 << (BITS * place + number % BITS);
                }
            }
        }
        Self { words: words.to_vec(), ignores_case, places }
    }

    /// In order, and none inside another.
    pub fn find_all<'a>(&'a self, text: &'a str) -> impl Iterator<Item = Range<usize>> + 'a {
        let mut from = 0;
        std::iter::from_fn(move || self.find(text.as_bytes(), from).inspect(|hit| from = hit.end))
    }

    fn find(&self, text: &[u8], from: usize) -> Option<Range<usize>> {
        let (mut matched, mut end) = (0_u64, from);
        while let Some(&byte) = text.get(end) {
            end += 1;
            matched = ((matched << BITS) | ((1 << BITS) - 1)) & self.places[usize::from(byte)];
            if matched & COMPLETE != 0
                && let Some(length) = self.word_at(&text[end - WINDOW..], matched >> (BITS * (WINDOW - 1)))
            {
                return Some(end - WINDOW..end - WINDOW + length);
            }
        }
        None
    }

    #[cold]
    fn word_at(&self, text: &[u8], candidates: u64) -> Option<usize> {
        let words =
            self.words.iter().enumerate().filter(|(number, _)| (candidates >> (number % BITS)) & 1 == 1);
        let is_there = |word: &&[u8]| {
            text.get(..word.len()).is_some_and(|start| {
                start == *word || (self.ignores_case && start.eq_ignore_ascii_case(word))
            })
        };
        words.map(|(_, word)| word.as_bytes()).find(is_there).map(<[u8]>::len)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn words_are_found_at_either_end_and_after_false_starts() {
        let found = |ignores_case, text| {
            Sieve::new(&["key", "pass"], ignores_case).find_all(text).collect::<Vec<_>>()
        };
        assert_eq!(found(true, "KEYpaspass é keKey"), [0..3, 6..10, 16..19]);
        assert_eq!(found(false, "KEY pas keykey"), [8..11, 11..14]);
    }
}
