//! The facade that the page and the CLI share.

use crate::explain::Explanation;
use crate::read::{self, Refusal};
use crate::render::{self, Format};
use crate::report::{Detail, Input, Listing, Overview, Query, Report};
use crate::value::show;

/// The inputs that have been added, and their explanation.
///
/// Of several plans, the one added last is explained. Removing it brings the one before it back.
#[derive(Default)]
pub struct Analysis {
    plans: Vec<(Input, Report)>,
    next_id: usize,
}

impl Analysis {
    /// An analysis with no input.
    pub fn new() -> Self {
        Self::default()
    }

    /// Reads an input and returns its id. Its kind is told by content; `name` is only for showing.
    ///
    /// # Errors
    ///
    /// When the input cannot be explained. The analysis is then as it was.
    pub fn add(&mut self, name: &str, bytes: Vec<u8>) -> Result<usize, Refusal> {
        let report = Report::new(Explanation::new(read::read(bytes)?));
        let id = self.next_id;
        self.next_id += 1;
        self.plans.push((Input { id, name: show::visible(name), is_used: true }, report));
        Ok(id)
    }

    /// Drops an input. An unknown id does nothing.
    pub fn remove(&mut self, id: usize) {
        self.plans.retain(|(input, _)| input.id != id);
    }

    /// The inputs, in the order that they were added.
    pub fn inputs(&self) -> Vec<Input> {
        let inputs = self.plans.iter().enumerate();
        inputs
            .map(|(at, (input, _))| Input { is_used: at + 1 == self.plans.len(), ..input.clone() })
            .collect()
    }

    /// The plan at a glance, or `None` when there is nothing to explain.
    pub fn overview(&self) -> Option<Overview> {
        self.report().map(Report::overview)
    }

    /// A stretch of the list of changes or of drift.
    pub fn list(&self, query: &Query) -> Listing {
        self.report().map(|report| report.list(query)).unwrap_or_default()
    }

    /// All that is known of one row, or `None` when there is no such row.
    pub fn detail(&self, row: usize) -> Option<Detail> {
        self.report()?.detail(row)
    }

    /// The whole explanation as a document. It is empty when there is nothing to explain.
    pub fn render(&self, format: Format) -> String {
        self.report().map(|report| render::render(report, format)).unwrap_or_default()
    }

    fn report(&self) -> Option<&Report> {
        self.plans.last().map(|(_, report)| report)
    }
}
