//! Explains why a Terraform or OpenTofu plan changes what it changes.
//!
//! The engine does no I/O and reads no clock, so it runs alike natively and in WebAssembly.
//! [`Analysis`] is its one way in, and the types in [`report`] are what comes out. Secrets are
//! redacted before any of those exists.
//!
//! ```
//! use whyplan_engine::{Analysis, Format};
//!
//! let plan = r#"{"resource_changes": [{
//!     "address": "example_disk.data",
//!     "change": {"actions": ["update"], "before": {"size": 10}, "after": {"size": 20}}
//! }]}"#;
//! let mut analysis = Analysis::new();
//! analysis.add("plan.json", plan.into())?;
//! assert!(analysis.render(Format::Text).contains("`size` changes from `10` to `20`"));
//! # Ok::<(), whyplan_engine::Refusal>(())
//! ```

#![warn(missing_docs)]

mod analysis;
mod gather;
pub mod lab;
mod link;
mod preview;
mod read;
mod render;
pub mod report;
mod share;

pub use analysis::Analysis;
pub use preview::Preview;
pub use read::Refusal;
pub use render::Format;
pub use share::{Shared, Sharing};
