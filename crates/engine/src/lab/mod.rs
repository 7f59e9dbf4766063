//! The lab: one resource, a made-up provider and a made-up API, run through plan, apply and refresh.
//!
//! Each plan is an ordinary prediction, and is explained like any other. Only the apply and the refresh are the
//! lab's own.

mod hcl;
mod outcome;
mod provider;
mod remote;
mod run;
mod scenario;
mod start;
mod unchanged;
mod values;
mod withhold;

pub use outcome::{Held, Outcome, Round, Run, Stages};
pub use scenario::{Attribute, Habit, Scenario, Variant};
pub(crate) use start::from_row;
pub use whyplan_base::{Act, Holds, Nesting, Rules, Verdict};
