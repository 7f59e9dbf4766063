//! Finds a few fixed words in text, at sixteen places at a time.
//!
//! All of a plan passes through this. The words are split into eight groups, and each half of each byte rules some
//! groups out. aho-corasick does the like, but not in WebAssembly, where it takes several times as long.

use std::ops::Range;

use wide::u8x16;

const LANES: usize = 16;
const GROUPS: usize = 8;
/// So many bytes of a word are looked at before it is compared.
const WINDOW: usize = 4;

/// Without an instruction that looks up sixteen bytes, one place at a time is faster.
const CAN_SHUFFLE: bool =
    cfg!(any(target_feature = "simd128", target_feature = "ssse3", target_feature = "neon"));

/// The bytes that the windows of all lanes cover.
type Block = [u8; LANES + WINDOW - 1];

pub(super) struct Prefilter {
    groups: Vec<Vec<&'static str>>,
    ignores_case: bool,
    /// For each place in the window, by a byte's low half and by its high half: a bit for each group that allows it.
    allowed: [[u8x16; 2]; WINDOW],
}

impl Prefilter {
    /// It is fastest when words that start alike are neighbours. With `ignores_case` they must be in lower case.
    pub fn new(words: &[&'static str], ignores_case: bool) -> Self {
        let groups: Vec<_> = words.chunks(words.len().div_ceil(GROUPS)).map(<[_]>::to_vec).collect();
        let mut allowed = [[[0; LANES]; 2]; WINDOW];
        for (place, [low, high]) in allowed.iter_mut().enumerate() {
            for (group, word) in
                groups.iter().zip(0..).flat_map(|(words, at)| words.iter().map(move |word| (at, word)))
            {
                let fits = |byte: &u8| {
                    word.as_bytes().get(place).is_none_or(|own| is_same(&[*own], &[*byte], ignores_case))
                };
                for byte in (0..=u8::MAX).filter(fits).map(usize::from) {
                    low[byte % LANES] |= 1 << group;
                    high[byte / LANES] |= 1 << group;
                }
            }
        }
        Self { groups, ignores_case, allowed: allowed.map(|halves| halves.map(u8x16::from_array)) }
    }

    /// In order, and none inside another.
    pub fn find_all<'a>(&'a self, text: &'a str) -> impl Iterator<Item = Range<usize>> + 'a {
        let mut from = 0;
        let find = if CAN_SHUFFLE { Self::find_by_blocks } else { Self::find_by_bytes };
        std::iter::from_fn(move || find(self, text.as_bytes(), from).inspect(|hit| from = hit.end))
    }

    fn find_by_bytes(&self, text: &[u8], from: usize) -> Option<Range<usize>> {
        let allowing = |start: usize, place: usize| {
            let (byte, [low, high]) =
                (usize::from(*text.get(start + place).unwrap_or(&0)), &self.allowed[place]);
            low.as_array()[byte % LANES] & high.as_array()[byte / LANES]
        };
        for start in from..text.len() {
            let groups = allowing(start, 0) & allowing(start, 1);
            if groups != 0
                && let Some(hit) = self.word_at(text, start, groups & allowing(start, 2))
            {
                return Some(hit);
            }
        }
        None
    }

    fn find_by_blocks(&self, text: &[u8], mut at: usize) -> Option<Range<usize>> {
        let mut last: Block = [0; _];
        while at < text.len() {
            let block = text[at..].first_chunk().unwrap_or_else(|| {
                last.fill(0);
                last[..text.len() - at].copy_from_slice(&text[at..]);
                &last
            });
            let groups = self.allowing(block, 0)
                & self.allowing(block, 1)
                & self.allowing(block, 2)
                & self.allowing(block, 3);
            if groups != u8x16::ZERO
                && let Some(hit) = self.compare(text, at, groups)
            {
                return Some(hit);
            }
            at += LANES;
        }
        None
    }

    /// For each lane, the groups that allow its byte at `place` of the window.
    #[inline(always)]
    fn allowing(&self, block: &Block, place: usize) -> u8x16 {
        let bytes = u8x16::from_array(*block[place..].first_chunk().unwrap_or(&[0; LANES]));
        let [low, high] = self.allowed[place];
        low.shuffle(bytes & u8x16::splat(0xf)) & high.shuffle(bytes >> 4_u32)
    }

    #[inline(never)]
    fn compare(&self, text: &[u8], at: usize, groups: u8x16) -> Option<Range<usize>> {
        let mut lanes = bits(!groups.simd_eq(u8x16::ZERO).to_bitmask() & 0xffff);
        lanes.find_map(|lane| self.word_at(text, at + lane, groups.as_array()[lane]))
    }

    fn word_at(&self, text: &[u8], start: usize, groups: u8) -> Option<Range<usize>> {
        let is_there = |word: &&&str| {
            text.get(start..start + word.len())
                .is_some_and(|there| is_same(word.as_bytes(), there, self.ignores_case))
        };
        bits(groups.into())
            .find_map(|group| self.groups[group].iter().find(is_there))
            .map(|word| start..start + word.len())
    }
}

fn is_same(word: &[u8], text: &[u8], ignores_case: bool) -> bool {
    if ignores_case { word.eq_ignore_ascii_case(text) } else { word == text }
}

/// The places of those that are set, the lowest first.
fn bits(mut set: u32) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lowest = (set != 0).then(|| set.trailing_zeros() as usize)?;
        set &= set - 1;
        Some(lowest)
    })
}

#[cfg(test)]
mod tests {
    use aho_corasick::{AhoCorasick, MatchKind};
    use proptest::prelude::*;

    use super::*;

    const WORDS: [&str; 10] =
        ["key", "pass", "pwd", "://", "$6$", "secret", "sk_live_", "a1", "token", ".eyj"];

    proptest! {
        #[test]
        fn it_finds_what_an_automaton_does(text in "(key|KE|Y|pas|s|pwd|:|//|\\$6|secre|t|T|oken|a|1|é|\\.eyj|sk_live_|\0| {0,20}){0,30}", ignores_case: bool) {
            let mut builder = AhoCorasick::builder();
            let automaton = builder.ascii_case_insensitive(ignores_case).match_kind(MatchKind::LeftmostFirst).build(WORDS);
            let expected: Vec<_> = automaton.iter().flat_map(|automaton| automaton.find_iter(&text)).map(|hit| hit.range()).collect();
            let prefilter = Prefilter::new(&WORDS, ignores_case);
            prop_assert_eq!(prefilter.find_all(&text).collect::<Vec<_>>(), expected);
            for from in 0..text.len() {
                prop_assert_eq!(prefilter.find_by_blocks(text.as_bytes(), from), prefilter.find_by_bytes(text.as_bytes(), from));
            }
        }
    }
}
