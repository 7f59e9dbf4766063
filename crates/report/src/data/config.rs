//! Lines of a configuration, and what is wrong in it.

use serde::{Deserialize, Serialize};

use crate::{Cause, Certainty, Fix, Sentence, Step, Text};

/// An argument or the head of a block.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct SourceLine {
    /// As seen from the root module.
    pub file: Text,
    /// Where it starts, from 1.
    pub line: usize,
    /// One line or a few, with no secret and no comment.
    pub text: Text,
}

/// Something in the configuration that does not do what it seems to.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Warning {
    /// The Terragrunt unit, Atlantis project or file, when there are several.
    pub unit: Option<Text>,
    /// Of an instance or a block, or a name such as `local.a`.
    pub address: Text,
    /// The argument, or the path that is ignored.
    pub path: Option<Text>,
    /// The kind of mistake.
    pub cause: Cause,
    /// How far the input supports it.
    pub certainty: Certainty,
    /// The mistake in plain words.
    pub summary: Sentence,
    /// Where it is written.
    pub source: SourceLine,
    /// What each part of the expression comes to.
    pub steps: Vec<Step>,
    /// What works.
    pub fix: Option<Fix>,
}

/// A file that does not parse.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Fault {
    /// Its text is the line, without what its strings hold, and a caret under it.
    pub source: SourceLine,
    /// What was expected there.
    pub message: Text,
}

impl SourceLine {
    /// Such as `main.tf:12`.
    pub fn place(&self) -> String {
        format!("{}:{}", self.file, self.line)
    }
}
