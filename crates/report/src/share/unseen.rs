//! What a link holds of the user's text, and the comment that it ends does not show.

use std::collections::HashSet;

use serde_json::Value;

use super::{own_words, personal, texts};
use crate::share::link::v1::MARK;

/// Each string of `payload` with a word from the user that `comment` lacks, in lines.
pub(super) fn lines(payload: &Value, comment: &str) -> Vec<String> {
    let mut seen: HashSet<String> = words(comment).map(String::from).collect();
    let mut lines = Vec::new();
    texts::each(&mut payload.clone(), &mut |place, marked| {
        let text = marked.replace(MARK, "");
        let stretches = texts::from_user(marked, place.is_sentence);
        let own: Vec<String> =
            stretches.into_iter().map(|stretch| without_our_words(&text[stretch])).collect();
        if own.iter().flat_map(|text| words(text)).any(|word| !seen.contains(word)) {
            seen.extend(words(&text).map(String::from));
            lines.extend(text.lines().map(String::from));
        }
    });
    lines
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty())
}

fn without_our_words(text: &str) -> String {
    if own_words::is_description(text) {
        return String::new();
    }
    let text = own_words::PHRASES.iter().fold(text.to_owned(), |text, phrase| text.replace(phrase, " "));
    let parts = text.split_inclusive('>').map(|part| match part.rfind('<') {
        Some(start) if personal::stand_in_at(&part[start..]).is_some() => &part[..start],
        _ => part,
    });
    parts.collect::<Vec<_>>().join(" ")
}
