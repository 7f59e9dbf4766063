//! Documents inside strings: JSON, YAML, and text in base64.

pub use whyplan_base::encoded::{base64_bytes, base64_text};

use super::{Value, json, yaml};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Syntax {
    Json,
    Yaml,
}

impl Syntax {
    pub fn name(self) -> &'static str {
        match self {
            Syntax::Json => "JSON",
            Syntax::Yaml => "YAML",
        }
    }
}

/// The collection that `text` spells, if any.
///
/// Much plain text is valid YAML by accident, so YAML needs a line break and a key, and must not be
/// a script.
pub fn document(text: &str) -> Option<(Syntax, Value)> {
    let trimmed = text.trim_start();
    if trimmed.starts_with(['{', '[']) {
        return json::parse(text).map(|value| (Syntax::Json, value));
    }
    let has_key = text.contains(": ") || text.contains(":\n") || text.contains(":\r\n");
    if !text.contains('\n') || !has_key || trimmed.starts_with("#!") {
        return None;
    }
    yaml::parse(text).map(|value| (Syntax::Yaml, value))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn scripts_and_prose_are_not_documents() {
        for text in ["#!/bin/sh\necho: a\n", "note: one line", "two\nlines", "{not json}", "42"] {
            assert!(document(text).is_none(), "{text}");
        }
        assert_eq!(document("a: 1\n").unwrap().0, Syntax::Yaml);
        assert_eq!(document(" [1]\n").unwrap().0, Syntax::Json);
    }
}
