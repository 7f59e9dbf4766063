//! Works things out from the model: expressions, predicted plans, diffs, the codes of set elements, and what is secret.
//!
//! - What cannot be evaluated is *unevaluated*, and is never taken for Terraform's unknown.
//! - A construct that is not modelled makes a prediction unknown or incomplete. It is never guessed.
//! - A redacted value keeps nothing of a secret but its equality with other secrets.

pub mod diff;
pub mod evaluate;
pub mod identity;
pub mod predict;
pub mod redact;
