//! Reads acceptable values out of a validator's complaint.
//!
//! The wordings are those of the SDK's and the framework's stock validators. A misread costs only a wasted trial.

use crate::sandbox::MARK;
use crate::value::{Value, number_of};

const CHOICE_LEADS: [&str; 3] = ["one of [", "one of: [", "Valid Values: ["];
const RANGE_LEADS: [&str; 3] = ["in the range (", "between ", "in the range "];

/// At least two values for a string attribute.
pub fn strings(complaint: &str) -> Option<Vec<Value>> {
    let mut values = choices(complaint).or_else(|| example_id(complaint))?;
    // A lone choice needs something to change to, and planning does not validate.
    if values.len() == 1 {
        values.push(MARK.into());
    }
    Some(values.into_iter().map(Value::Text).collect())
}

/// At least one value for a number attribute.
pub fn numbers(complaint: &str) -> Option<Vec<Value>> {
    let values = match choices(complaint) {
        Some(choices) => choices.iter().map(|choice| choice.parse().ok()).collect::<Option<Vec<f64>>>()?,
        None => {
            let (low, high) = range(complaint)?;
            // Zero is avoided where possible, since the SDK cannot tell it from unset.
            let first = low.max(2.0);
            if first + 1.0 <= high { vec![first, first + 1.0] } else { vec![high, low] }
        }
    };
    Some(values.into_iter().map(number_of).collect())
}

/// Whether the text holds the word, and not only inside a longer name.
pub fn mentions(text: &str, word: &str) -> bool {
    let is_letter = |letter: char| letter.is_alphanumeric() || letter == '_';
    let stands_alone = |start: usize| {
        !text[..start].ends_with(is_letter) && !text[start + word.len()..].starts_with(is_letter)
    };
    !word.is_empty() && text.match_indices(word).any(|(start, _)| stands_alone(start))
}

/// Sorted, since some providers list them in another order on each run.
fn choices(complaint: &str) -> Option<Vec<String>> {
    let (_, rest) = CHOICE_LEADS.iter().find_map(|lead| complaint.split_once(lead))?;
    let (list, _) = rest.split_once(']')?;
    let mut choices: Vec<String> = match list.contains('"') {
        true => list.split('"').skip(1).step_by(2).map(str::to_owned).collect(),
        false => list.split([' ', ',']).map(str::to_owned).collect(),
    };
    choices.retain(|choice| !choice.is_empty());
    choices.sort();
    choices.dedup();
    (!choices.is_empty()).then_some(choices)
}

/// A parser of path-like ids may quote one that it would accept.
fn example_id(complaint: &str) -> Option<Vec<String>> {
    let id =
        complaint.lines().find_map(|line| line.strip_prefix("> ").filter(|id| id.starts_with('/')))?.trim();
    Some(vec![id.to_owned(), format!("{id}b")])
}

fn range(complaint: &str) -> Option<(f64, f64)> {
    let (_, rest) = RANGE_LEADS.iter().find_map(|lead| complaint.split_once(lead))?;
    let mut bounds = rest.split([' ', ',', ')']).filter_map(|word| word.parse::<f64>().ok());
    Some((bounds.next()?, bounds.next()?)).filter(|(low, high)| low < high && (high - low).is_finite())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn choices_are_read_in_each_wording() {
        let expected = Some(vec![Value::text("A"), Value::text("b")]);
        assert_eq!(strings(r#"expected x to be one of ["b" "A" ""], got whyplana"#), expected);
        assert_eq!(strings("expected x to be one of [A b], got whyplana"), expected);
        assert_eq!(strings(r#"Attribute x value must be one of: ["A" "b"], got: "c""#), expected);
        assert_eq!(strings("only one of `a,b` can be specified"), None);
    }

    #[test]
    fn numbers_lie_in_the_range() {
        let pair = |a, b| Some(vec![Value::Int(a), Value::Int(b)]);
        assert_eq!(numbers("expected x to be in the range (30 - 90), got 987654321"), pair(30, 31));
        assert_eq!(numbers("value must be between 0.000000 and 1.000000, got: 9"), pair(1, 0));
        assert_eq!(numbers("expected x to be one of [4 8], got 9"), pair(4, 8));
    }

    #[test]
    fn an_example_id_gives_two() {
        let expected = vec![Value::text("/things/one"), Value::text("/things/oneb")];
        assert_eq!(strings("Expected an ID that matched:\n\n> /things/one\n\nHowever"), Some(expected));
    }

    #[test]
    fn a_mention_is_a_whole_name() {
        assert!(mentions("`disk.0.size` must be set", "size"));
        assert!(!mentions("disk_size must be set", "size"));
    }
}
