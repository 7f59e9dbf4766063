//! Secrets that nobody marked, known by what they are called. The words are in `names.txt`.

use std::ops::Range;
use std::sync::LazyLock;

use whyplan_base::StableSort;
use whyplan_model::conventions::CONVENTIONS;
use whyplan_model::value::{Kind, Value};
use whyplan_model::word_lists::{self, WordSet};

use super::random::reads_as_words;
use super::word_search::WordSearch;

/// Bounds the work for each hint, in text that is one endless word.
const MAX_NAME_LENGTH: usize = 64;

/// What a name says of its value.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Naming {
    #[default]
    Plain,
    /// Such as `authorization`: a secret, unless the value is a mode, a sentence or a path.
    Doubtful,
    /// Such as `JWT_KEY`: a secret, unless the value is a path, a URL or a public key.
    Key,
    Secret,
}

struct Lists {
    secrets: WordSet,
    endings: Vec<&'static str>,
    secret_keys: WordSet,
    plain_keys: WordSet,
    plain: WordSet,
    doubtful: WordSet,
    qualifiers: WordSet,
    settings: WordSet,
    modes: WordSet,
    stores: Vec<&'static str>,
    /// Every name that is not plain holds one of its words.
    hints: WordSearch,
}

static LISTS: LazyLock<Lists> = LazyLock::new(|| {
    let file = include_str!("names.txt");
    let set = |section| WordSet::new(file, section);
    let named =
        ["secrets", "endings", "doubtful"].into_iter().flat_map(|section| word_lists::words(file, section));
    let all: Vec<&str> = named.filter_map(|words| words.split('+').next()).chain(["key"]).collect();
    let is_needed = |word: &&str| !all.iter().any(|other| other != word && word.contains(other));
    let mut hints: Vec<&str> = all.iter().copied().filter(is_needed).collect();
    hints.stable_sort();
    hints.dedup();
    Lists {
        secrets: set("secrets"),
        endings: word_lists::words(file, "endings"),
        secret_keys: set("secret keys"),
        plain_keys: set("plain keys"),
        plain: set("plain"),
        doubtful: set("doubtful"),
        qualifiers: set("qualifiers"),
        settings: set("settings"),
        modes: set("modes"),
        stores: word_lists::words(file, "stores"),
        hints: WordSearch::new(&hints, true),
    }
});

/// The words of a name, the last first: `dbPassword2` gives `Password` and `db`, and `JWTKey` gives `Key` and `JWT`.
pub(super) fn words_backwards(name: &str) -> impl Iterator<Item = &str> + Clone {
    let mut rest = name;
    std::iter::from_fn(move || {
        let bytes = rest.as_bytes();
        let end = bytes.iter().rposition(u8::is_ascii_alphabetic)? + 1;
        let count = |test: fn(&u8) -> bool| bytes[..end].iter().rev().take_while(|byte| test(byte)).count();
        let start = match count(u8::is_ascii_lowercase) {
            0 => end - count(u8::is_ascii_uppercase),
            lower => {
                end - lower - usize::from(bytes[..end - lower].last().is_some_and(u8::is_ascii_uppercase))
            }
        };
        let word = &rest[start..end];
        rest = &rest[..start];
        Some(word)
    })
}

/// The words in `text` that may name a secret.
pub(super) fn find_all(text: &str) -> impl Iterator<Item = (Range<usize>, Naming)> {
    let is_name = |byte: &u8| byte.is_ascii_alphanumeric() || b"_-.".contains(byte);
    LISTS.hints.find_all(text).filter_map(move |hit| {
        let (before, after) = (text[..hit.start].bytes().rev(), text[hit.end..].bytes());
        let mut name = hit.start - before.take(MAX_NAME_LENGTH).take_while(is_name).count()
            ..hit.end + after.take(MAX_NAME_LENGTH).take_while(is_name).count();
        // In JSON, a name that starts a line follows the `n` of an escape.
        name.start += usize::from(name.start < hit.start && text[..name.start].ends_with('\\'));
        let naming = Naming::by_words(&text[name.clone()]);
        (naming != Naming::Plain).then_some((name, naming))
    })
}

impl Naming {
    pub fn of(name: &str) -> Self {
        if LISTS.hints.find_all(name).next().is_some() { Self::by_words(name) } else { Self::Plain }
    }

