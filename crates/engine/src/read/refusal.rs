//! Why an input was not taken. A refusal never quotes the input, which may hold secrets.

use serde::{Deserialize, Serialize};

use crate::link::Fault;

pub(super) const MAKE_PLAN: &str = "terraform plan -out=tfplan";
pub(super) const SHOW_PLAN: &str = "terraform show -json tfplan > plan.json";

/// An input that could not be explained, and what to do about it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, thiserror::Error)]
#[error("{problem} {advice}\n\n{command}")]
pub struct Refusal {
    /// What the input seems to be, and where it broke.
    pub problem: String,
    /// A sentence that introduces `command`.
    pub advice: String,
    /// Shell commands, one a line, that make an input which works.
    pub command: String,
}

impl Refusal {
    pub(crate) fn new(problem: impl Into<String>) -> Self {
        let advice = "whyplan reads a saved plan, plan JSON, plan text, a state, a config or a provider schema. This saves a plan (tofu works alike):";
        Self { problem: problem.into(), advice: advice.into(), command: MAKE_PLAN.into() }
    }

    pub(super) fn of_link(fault: Fault) -> Self {
        let problem = match fault {
            Fault::CutShort => "This link is cut short: its end is missing. Some tools cut long links.",
            Fault::Altered => "This link was altered on its way, so it no longer holds what was shared.",
            Fault::Newer => {
                "This link is from a newer version of whyplan. Open it on the site that it names, or update this one."
            }
            Fault::TooLarge => "This link unpacks to more than 16 MiB, which no link from whyplan does.",
        };
        Self::new(problem)
            .instead("Whoever shared it can send it as a file instead:", "whyplan link tfplan > excerpt.txt")
    }

    /// For a file that was damaged on its way.
    pub(super) fn again(self) -> Self {
        self.instead("Copy it again as a binary file, or make a new one:", MAKE_PLAN)
    }

    pub(crate) fn instead(self, advice: &str, command: &str) -> Self {
        Self { advice: advice.into(), command: command.into(), ..self }
    }
}
