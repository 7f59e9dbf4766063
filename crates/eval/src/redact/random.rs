//! Finds the parts of a text that look random.
//!
//! ```text
//! AllowS3ReadForEC2Instances     a name
//! q7ZkT0vXw3RbN8uLp2HcY          random
//! ```
//!
//! A part is random when it takes fewer bits to write as random characters than as a name: words of likely letter
//! pairs, with few changes between upper case, lower case and digits. This misses a passphrase made of words, and
//! now and then a short token that reads well by chance. It takes a long run of abbreviations for random.

use std::ops::Range;
use std::sync::LazyLock;

use whyplan_model::word_lists;

/// Nothing shorter is looked at.
pub(super) const MIN_LENGTH: usize = 16;
/// From this length a token needs little evidence, and may be part of a longer name.
const LONG: usize = 20;
/// So many digits are no count, time or account number.
const LONG_NUMBER: usize = 32;
/// A longer word with punctuation is code.
const MAX_PASSWORD_LENGTH: usize = 128;
const UUID: &[u8] = b"ffffffff-ffff-ffff-ffff-ffffffffffff";

/// Costs and scores are in tenths of a bit. A score above zero speaks for random.
type Cost = i64;
const BASE64_CHARACTER: Cost = 60;
const PASSWORD_CHARACTER: Cost = 63;
const WORD_START: usize = 26;

static LETTER_COSTS: LazyLock<Vec<Cost>> = LazyLock::new(|| {
    let digits = word_lists::lines(include_str!("letters.txt"), "costs").flat_map(str::chars);
    digits.map(|digit| Cost::from(digit.to_digit(36).unwrap_or_default()) * 5).collect()
});

/// In order and apart. None cuts into an escape such as `\n` or `%2F`.
pub(super) fn tokens(text: &str) -> Vec<Range<usize>> {
    let (bytes, mut found, mut start) = (text.as_bytes(), Vec::new(), 0);
    let is_in_word = |byte: &&u8| byte.is_ascii_graphic() && !matches!(byte, b'"' | b'\'' | b'`' | b',');
    while start + MIN_LENGTH <= bytes.len() {
        let end = start + bytes[start..].iter().take_while(is_in_word).count();
        if end - start >= MIN_LENGTH {
            let inside = in_word(&text[start..end]);
            found.extend(inside.into_iter().map(|token| start + token.start..start + token.end));
        }
        start = end + 1;
    }
    found
}

/// Whether `text` is words with plain separators between them, each with at most a short number after it.
pub(super) fn reads_as_words(text: &str) -> bool {
    let is_word = |part: &str| {
        let letters = part.trim_end_matches(|c: char| c.is_ascii_digit());
        let is_short = part.len() <= 3 && part.bytes().all(|byte| byte.is_ascii_alphanumeric());
        is_short
            || (letters.len() == part.len()
                && letters.bytes().all(|byte| byte.is_ascii_alphabetic())
                && score(letters.as_bytes(), character_cost(letters.as_bytes())) < 40)
    };
    text.split(['-', '_', '.', '/', ' ']).all(is_word)
}

pub(super) fn is_uuid(text: &str) -> bool {
    let fits =
        |(byte, wanted): (u8, &u8)| if *wanted == b'f' { byte.is_ascii_hexdigit() } else { byte == b'-' };
    text.len() == UUID.len() && text.bytes().zip(UUID).all(fits)
}

/// Whether a UUID has a version and a variant, as the ids of APIs do. So does one result of `uuid()` in sixteen.
pub fn has_uuid_version(uuid: &str) -> bool {
    matches!(uuid.as_bytes()[14], b'1' | b'3' | b'4' | b'5')
        && matches!(uuid.as_bytes()[19], b'8' | b'9' | b'a' | b'b')
}

pub(super) fn has_both_cases(bytes: &[u8]) -> bool {
    bytes.iter().any(u8::is_ascii_uppercase) && bytes.iter().any(u8::is_ascii_lowercase)
}

