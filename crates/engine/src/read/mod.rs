//! Bytes to a [`Plan`]. Kinds of input are told apart by content, never by name.

mod decode;
mod plan_json;
mod refusal;
mod sniff;

use std::sync::Arc;

pub use refusal::Refusal;

use crate::plan::Plan;

pub(crate) fn read(bytes: Vec<u8>) -> Result<Plan, Refusal> {
    if let Some(refusal) = sniff::by_signature(&bytes) {
        return Err(refusal);
    }
    let (text, remark) = decode::text(bytes)?;
    let text = Arc::new(text);
    match plan_json::read(&text)? {
        Some(mut plan) => {
            plan.remarks.extend(remark);
            Ok(plan)
        }
        None => Err(sniff::by_text(&text)),
    }
}
