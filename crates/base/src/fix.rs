//! Something to do about a finding.

use serde::{Deserialize, Serialize};

use super::Prose;

/// A way out, and its price.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Fix {
    /// What to do.
    pub title: Prose,
    /// HCL or a command, ready to copy.
    pub code: Option<String>,
    /// What it costs, or when it applies.
    pub note: Option<Prose>,
    /// Where to make the edit, such as `main.tf:12`, when the configuration is loaded.
    pub place: Option<String>,
    #[serde(skip)]
    pub site: Option<Site>,
}

/// Which of a finding's lines a fix is about.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Site {
    /// The resource's own argument, or its block when that is not written.
    First,
    /// Where the value starts.
    Last,
    Lifecycle,
}

impl Fix {
    pub fn new(title: Prose) -> Self {
        Self { title, code: None, note: None, place: None, site: None }
    }

    pub fn code(self, code: impl Into<Option<String>>) -> Self {
        Self { code: code.into(), ..self }
    }

    pub fn at(self, site: Site) -> Self {
        Self { site: Some(site), ..self }
    }

    pub fn note(self, note: Prose) -> Self {
        Self { note: Some(note), ..self }
    }
}
