//! What would replace a resource of some type, with no plan at all.

use serde::{Deserialize, Serialize};

use crate::{OnChange, Sentence, Text};

/// The answer to a search for a resource type.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Lookup {
    /// The type of that very name, or the only one that matches.
    pub sheet: Option<Sheet>,
    /// The first of the types that have all the words, the shortest first. Data sources go by `data.TYPE`.
    pub matches: Vec<Text>,
    /// How many there are in all.
    pub match_count: usize,
}

/// One resource type.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Sheet {
    /// Such as `aws_instance`.
    pub name: Text,
    /// Such as `aws`.
    pub provider: Text,
    /// Of the provider.
    pub version: Text,
    /// Where this comes from, and its limits.
    pub notes: Vec<Sentence>,
    /// By path.
    pub entries: Vec<SheetEntry>,
}

/// One attribute or block of a resource type.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct SheetEntry {
    /// Without indices.
    pub path: Text,
    /// Such as "set of string, optional".
    pub kind: Text,
    /// Whether a configuration can set it.
    pub is_settable: bool,
    /// What a change does.
    pub on_change: OnChange,
    /// What else was measured.
    pub notes: Vec<Sentence>,
}
