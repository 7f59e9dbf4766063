//! What `terraform plan` prints, as people paste it.
//!
//! ```text
//! clean, prefix ─► lines by unit ─► scan ─► header, body ─► tree ─► sides ─► entry ─► draft ─► Plan
//!                                        └► flat, for 0.11 and before ──────┘
//! ```
//!
//! Structure comes from brackets. Indentation is often lost, and counts only inside a heredoc and after
//! an elision. What the text hides stays hidden, and a line that fits nowhere is kept as unread.

mod body;
mod clean;
mod collapsed;
mod draft;
mod entry;
mod flat;
mod header;
mod heredoc;
mod landmark;
mod prefix;
mod scan;
mod sides;
mod token;
mod tree;
mod wrapped;

use std::borrow::Cow;

pub(super) use prefix::unit_in;

use super::Refusal;
use crate::arrange::Arrange;
use crate::plan::Plan;

#[derive(Clone)]
struct Line<'a> {
    /// From 1.
    number: usize,
    text: Cow<'a, str>,
}

/// One plan for each unit. None when the text is not that of a plan.
pub(super) fn read(source: &str) -> Result<Vec<Plan>, Refusal> {
    let (mut plans, mut unread) = (Vec::<Plan>::new(), Vec::new());
    // Each element that the text only counts gets a stand-in, and a short text can claim any number.
    let mut allowance = 100_000 + source.len() / 8;
    let mut drafts = Vec::new();
    for (unit, lines) in prefix::by_unit(clean::lines(source)) {
        drafts.extend(scan::scan(&lines, &mut allowance)?.into_iter().map(|draft| (unit.clone(), draft)));
    }
    let has_sure_entry = drafts.iter().any(|(_, draft)| draft.has_sure_entry());
    for (unit, mut draft) in drafts {
        draft.settle(has_sure_entry);
        unread.append(&mut draft.unread);
        plans.extend(draft.into_plan(unit.as_deref()));
    }
    // A "No changes" with no name says nothing beside a plan that has some.
    if plans.iter().any(|plan| !plan.instances.is_empty()) {
        plans.retain(|plan| plan.unit.is_some() || !plan.instances.is_empty());
    }
    if let Some(first) = plans.first_mut() {
        unread.arrange_by_key(|run| run.numbers[0]);
        first.unread = unread;
    }
    Ok(plans)
}
