//! Where the text of a JSON or YAML document spells the secrets that were found in its values.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use aho_corasick::AhoCorasick;

/// From this length a secret is matched inside other words too.
const MIN_PART_LENGTH: usize = 8;

/// Each secret as it is, escaped, or else line by line. `None` when one is spelled in yet another way.
pub(super) fn occurrences(text: &str, secrets: &[String]) -> Option<Vec<Range<usize>>> {
    let escaped: Vec<String> = secrets.iter().map(|secret| escaped(secret)).collect();
    let mut spellings = BTreeSet::new();
    for (secret, escaped) in secrets.iter().zip(&escaped) {
        spellings.extend(lines(secret).chain([secret.as_str(), escaped]));
    }
    let mut found = search(text, spellings)?;
    let mut used = Vec::new();
    for (secret, escaped) in secrets.iter().zip(&escaped) {
        let wholes = [secret.as_str(), escaped];
        if wholes.iter().any(|whole| found.contains_key(whole)) {
            used.extend(wholes);
        } else if lines(secret).next().is_some() && lines(secret).all(|line| found.contains_key(line)) {
            used.extend(lines(secret));
        } else {
            return None;
        }
    }
    Some(used.into_iter().filter_map(|spelling| found.remove(spelling)).flatten().collect())
}

/// In one pass, since a document may hold thousands.
fn search<'a>(text: &'a str, mut spellings: BTreeSet<&str>) -> Option<BTreeMap<&'a str, Vec<Range<usize>>>> {
    let mut found = BTreeMap::<_, Vec<_>>::new();
    spellings.remove("");
    if spellings.is_empty() {
        return Some(found);
    }
    for span in AhoCorasick::new(spellings).ok()?.find_overlapping_iter(text).map(|hit| hit.range()) {
        let stands_alone = !text[span.end..].starts_with(char::is_alphanumeric)
            && !text[..span.start].ends_with(char::is_alphanumeric);
        if span.len() >= MIN_PART_LENGTH || stands_alone {
            found.entry(&text[span.clone()]).or_default().push(span);
        }
    }
    Some(found)
}

/// As it stands between the quotes of a JSON string.
pub(super) fn escaped(secret: &str) -> String {
    let json = serde_json::to_string(secret).unwrap_or_default();
    json.get(1..json.len().saturating_sub(1)).unwrap_or_default().to_owned()
}

fn lines(secret: &str) -> impl Iterator<Item = &str> {
    secret.lines().map(str::trim).filter(|line| !line.is_empty())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn spelled<'a>(text: &'a str, secret: &str) -> Option<Vec<&'a str>> {
        Some(occurrences(text, &[secret.into()])?.into_iter().map(|span| &text[span]).collect())
    }

    #[test]
    fn a_secret_is_found_in_each_spelling_or_reported() {
        assert_eq!(spelled(r#"{"a": "x\"y1", "b": "ax\"y1"}"#, "x\"y1"), Some(vec![r#"x\"y1"#]));
        assert_eq!(spelled("a: |\n  one1\n  two2\n", "one1\ntwo2\n"), Some(vec!["one1", "two2"]));
        assert_eq!(spelled(r#"{"a": "\u0078y12"}"#, "xy12"), None);
    }
}
