//! What lists, documents and links are made from.

use super::listing::Section;
use super::{Action, Detail, Overview, Recurs, Report, Row, Tab};

/// An explanation that was worked out, or an excerpt that was shared. A `row` comes from its sections.
pub(crate) trait Source {
    /// What it is made from, unless it is an excerpt.
    fn report(&self) -> Option<&Report>;
    fn overview(&self) -> Overview;
    /// None of them is empty.
    fn sections(&self, tab: Tab) -> Vec<Section>;
    fn row(&self, row: usize, tab: Tab) -> Row;
    /// Takes any number.
    fn detail(&self, row: usize) -> Option<Detail>;
    /// `None` for an output.
    fn action(&self, row: usize) -> Option<Action>;
    fn recurs(&self, row: usize) -> Recurs;
    /// In lower case.
    fn searchable(&self, row: usize) -> &str;
}
