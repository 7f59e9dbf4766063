//! What the lines around one plan's changes show, and whether that makes it whole.
//!
//! A text is a whole plan when it has its opening and its summary, the changes add up to the summary, and nothing
//! speaks of an error or a target. Three losses leave no trace: a read, a move or Terraform's forget that is cut
//! cleanly from the middle, the outputs after the summary, and the warning of a target, which comes last.

use whyplan_model::plan::Plan;

use super::landmark::{Landmark, Progress};
use crate::read::shortfall::Shortfall;
use crate::read::tally::Tally;

#[derive(Default)]
pub(super) struct Outline {
    pub summary: Option<Tally>,
    /// Whether it has the line that the changes follow.
    pub has_start: bool,
    pub has_error: bool,
    pub is_targeted: bool,
    /// Whether a change ends early, or an elision stands among the changes.
    pub is_cut: bool,
    pub has_unknown_header: bool,
    /// Whether a refresh began after the summary.
    pub awaits_another: bool,
    has_refresh: bool,
    has_drift: bool,
    has_legend: bool,
    /// Whether a sentence says that no resource changes. Such a plan has no opening.
    is_unchanged: bool,
    is_refresh_only: bool,
    is_partial: bool,
    is_stopped: bool,
    /// An error from here on is one of the apply, and takes nothing from the plan.
    is_applying: bool,
    has_trace_of_another: bool,
}

impl Outline {
    pub fn note(&mut self, landmark: Landmark) {
        let is_open = self.has_opening() && self.summary.is_none();
        match landmark {
            Landmark::Drift => self.has_drift = true,
            Landmark::Legend => {
                self.has_trace_of_another |= is_open;
                self.has_legend = true;
            }
            Landmark::Changes { errored } => {
                self.has_trace_of_another |= self.has_start;
                self.has_start = true;
                self.is_stopped |= errored;
            }
            Landmark::Summary(tally) => {
                self.has_trace_of_another |= *self.summary.get_or_insert(tally) != tally
            }
            Landmark::NoChanges | Landmark::OnlyOutputs | Landmark::RefreshOnly => {
                self.has_trace_of_another |= is_open;
                self.is_refresh_only |= landmark == Landmark::RefreshOnly;
                self.is_unchanged |= self.summary.is_none() && (!self.is_refresh_only || self.has_drift);
                self.summary.get_or_insert_default();
                self.awaits_another = false;
            }
            Landmark::Failed => self.is_stopped = true,
            Landmark::Partial => self.is_partial = true,
            Landmark::Targeted => self.is_targeted = true,
            Landmark::Project(..) | Landmark::Outputs | Landmark::Invocations | Landmark::Fence => {}
        }
    }

    pub fn note_progress(&mut self, progress: Progress) {
        self.is_applying |= progress == Progress::Apply;
        if progress == Progress::Refresh && !self.is_applying {
            self.has_refresh = true;
            self.awaits_another = self.summary.is_some();
        }
    }

    pub fn note_error(&mut self) {
        self.has_error |= !self.is_applying;
    }

    pub fn has_failed(&self) -> bool {
        self.is_stopped || self.has_error
    }

    /// Whether Terraform had begun on a plan.
    pub fn is_begun(&self) -> bool {
        self.has_refresh || self.has_drift || self.has_opening() || self.summary.is_some()
    }

    /// Whether it has a summary and no more, as a comment that repeats it does.
    pub fn is_summary_alone(&self) -> bool {
        self.summary.is_some() && !self.has_opening() && !self.is_unchanged && !self.has_failed()
    }

    fn has_opening(&self) -> bool {
        self.has_legend || self.has_start
    }

    /// `plan` has all its changes by now.
    pub fn judge(&self, plan: &mut Plan) {
        let tallies = self.summary.map(|said| (said, said.recount(&plan.instances, plan.invocations.len())));
        plan.coverage.changes = tallies.is_some_and(|(said, read)| said == read);
        (plan.is_refresh_only, plan.incomplete) = (self.is_refresh_only, self.is_partial);
        // With neither changes nor a summary, an error is the reason for their absence.
        let is_stopped =
            self.is_stopped || (self.has_error && self.summary.is_none() && plan.instances.is_empty());
        let extent = match tallies {
            None if is_stopped => None,
            None if self.is_begun() => Some(Shortfall::NoSummary),
            None => Some(Shortfall::Fragment),
            Some((said, read)) if said != read => Some(Shortfall::Mismatch { said, read }),
            Some(_) if self.is_cut => Some(Shortfall::LinesMissing),
            Some(_) if !self.has_opening() && !self.is_unchanged => Some(Shortfall::NoOpening),
            Some(_) => None,
        };
        let shortfalls = [
            is_stopped.then_some(Shortfall::Stopped),
            extent,
            (self.has_error && !is_stopped).then_some(Shortfall::Error),
            self.is_targeted.then_some(Shortfall::Targeted),
            self.has_unknown_header.then_some(Shortfall::UnknownHeader),
            (self.has_trace_of_another || self.awaits_another).then_some(Shortfall::TraceOfAnother),
        ];
        shortfalls.iter().flatten().for_each(|shortfall| shortfall.add_to(plan));
    }
}
