//! What a report asks of redaction, without depending on it.

use std::borrow::Cow;

/// Knows the secrets of a plan. The text of a report can be made only through this.
pub trait Redaction {
    /// `text` with a hole in place of each of those secrets.
    fn without_known_secrets<'a>(&self, text: &'a str) -> Cow<'a, str>;
}
