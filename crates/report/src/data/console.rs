//! The value of an expression, and how much of a configuration has one.

use serde::{Deserialize, Serialize};

use crate::{Gap, Sentence, SourceLine, Text};

/// The answer to `Analysis::evaluate`.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Evaluation {
    /// Much as `terraform console` prints it. `None` when the expression fails.
    pub value: Option<Text>,
    /// What the value is and what it waits for, or why the expression fails.
    pub note: Sentence,
    /// For a syntax error, the line with a caret under it.
    pub caret: Option<Text>,
    /// The spelling that works, for a mistake that we know.
    pub correction: Option<Text>,
    /// The inner parts first, up to the one that fails.
    pub steps: Vec<Step>,
    /// The lines that the value passes, the nearest first.
    pub lines: Vec<SourceLine>,
}

/// A part of an expression.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Step {
    /// Its text.
    pub expression: Text,
    /// On one line. `None` when it fails.
    pub value: Option<Text>,
}

/// How much of a configuration could be evaluated.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Survey {
    /// Those that count, as seen from the root module.
    pub files: Vec<Text>,
    /// Each instance of a module, such as `module.a[0]`. The root is the empty one.
    pub modules: Vec<Text>,
    /// The number of arguments, locals and outputs, each once for each instance.
    pub expressions: usize,
    /// How many of those are not wholly evaluated, for each reason.
    pub gaps: Vec<(Gap, usize)>,
}
