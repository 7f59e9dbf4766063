//! Secrets that nobody marked, known by what they are called.

use crate::value::{Kind, Member, Value};

/// A word that ends in one of these names a secret, as `PGPASSWORD` does.
const ENDINGS: &[&str] = &[
    "password",
    "passwords",
    "passwd",
    "passphrase",
    "secret",
    "secrets",
    "token",
    "apikey",
    "secretkey",
    "privatekey",
    "accesskey",
    "credential",
    "credentials",
    "connectionstring",
];
const WORDS: &[&str] = &["pass", "pwd", "psk", "authorization", "kubeconfig"];
/// `key` alone is a map key, a tag key or a KMS key. After one of these it is a secret.
const KINDS_OF_KEY: &[&str] = &[
    "access",
    "account",
    "admin",
    "api",
    "app",
    "application",
    "auth",
    "client",
    "encryption",
    "license",
    "master",
    "preshared",
    "primary",
    "private",
    "secondary",
    "secret",
    "session",
    "shared",
    "signing",
    "subscription",
];
/// These say how a secret is written, as in `private_key_pem`. Any other last word, as in `secret_id`,
/// makes the name about a secret and not of one.
const QUALIFIERS: &[&str] = &[
    "b64",
    "base",
    "binary",
    "data",
    "hash",
    "hex",
    "json",
    "openssh",
    "pem",
    "pkcs",
    "plain",
    "plaintext",
    "raw",
    "string",
    "text",
    "value",
    "wo",
    "b",
    "prod",
    "production",
    "dev",
    "staging",
    "old",
    "new",
];
/// Values that choose a mode.
const SETTINGS: &[&str] = &[
    "true", "false", "null", "none", "yes", "no", "on", "off", "enabled", "disabled", "required", "optional",
    "default", "custom", "aws_iam",
];

/// The words of a name, the last first: `dbPassword2` gives `Password` and `db`.
fn words_backwards(name: &str) -> impl Iterator<Item = &[u8]> {
    let is_one_word = |a: &u8, b: &u8| {
        a.is_ascii_alphabetic()
            && b.is_ascii_alphabetic()
            && !(a.is_ascii_lowercase() && b.is_ascii_uppercase())
    };
    name.as_bytes().chunk_by(is_one_word).rev().filter(|word| word[0].is_ascii_alphabetic())
}

pub(super) fn is_secret(name: &str) -> bool {
    if !super::forms::has_name_hint(name) {
        return false;
    }
    let is_among =
        |word: &[u8], all: &[&str]| all.iter().any(|other| word.eq_ignore_ascii_case(other.as_bytes()));
    let mut words = words_backwards(name).peekable();
    while let Some(last) = words.next() {
        match words.peek() {
            Some(first) if is_among(last, &["string"]) && is_among(first, &["connection"]) => return true,
            Some(kind) if is_among(last, &["key", "keys"]) => return is_among(kind, KINDS_OF_KEY),
            _ if is_among(last, QUALIFIERS) => {}
            _ => {
                let is_ending =
                    |ending: &&str| is_among(&last[last.len().saturating_sub(ending.len())..], &[ending]);
                return is_among(last, WORDS) || ENDINGS.iter().any(is_ending);
            }
        }
    }
    false
}

/// Also true for the `value` of a pair such as `{ name = "DB_PASSWORD", value = … }`.
pub(super) fn is_secret_member(mapping: &Value, key: &str) -> bool {
    let labels_secret = |(label, text): &Member| {
        let is = |word: &str| label.eq_ignore_ascii_case(word);
        text.as_str().is_some_and(|text| {
            ((is("name") || is("key")) && is_secret(text)) || (is("type") && text == "SecureString")
        })
    };
    is_secret(key) || (key.eq_ignore_ascii_case("value") && mapping.members().iter().any(labels_secret))
}

/// The attributes that hold the secret itself, in a resource type that is named for one. Plans before
/// Terraform 0.15 mark nothing.
pub(super) fn payload_attributes(resource_type: &str) -> &'static [&'static str] {
    let mut words = resource_type.as_bytes().split(|byte| *byte == b'_');
    let is_store = words.any(|word| matches!(word, b"secret" | b"password"));
    if is_store {
        &["binary_data", "data", "data_json", "payload", "result", "string_data", "value"]
    } else {
        &[]
    }
}

/// Whether a value under a secret's name could be one.
pub(super) fn could_be_secret(value: &Value) -> bool {
    const SHORTEST_PIN: usize = 4;
    match &value.kind {
        Kind::String(text) => could_be_secret_text(text),
        Kind::Number(number) => number.text().len() >= SHORTEST_PIN,
        _ => false,
    }
}

pub(super) fn could_be_secret_text(text: &str) -> bool {
    let points_elsewhere = ["arn:", "${", "$(", "{{", "projects/", "/subscriptions/"];
    !text.is_empty() && !is_setting(text) && !points_elsewhere.iter().any(|start| text.starts_with(start))
}

pub(super) fn is_setting(text: &str) -> bool {
    SETTINGS.iter().any(|setting| text.eq_ignore_ascii_case(setting))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_of_secrets() {
        let names = "password PGPASSWORD dbPassword2 DB_PASS client_secret secret_string private_key_pem_pkcs8 \
                     X-Api-Key auth.token primary_connection_string AWS_SECRET_ACCESS_KEY secret_key_base";
        names.split_whitespace().for_each(|name| assert!(is_secret(name), "{name}"));
    }

    #[test]
    fn look_alikes_are_not() {
        let names = "secret_id kms_key_id key_name key hash_key public_key http_tokens token_endpoint bypass \
                     password_length secretName value";
        names.split_whitespace().for_each(|name| assert!(!is_secret(name), "{name}"));
    }
}
