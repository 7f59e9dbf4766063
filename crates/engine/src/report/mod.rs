//! What the engine tells the page and the renderers.
//!
//! Nothing here holds a secret, a control character or an invisible one. The types can be serialised
//! so that they can cross from a worker to a page of the same build. That form is not stable: for
//! storing and for other programs there is [`Format::Json`](crate::Format::Json).

mod attribute;
mod breakdown;
mod console;
mod detail;
mod draft;
mod elide;
mod excerpt;
mod graph;
mod identity;
mod inputs;
mod layout;
mod listing;
mod lookup;
pub(crate) mod needed;
mod notices;
mod overview;
mod public;
mod quote;
mod source;
mod unit;
mod warning;

pub use attribute::{Attribute, Cell, DriftEntry};
pub use breakdown::{Breakdown, DiffLine, Mark, Piece};
pub use console::{Evaluation, Step, Survey};
pub use detail::{Detail, Finding, Replacement};
pub(crate) use draft::Draft;
pub(crate) use excerpt::Excerpt;
pub use graph::{Edge, Graph, Node};
pub(crate) use identity::Extent;
pub use identity::{Element, Hashing, Identity, Pair};
pub use inputs::{Input, InputHint, UnreadLine};
pub use listing::{Heading, Line, Listing, Query, Row, Tab};
pub(crate) use listing::{Section, list};
pub use lookup::{Lookup, Sheet, SheetEntry};
pub use overview::Overview;
pub use public::Audience;
pub(crate) use public::Public;
pub use quote::SourceLine;
pub(crate) use source::Source;
pub(crate) use unit::Unit;
pub use warning::{Fault, Warning};
pub use whyplan_base::{
    Action, Cause, Certainty, CodeBasis, Container, Effect, Fate, Fix, Gap, InputKind, OnChange, Prose,
    Recurs, Side, Usage,
};

/// The explanations of all units. A row's id counts on from one unit to the next.
pub(crate) struct Report {
    /// Never none.
    pub units: Vec<Unit>,
    has_state: bool,
}

impl Report {
    /// The unit that a row belongs to, and the row's instance there.
    pub fn locate(&self, row: usize) -> (&Unit, usize) {
        let unit = &self.units[self.units.partition_point(|unit| unit.first <= row) - 1];
        (unit, row - unit.first)
    }

    pub fn rehash(&self, row: usize, at: usize, hashing: &Hashing) -> Option<Identity> {
        let (unit, id) = self.locate(row);
        unit.explanation.context.ids().contains(&id).then(|| unit.rehash(id, at, hashing))?
    }

    /// Whether there is no plan, and only a state or two.
    pub fn is_state(&self) -> bool {
        self.units[0].is_state()
    }

    pub fn is_predicted(&self) -> bool {
        self.units[0].explanation.context.plan.is_predicted
    }
}

impl Source for Report {
    fn report(&self) -> Option<&Report> {
        Some(self)
    }

    fn overview(&self) -> Overview {
        Overview::new(self)
    }

    fn sections(&self, tab: Tab) -> Vec<Section> {
        listing::sections(self, tab)
    }

    fn row(&self, row: usize, tab: Tab) -> Row {
        let (unit, id) = self.locate(row);
        unit.row(id, tab)
    }

    fn detail(&self, row: usize) -> Option<Detail> {
        let (unit, id) = self.locate(row);
        unit.detail(id, Audience::Private)
    }

    fn action(&self, row: usize) -> Option<Action> {
        let (unit, id) = self.locate(row);
        Some(unit.explanation.context.instance(id))
            .filter(|instance| !instance.is_output())
            .map(|instance| instance.action)
    }

    fn recurs(&self, row: usize) -> Recurs {
        let (unit, id) = self.locate(row);
        unit.recurs(id)
    }

    fn searchable(&self, row: usize) -> &str {
        let (unit, id) = self.locate(row);
        unit.searchable(id)
    }
}
