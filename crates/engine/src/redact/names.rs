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

/// `dbPassword2` gives `db` and `password`.
fn words(name: &str) -> Vec<String> {
    let mut words = vec![String::new()];
    let mut after_lower = false;
    for c in name.chars() {
        if !c.is_ascii_alphabetic() || (after_lower && c.is_ascii_uppercase()) {
            words.push(String::new());
        }
        after_lower = c.is_ascii_lowercase();
        if let Some(word) = words.last_mut().filter(|_| c.is_ascii_alphabetic()) {
            word.push(c.to_ascii_lowercase());
        }
    }
    words.retain(|word| !word.is_empty());
    words
}

pub(super) fn is_secret(name: &str) -> bool {
    if !super::forms::has_name_hint(name) {
        return false;
    }
    let owned = words(name);
    let all: Vec<&str> = owned.iter().map(String::as_str).collect();
    let mut words = all.as_slice();
    loop {
        match words {
            [.., "connection", "string"] => return true,
            [.., kind, "key" | "keys"] => return KINDS_OF_KEY.contains(kind),
            [rest @ .., last] if QUALIFIERS.contains(last) => words = rest,
            [.., last] => return WORDS.contains(last) || ENDINGS.iter().any(|ending| last.ends_with(ending)),
            [] => return false,
        }
    }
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
    let is_store = resource_type.split('_').any(|word| matches!(word, "secret" | "password"));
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
