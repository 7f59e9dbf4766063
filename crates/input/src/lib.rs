//! Reads each format into the model, and decides which inputs belong together.
//!
//! - An input's kind is told by its content. Only the files of a configuration have names that matter.
//! - A refusal names its cause, and never quotes the input, which may hold secrets.
//! - What a reader skips or finds missing is recorded in the plan, so that it is never taken for a whole one.
//! - Time and memory grow in step with the size of the input.

pub mod gather;
pub mod read;