    fn by_words(name: &str) -> Self {
        let lists = &*LISTS;
        let mut words = words_backwards(name).peekable();
        while let Some(last) = words.next() {
            let previous = words.peek().copied().unwrap_or_default();
            let is_ending = |ending: &&str| {
                last.len().checked_sub(ending.len()).is_some_and(|at| last[at..].eq_ignore_ascii_case(ending))
            };
            let is_key = last.eq_ignore_ascii_case("key");
            let naming = if is_key || last.eq_ignore_ascii_case("keys") {
                if lists.secret_keys.has(previous) {
                    Self::Secret
                } else if is_key && !previous.is_empty() && !lists.plain_keys.has(previous) {
                    Self::Key
                } else {
                    return Self::Plain;
                }
            } else if lists.secrets.has(last)
                || lists.secrets.has_pair(previous, last)
                || lists.endings.iter().any(is_ending)
            {
                Self::Secret
            } else if lists.doubtful.has(last) {
                Self::Doubtful
            } else if lists.qualifiers.has(last) {
                continue;
            } else {
                return Self::Plain;
            };
            // A `public_api_password` is still a password.
            let is_about_one = is_key || last.eq_ignore_ascii_case("secret");
            let is_plain = lists.plain.has_pair(previous, last)
                || (is_about_one && words.any(|word| lists.plain.has(word)) && !is_private(previous, last));
            return if is_plain { Self::Plain } else { naming };
        }
        Self::Plain
    }

    pub fn hides(self, value: &Value) -> bool {
        const MIN_PIN_LENGTH: usize = 4;
        match &value.kind {
            Kind::String(text) => self.hides_text(text),
            Kind::Number(number) => self >= Self::Key && number.text().len() >= MIN_PIN_LENGTH,
            _ => false,
        }
    }

    pub fn hides_text(self, text: &str) -> bool {
        let is_path = || text.contains('/') && reads_as_words(text);
        match self {
            Self::Plain => false,
            _ if !could_be_secret_text(text) => false,
            Self::Doubtful => !is_path() && !is_mode(text),
            Self::Key => {
                !is_path() && !["https://", "ssh-", "ecdsa-"].iter().any(|start| text.starts_with(start))
            }
            Self::Secret => true,
        }
    }

    /// Whether a value that it hides is sure enough to hide its copies too.
    pub fn is_sure_of(self, text: &str) -> bool {
        self == Self::Secret || !reads_as_words(text)
    }
}

/// Whether the last two words name a secret whatever comes before them.
fn is_private(previous: &str, last: &str) -> bool {
    let is_any = |words: &[&str]| words.iter().any(|word| previous.eq_ignore_ascii_case(word));
    if last.eq_ignore_ascii_case("key") { is_any(&["private", "api", "access"]) } else { is_any(&["client"]) }
}

/// Such as `basic`, `COGNITO_USER_POOLS`, `LicenseIncluded` or a sentence.
fn is_mode(text: &str) -> bool {
    let is_prose = text.matches(' ').count() > 1 && text.starts_with(char::is_uppercase);
    let is_enum = text.starts_with(char::is_uppercase) && !text.contains(' ');
    let is_count = text.trim_end_matches(['s', 'm', 'h', 'd']).parse::<u32>().is_ok();
    LISTS.modes.has(text) || is_count || ((is_prose || is_enum) && reads_as_words(text))
}

/// The attributes that hold the secret itself, in a resource type that is named for one. Plans before
/// Terraform 0.15 mark nothing.
pub(super) fn payload_attributes(resource_type: &str) -> &'static [&'static str] {
    let mut words = resource_type.as_bytes().split(|byte| *byte == b'_');
    if words.any(|word| matches!(word, b"secret" | b"password")) { &LISTS.stores } else { &[] }
}

pub(super) fn could_be_secret_text(text: &str) -> bool {
    let is_placeholder = ["alias/", "${", "$(", "{{"].iter().any(|start| text.starts_with(start));
    !text.is_empty() && !is_setting(text) && !is_placeholder && !CONVENTIONS.id_starts.has_start_of(text)
}

pub(super) fn is_setting(text: &str) -> bool {
    LISTS.settings.has(text)
}
