//! Lists of words that are kept as data. A file has sections headed `[name]`, and comment lines that start with `#`.

use whyplan_base::StableSort;

pub fn lines(file: &'static str, section: &'static str) -> impl Iterator<Item = &'static str> {
    let heading = |line: &'static str| line.strip_prefix('[')?.strip_suffix(']');
    file.lines()
        .skip_while(move |line| heading(line) != Some(section))
        .skip(1)
        .take_while(move |line| heading(line).is_none())
        .filter(|line| !line.is_empty() && !line.starts_with('#'))
}

pub fn words(file: &'static str, section: &'static str) -> Vec<&'static str> {
    lines(file, section).flat_map(str::split_whitespace).collect()
}

/// The words of a section, which are in lower case. `a+b` stands for two words in a row.
pub struct WordSet(Vec<&'static str>);

impl WordSet {
    pub fn new(file: &'static str, section: &'static str) -> Self {
        let mut words = words(file, section);
        words.stable_sort();
        Self(words)
    }

    /// In any case.
    pub fn has(&self, word: &str) -> bool {
        self.has_bytes(word.bytes())
    }

    pub fn has_pair(&self, first: &str, second: &str) -> bool {
        self.has_bytes(first.bytes().chain([b'+']).chain(second.bytes()))
    }

    fn has_bytes(&self, bytes: impl Iterator<Item = u8> + Clone) -> bool {
        let lower = bytes.map(|byte| byte.to_ascii_lowercase());
        self.0.binary_search_by(|word| word.bytes().cmp(lower.clone())).is_ok()
    }
}
