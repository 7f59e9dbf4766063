//! Something to do about a finding.

use serde::{Deserialize, Serialize};

use super::Prose;

/// A way out, and its price.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Fix {
    /// What to do.
    pub title: Prose,
    /// HCL or a command, ready to copy.
    pub code: Option<String>,
    /// What it costs, or when it applies.
    pub note: Option<Prose>,
}

impl Fix {
    pub(crate) fn new(title: Prose) -> Self {
        Self { title, code: None, note: None }
    }

    pub(crate) fn code(self, code: impl Into<String>) -> Self {
        Self { code: Some(code.into()), ..self }
    }

    pub(crate) fn note(self, note: Prose) -> Self {
        Self { note: Some(note), ..self }
    }
}
