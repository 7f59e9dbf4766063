//! What the members of a collection say about each other.
//!
//! ```text
//! { name = "DB_PASSWORD", value = … }       the name is the value's
//! ["mysql", "--password", …]                the flag names what follows
//! { kind = "Secret", data = { url = … } }   the kind makes all data secret
//! ```

use whyplan_model::value::{Value, embedded};

use super::forms::{self, Search};
use super::names::{self, Naming};
use super::random::reads_as_words;

/// A longer list is no command line.
const MAX_ARGUMENTS: usize = 64;

/// The name that the member `key` goes by: for the `value` of a pair, the pair's.
pub(super) fn name_of<'a>(mapping: &'a Value, key: &'a str) -> &'a str {
    let is_among = |word: &str, all: &[&str]| all.iter().any(|other| word.eq_ignore_ascii_case(other));
    if !is_among(key, &["value", "parametervalue", "parameter_value"]) {
        return key;
    }
    let is_label =
        |key: &str| is_among(key, &["name", "key", "parameterkey", "parameter_key", "parameter_name"]);
    let labels = mapping.members().iter().filter(|(key, _)| is_label(key));
    labels.filter_map(|(_, label)| label.as_str()).max_by_key(|label| Naming::of(label)).unwrap_or(key)
}

/// `outer` is the naming of `mapping` itself.
pub(super) fn naming(mapping: &Value, key: &str, member: &Value, outer: Naming) -> Naming {
    if member.is_empty() {
        return Naming::Plain;
    }
    let has = |key: &str, text: &str| mapping.get(key).as_str() == Some(text);
    let is_secret = match key {
        "value" => has("type", "SecureString"),
        "Value" => has("Type", "SecureString"),
        "stringData" => true,
        // Plan text leaves out a `kind` that does not change.
        "data" => has("kind", "Secret") || (mapping.partial && is_all_base64(member)),
        "secret" if !mapping.get("version").is_null() && names_a_secret(member) => return Naming::Plain,
        _ => false,
    };
    let is_about_it =
        || names::words_backwards(key).next().is_some_and(|word| matches!(word, "Name" | "name"));
    let is_inherited = outer == Naming::Secret && !member.is_collection();
    if is_secret || (is_inherited && !(is_about_it() && names_a_secret(member))) {
        Naming::Secret
    } else {
        Naming::of(name_of(mapping, key))
    }
}

/// Whether the naming of a member may change while the member does not.
pub(super) fn depends_on_siblings(key: &str) -> bool {
    let is_value = names::words_backwards(key).next().is_some_and(|last| last.eq_ignore_ascii_case("value"));
    is_value || matches!(key, "data" | "secret")
}

/// In a type such as `…_secret_version`, the attribute `secret` says which secret the version belongs to.
pub(super) fn is_reference_to_secret(resource_type: &str, attribute: &str, value: &Value) -> bool {
    attribute == "secret" && resource_type.contains("_secret_") && names_a_secret(value)
}

/// Whether `value` could be what a secret is called in its store.
fn names_a_secret(value: &Value) -> bool {
    value.as_str().is_some_and(reads_as_words)
}

fn is_all_base64(data: &Value) -> bool {
    data.is_mapping()
        && data.children().filter_map(Value::as_str).all(|text| embedded::base64_text(text).is_some())
}

/// The elements of `sequence`, each with its naming. `outer` is the naming of the whole.
pub(super) fn elements(
    sequence: &Value,
    outer: Naming,
    search: Search,
) -> impl Iterator<Item = (&Value, Naming)> {
    let arguments = secret_arguments(sequence.elements(), search);
    sequence.elements().iter().enumerate().map(move |(at, element)| match element.is_collection() {
        true => (element, Naming::Plain),
        false if arguments.contains(&at) => (element, Naming::Secret),
        false => (element, outer),
    })
}

/// The places of those `elements` that are secrets as the words of a command, and would not be by themselves.
fn secret_arguments(elements: &[Value], search: Search) -> Vec<usize> {
    let is_flag = |element: &Value| element.as_str().is_some_and(|text| text.starts_with('-'));
    if !(2..=MAX_ARGUMENTS).contains(&elements.len()) || !elements.iter().any(is_flag) {
        return Vec::new();
    }
    let words: Vec<&str> = elements.iter().map(|element| element.scalar_text().unwrap_or("-")).collect();
    let spans = forms::spans(&words.join(" "), search);
    let (mut found, mut start) = (Vec::new(), 0);
    for (at, word) in words.iter().enumerate() {
        let place = start..start + word.len();
        if spans.iter().any(|span| place.contains(&span.start)) && forms::spans(word, search).is_empty() {
            found.push(at);
        }
        start = place.end + 1;
    }
    found
}
