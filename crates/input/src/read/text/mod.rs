//! What `terraform plan` prints, as people paste it.
//!
//! ```text
//! clean, prefix ─► lines by unit ─► scan ─► header, body ─► tree ─► sides ─► entry ─► draft ─► Plan
//!                                        ├► flat, for 0.11 and before ──────┘          │
//!                                        └► landmark ─► outline, is it whole? ─────────┘
//! ```
//!
//! Structure comes from brackets. Indentation is often lost, and counts only inside a heredoc and after
//! an elision. What the text hides stays hidden, and a line that fits nowhere is kept as unread.

mod body;
mod clean;
mod collapsed;
mod continued;
mod draft;
mod entry;
mod flat;
mod header;
mod heredoc;
mod hunk;
mod invocation;
mod landmark;
mod outline;
mod prefix;
mod records;
mod scan;
mod sides;
mod token;
mod tree;
mod wrapped;

use std::borrow::Cow;
use std::collections::{BTreeSet, HashSet};

use draft::Draft;
pub(super) use landmark::says_targeted;
pub(super) use prefix::unit_in;
use whyplan_base::StableSort;
use whyplan_model::plan::Plan;

use super::Refusal;
use super::run::Run;

#[derive(Clone)]
struct Line<'a> {
    /// From 1.
    number: usize,
    text: Cow<'a, str>,
    /// What its prefix said.
    unit: Option<String>,
    level: Level,
}

impl<'a> Line<'a> {
    fn new(number: usize, text: Cow<'a, str>) -> Self {
        Self { number, text, unit: None, level: Level::Unlogged }
    }
}

/// A line's level in Terragrunt's log.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Level {
    Unlogged,
    Ordinary,
    Error,
}

impl Level {
    fn of(word: &str) -> Self {
        if matches!(word, "error" | "ERROR" | "ERRO") { Self::Error } else { Self::Ordinary }
    }
}

/// One plan for each unit. None when the text is not that of a plan.
///
/// `has_own_output` says that whyplan wrote a part of it. Only a change under Terraform's header counts then.
pub(super) fn read(source: &str, has_own_output: bool) -> Result<Vec<Plan>, Refusal> {
    let mut run = Run::default();
    let mut drafts = drafts(source, has_own_output, &mut run)?;
    let has_sure_entry = drafts.iter().any(Draft::has_sure_entry);
    let mut unread = Vec::new();
    for draft in &mut drafts {
        draft.settle(has_sure_entry);
        unread.append(&mut draft.unread);
    }
    // A comment repeats the summary outside the plan.
    let summaries: HashSet<_> =
        drafts.iter().filter(|draft| !draft.is_echo()).map(|draft| draft.outline.summary).collect();
    drafts.retain(|draft| !draft.is_echo() || !summaries.contains(&draft.outline.summary));
    if !drafts.iter().any(Draft::has_plan) {
        return Ok(Vec::new());
    }
    let mut plans: Vec<Plan> = drafts.into_iter().filter_map(|draft| draft.into_plan(&mut run)).collect();
    let is_quiet =
        |plan: &Plan| plan.instances.is_empty() && plan.invocations.is_empty() && plan.shortfalls.is_empty();
    let quiet: Vec<bool> = plans.iter().map(is_quiet).collect();
    run.judge(&mut plans);

    // A "No changes" says nothing beside another plan of its unit. One with no name says nothing beside any.
    let loud = plans.iter().zip(&quiet).filter(|(_, is_quiet)| !**is_quiet);
    let mut told: BTreeSet<Option<String>> = loud.flat_map(|(plan, _)| [plan.unit.clone(), None]).collect();
    let mut quiet = quiet.into_iter();
    plans.retain(|plan| quiet.next() == Some(false) || told.insert(plan.unit.clone()));
    if let Some(first) = plans.first_mut() {
        unread.stable_sort_by_key(|run| run.numbers[0]);
        first.unread = unread;
    }
    Ok(plans)
}

/// What the text around some JSON says of the run. That may include the same plans as text.
pub(super) fn around(source: &str) -> Run {
    let mut run = Run::default();
    let drafts = drafts(source, false, &mut run).unwrap_or_default();
    run.has_error |= drafts.iter().any(|draft| draft.outline.has_failed());
    run.is_targeted |= drafts.iter().any(|draft| draft.outline.is_targeted);
    let begun = drafts.iter().filter(|draft| draft.outline.is_begun());
    run.expect(begun.filter_map(|draft| draft.unit.as_ref()).collect::<BTreeSet<_>>().len());
    run
}

fn drafts(source: &str, has_own_output: bool, run: &mut Run) -> Result<Vec<Draft>, Refusal> {
    // Each element that the text only counts gets a stand-in, and a short text can claim any number.
    let mut allowance = 100_000 + source.len() / 8;
    let mut drafts = Vec::new();
    for (unit, lines) in prefix::by_unit(clean::lines(source)) {
        let lines = continued::joined(lines);
        for mut draft in scan::scan(&lines, has_own_output, run, &mut allowance)? {
            draft.unit = draft.unit.or_else(|| unit.clone());
            drafts.push(draft);
        }
    }
    Ok(drafts)
}
