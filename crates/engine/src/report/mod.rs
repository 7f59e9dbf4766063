//! What the engine tells the page and the renderers.
//!
//! Nothing here holds a secret, a control character or an invisible one. The types can be serialised
//! so that they can cross from a worker to a page of the same build. That form is not stable: for
//! storing and for other programs there is [`Format::Json`](crate::Format::Json).

mod attribute;
mod breakdown;
mod detail;
mod layout;
mod listing;
mod overview;

use std::collections::HashMap;
use std::sync::OnceLock;

pub use attribute::{Attribute, Cell, DriftEntry};
pub use breakdown::{Breakdown, DiffLine, Mark, Piece};
pub use detail::{Detail, Finding, Replacement};
pub use listing::{Heading, Line, Listing, Query, Row, Tab};
pub use overview::{Input, Overview};

use crate::explain::{Explanation, drift};
pub use crate::vocabulary::{Action, Cause, Certainty, Effect, Fix, Prose, Recurs};

/// An explanation, with the indices that showing it needs.
pub(crate) struct Report {
    pub explanation: Explanation,
    /// From an instance to its place in the explanation's drift.
    drifted: HashMap<usize, usize>,
    /// By instance, the text that a search looks through. Made at the first search.
    searchable: OnceLock<Vec<String>>,
}

impl Report {
    pub fn new(explanation: Explanation) -> Self {
        let drifted = explanation.drift.iter().enumerate().map(|(at, drifted)| (drifted.id, at)).collect();
        Self { explanation, drifted, searchable: OnceLock::new() }
    }

    fn drift_of(&self, id: usize) -> &[drift::Entry] {
        self.drifted.get(&id).map_or(&[], |&at| &self.explanation.drift[at].entries)
    }
}
