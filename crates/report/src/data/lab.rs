//! What a run of the lab shows.

use serde::{Deserialize, Serialize};

use crate::{Detail, Evaluation, Sentence, Text, Verdict, Warning};

/// A scenario, run.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Run {
    /// The scenario's, fit to show.
    pub title: Text,
    /// The same.
    pub about: Text,
    /// One for each variant.
    pub outcomes: Vec<Outcome>,
}

/// One variant, run.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Outcome {
    /// The variant's, fit to show.
    pub name: Text,
    /// How it ends.
    pub verdict: Verdict,
    /// Why.
    pub summary: Sentence,
    /// Up to an empty plan, or to one that has returned twice.
    pub rounds: Vec<Round>,
    /// What is wrong in the config.
    pub warnings: Vec<Warning>,
    /// Of the variant's expression.
    pub evaluation: Option<Evaluation>,
}

/// A plan, its apply, and the refresh after it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Round {
    /// What happened just before it.
    pub event: Option<Sentence>,
    /// The plan, explained.
    pub plan: Detail,
    /// One for each attribute of the top level.
    pub values: Vec<Stages>,
}

/// One attribute through one round. A collection has an entry for each element.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Stages {
    /// Its name.
    pub path: Text,
    /// As it is planned.
    pub planned: Vec<Held>,
    /// As the remote has it after the apply.
    pub remote: Vec<Held>,
    /// As the state has it after the refresh.
    pub state: Vec<Held>,
}

/// A value, or an element of one.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Held {
    /// On one line.
    pub text: Text,
    /// For an element of an SDK set.
    pub code: Option<Text>,
}