fn in_word(word: &str) -> Vec<Range<usize>> {
    let bytes = word.as_bytes();
    if !bytes.iter().any(|byte| byte.is_ascii_uppercase() || byte.is_ascii_digit())
        && bytes.split(|byte| !byte.is_ascii_lowercase()).all(|part| part.len() < MIN_LENGTH)
    {
        return Vec::new();
    }
    if let Some(password) = password(word) {
        return vec![password];
    }
    let parts = parts(bytes);
    let mut found = Vec::new();
    for group in parts.chunk_by(|a, b| is_joint(&word[a.end..b.start])) {
        let mut rest = group;
        while let Some(at) = rest.windows(5).position(|five| is_uuid(&word[five[0].start..five[4].end])) {
            in_group(word, &rest[..at], &mut found);
            found.push(rest[at].start..rest[at + 4].end);
            rest = &rest[at + 5..];
        }
        in_group(word, rest, &mut found);
    }
    let is_symbol = |byte: &&u8| b"+/_-=".contains(byte);
    for token in found.iter_mut().filter(|token| has_both_cases(&bytes[(*token).clone()])) {
        if bytes[..token.start].iter().all(|byte| is_symbol(&byte)) {
            token.start = 0;
        }
        let padding = bytes[token.end..].iter().take_while(is_symbol).count();
        if !bytes.get(token.end + padding).is_some_and(u8::is_ascii_alphanumeric) {
            token.end += padding;
        }
    }
    found
}

/// The runs of letters and digits that are no part of an escape.
fn parts(bytes: &[u8]) -> Vec<Range<usize>> {
    let (mut parts, mut at) = (Vec::new(), 0);
    while at < bytes.len() {
        let length = bytes[at..].iter().take_while(|byte| byte.is_ascii_alphanumeric()).count();
        if length > 0 {
            parts.push(at..at + length);
        }
        at += match bytes[at..] {
            [b'\\', b'u', a, b, ..] if a.is_ascii_hexdigit() && b.is_ascii_hexdigit() => 6,
            [b'\\', b'\\' | b'n' | b'r' | b't' | b'b' | b'f', ..] => 2,
            [b'%', b'0'..=b'7', digit, ..] if digit.is_ascii_hexdigit() => 3,
            _ => length.max(1),
        };
    }
    parts
}

/// Whether `between` may stand inside one token, as the symbols of base64 do.
fn is_joint(between: &str) -> bool {
    between.bytes().all(|byte| b"+/_-.~".contains(&byte))
        || ["\\/", "%2B", "%2F"].iter().any(|escape| between.eq_ignore_ascii_case(escape))
}

fn in_group(word: &str, group: &[Range<usize>], found: &mut Vec<Range<usize>>) {
    let is_random =
        |part: &&Range<usize>| is_random_part(&word.as_bytes()[(*part).clone()], group.len() == 1);
    let mut done = 0;
    for stretch in stretches(word, group) {
        found.extend(group[done..stretch.start].iter().filter(is_random).cloned());
        found.push(group[stretch.start].start..group[stretch.end - 1].end);
        done = stretch.end;
    }
    found.extend(group[done..].iter().filter(is_random).cloned());
}

/// A shorter part of a longer name is a generated suffix, as in `subnet-0a1b2c3d4e5f60718`.
fn is_random_part(part: &[u8], stands_alone: bool) -> bool {
    if part.len() < MIN_LENGTH {
        return false;
    }
    let is_mixed = has_both_cases(part);
    if part.iter().all(u8::is_ascii_digit) {
        part.len() >= LONG_NUMBER
    } else if part.len() < LONG && !is_mixed && !stands_alone {
        false
    } else if !is_mixed && part.iter().all(u8::is_ascii_hexdigit) {
        part.iter().any(|byte| *byte != part[0])
    } else {
        score(part, character_cost(part)) >= if part.len() < LONG { 60 } else { 0 }
    }
}

/// The runs of parts, by their places in `group`, that are base64 or the like together with their joints.
fn stretches(word: &str, group: &[Range<usize>]) -> Vec<Range<usize>> {
    /// A part with a lower score is a word, and ends a token.
    const WORD: Cost = -70;
    let bytes = word.as_bytes();
    let text = |places: &Range<usize>| &bytes[group[places.start].start..group[places.end - 1].end];
    if group.len() < 2
        || text(&(0..group.len())).len() < MIN_LENGTH
        || !has_both_cases(text(&(0..group.len())))
    {
        return Vec::new();
    }
    let score_of = |part: &Range<usize>| {
        let part = &bytes[part.clone()];
        let score = score(part, BASE64_CHARACTER);
        // Base64 seldom stays in one case for long, and generated suffixes do.
        if part.len() >= 8 && !has_both_cases(part) { score.min(0) } else { score }
    };
    let scores: Vec<Cost> = group.iter().map(score_of).collect();
    let joint = |at: usize| &word[group[at - 1].end..group[at].start];
    let continues = |at: usize, outer: usize| {
        joint(at).contains('+') || (scores[outer] > WORD && !joint(at).contains('.'))
    };
    let (mut found, mut start) = (Vec::<Range<usize>>::new(), 0);
    while start < group.len() {
        let (mut sum, mut best, mut end, mut at) = (scores[start], scores[start], start + 1, start + 1);
        while at < group.len() && sum > 0 && sum > best + 2 * WORD {
            sum += scores[at] + if joint(at).contains('+') { 30 } else { -25 };
            at += 1;
            if sum > best {
                (best, end) = (sum, at);
            }
        }
        let mut stretch = start..end;
        if best >= 70 && has_both_cases(text(&stretch)) {
            let floor = found.last().map_or(0, |last| last.end);
            while stretch.start > floor && continues(stretch.start, stretch.start - 1) {
                stretch.start -= 1;
            }
            while stretch.end < group.len() && continues(stretch.end, stretch.end) {
                stretch.end += 1;
            }
            end = stretch.end;
            let is_whole = stretch.len() == group.len();
            if is_whole || text(&stretch).len() >= LONG {
                found.push(stretch);
            }
        }
        start = end;
    }
    found
}

