//! A report as others may see it: in a link, a comment or a log.

use super::listing::Section;
use super::{Action, Detail, Overview, Prose, Recurs, Report, Row, Source, Tab};

/// Who will read a part of a report.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Audience {
    /// Anyone. They get the values that change, and the names that locate them.
    #[default]
    Public,
    /// The owner of the input, who also gets the unchanged values around those. Secrets are withheld all the same.
    Private,
}

pub(crate) struct Public<'a>(pub &'a Report);

impl Source for Public<'_> {
    fn report(&self) -> Option<&Report> {
        Some(self.0)
    }

    fn overview(&self) -> Overview {
        let mut overview = self.0.overview();
        let warned = self.0.units.iter().filter(|unit| !unit.warnings().is_empty());
        overview.warnings = warned.flat_map(|unit| unit.warnings_for(Audience::Public)).collect();
        overview
    }

    fn sections(&self, tab: Tab) -> Vec<Section> {
        self.0.sections(tab)
    }

    /// In a state, a row's reason is the object's id, and the id of a generated password is the password.
    fn row(&self, row: usize, tab: Tab) -> Row {
        let row = self.0.row(row, tab);
        if tab == Tab::State { Row { reason: Prose::default(), ..row } } else { row }
    }

    fn detail(&self, row: usize) -> Option<Detail> {
        let (unit, id) = self.0.locate(row);
        unit.detail(id, Audience::Public)
    }

    fn action(&self, row: usize) -> Option<Action> {
        self.0.action(row)
    }

    fn recurs(&self, row: usize) -> Recurs {
        self.0.recurs(row)
    }

    fn searchable(&self, row: usize) -> &str {
        self.0.searchable(row)
    }
}