/// A generated password with punctuation in it. It is all of `word`, or what `word` assigns to a name.
fn password(word: &str) -> Option<Range<usize>> {
    let is_name = |name: &str| name.len() > 1 && !has_both_cases(name.as_bytes()) && reads_as_words(name);
    let start = word.split_once('=').filter(|(name, _)| is_name(name)).map_or(0, |(name, _)| name.len() + 1);
    let bytes = &word.as_bytes()[start..];
    let is_rare = |byte: &u8| b"!#$%&*()[]{}<>?@^=:;|".contains(byte);
    if !(MIN_LENGTH..=MAX_PASSWORD_LENGTH).contains(&bytes.len())
        || !bytes[..bytes.len() - 2].iter().any(is_rare)
        || !has_both_cases(bytes)
        || bytes.contains(&b'\\')
    {
        return None;
    }
    let mut total = 0;
    for run in bytes.chunk_by(|a, b| a.is_ascii_alphanumeric() && b.is_ascii_alphanumeric()) {
        let score = match run[0] {
            byte if byte.is_ascii_alphanumeric() => score(run, PASSWORD_CHARACTER),
            b'-' | b'_' | b'.' | b'/' | b':' | b'%' => -30,
            _ => 25,
        };
        // One plain word makes it a URL or an expression, of which only parts are random.
        if score < -150 {
            return None;
        }
        total += if run.len() >= 8 && !has_both_cases(run) { score.min(0) } else { score };
    }
    (total >= 60).then_some(start..word.len())
}

/// Of one character, drawn from the kinds that `part` has.
fn character_cost(part: &[u8]) -> Cost {
    match (has_both_cases(part), part.iter().any(u8::is_ascii_digit)) {
        (true, true) => 60,
        (true, false) => 57,
        (false, true) => 52,
        (false, false) => 47,
    }
}

/// What `part`, of letters and digits, costs as a name, less what it costs as random characters.
fn score(part: &[u8], character: Cost) -> Cost {
    const DIGIT: Cost = 33;
    /// An acronym spells no word.
    const ACRONYM_LETTER: Cost = 55;
    let costs = &*LETTER_COSTS;
    let index = |letter: u8| usize::from(letter.to_ascii_lowercase() - b'a');
    let pair = |row: usize, letter: u8| costs[row * 26 + index(letter)];
    let is_mixed = has_both_cases(part);
    let (mut total, mut last, mut word_length) = (0, None::<u8>, 0);
    for &byte in part {
        let starts_word = |cost: Cost| (cost + pair(WORD_START, byte), 1);
        let cost;
        (cost, word_length) = match last {
            Some(last) if byte.is_ascii_digit() && last.is_ascii_digit() => (DIGIT + 7, 0),
            None if byte.is_ascii_digit() => (DIGIT + 20, 0),
            _ if byte.is_ascii_digit() => (DIGIT + 40, 0),
            None => starts_word(5),
            Some(last) if last.is_ascii_digit() => starts_word(25),
            Some(last) if !is_mixed => (pair(index(last), byte), word_length + 1),
            Some(last) => match (last.is_ascii_uppercase(), byte.is_ascii_uppercase()) {
                (false, false) => (pair(index(last), byte) + 2, word_length + 1),
                (false, true) => starts_word(if word_length < 3 { 40 } else { 22 }),
                (true, false) => (pair(index(last), byte) + if word_length > 1 { 22 } else { 2 }, 2),
                (true, true) => {
                    let letter = pair(index(last), byte).min(ACRONYM_LETTER);
                    (letter + if word_length > 1 { 10 } else { 28 }, word_length + 1)
                }
            },
        };
        total += cost - character;
        last = Some(byte);
    }
    total + if matches!(word_length, 1 | 2) { 20 } else { 0 }
}
