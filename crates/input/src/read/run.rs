//! What the lines around the plans say of the whole run: how many plans it has, and whether all are shown.
//!
//! ```text
//! - Unit live/db                                               Terragrunt lists its units,
//! ╰── live/db                                                  in newer releases as a tree,
//! ❯❯ Run Summary  4 units  693ms                               and counts them
//!    Failed       1
//! Ran Plan for 3 projects:                                     Atlantis
//! Job's log exceeded limit of 4194304 bytes.                   a CI tool
//! ```
//!
//! A unit that failed in silence, in output that has neither a list nor a count, is missed.

use std::collections::BTreeSet;

use whyplan_model::plan::Plan;

use super::shortfall::Shortfall;

/// A notice of truncation has one of these, and a word for what was cut.
const CUT_WORDS: &[&str] = &[
    "truncated",
    "truncating",
    "too long",
    "too large",
    "exceeded limit",
    "exceeded the maximum",
    "exceeds the maximum",
    "maximum length",
    "continued",
    "kb..",
];
const CUT_SUBJECTS: &[&str] = &[
    "output",
    "log",
    "logs",
    "plan",
    "comment",
    "message",
    "step",
    "results",
    "lines",
    "bytes",
    "characters",
];
const MAX_NOTICE_LENGTH: usize = 400;

#[derive(Default)]
pub(super) struct Run {
    /// Whether there is an error that belongs to no one plan.
    pub has_error: bool,
    pub is_targeted: bool,
    pub has_trace_of_plan: bool,
    is_truncated: bool,
    listed: BTreeSet<String>,
    /// How many plans there should be, by the wrapper's own count.
    expected: usize,
    /// How many units are counted but not run.
    excluded: usize,
    /// How many projects have no changes. Atlantis can leave those out of its comment.
    unchanged: usize,
    is_in_tree: bool,
    is_in_summary: bool,
}

impl Run {
    pub fn expect(&mut self, plans: usize) {
        self.expected = self.expected.max(plans);
    }

    /// Whether the run has more plans than that.
    pub fn has_more_than(&self, plans: usize) -> bool {
        plans < self.expected.saturating_sub(self.excluded).max(self.listed.len())
    }

    pub fn list(&mut self, unit: &str) {
        self.listed.insert(unit.trim_start_matches("./").to_owned());
    }

    /// Takes a line that is no part of a change. False when it says nothing of the run.
    pub fn note(&mut self, line: &str) -> bool {
        let line = line.trim();
        if line.len() > MAX_NOTICE_LENGTH {
            return false;
        }
        let is_cut = says_cut(line);
        self.is_truncated |= is_cut;
        is_cut || self.terragrunt(line) || self.atlantis(line)
    }

    fn terragrunt(&mut self, line: &str) -> bool {
        let words: Vec<&str> = line.split_whitespace().collect();
        let is_in_tree = std::mem::take(&mut self.is_in_tree);
        match words[..] {
            ["The", "following", "units", "will", "be", "run,", ..] => self.is_in_tree = true,
            ["."] if is_in_tree => self.is_in_tree = true,
            [.., "├──" | "╰──" | "└──", name] if is_in_tree => {
                self.list(name);
                self.is_in_tree = true;
            }
            ["-", "Unit" | "Module", name] => self.list(name),
            ["Skipping", "terragrunt", "unit" | "module", name, ..] => {
                self.listed.retain(|listed| !is_same_unit(listed, name));
                self.excluded += 1;
            }
            [.., "Run", "Summary", number, "unit" | "units", _] => {
                self.expect(number.parse().unwrap_or(0));
                self.is_in_summary = true;
            }
            ["Succeeded" | "Excluded" | "Failed", number] | ["Early", "Exits", number]
                if self.is_in_summary =>
            {
                let Ok(number) = number.trim_matches(['(', ')']).parse::<usize>() else { return false };
                match words[0] {
                    "Excluded" => self.excluded = number,
                    "Succeeded" => {}
                    _ => self.has_error |= number > 0,
                }
            }
            _ => return false,
        }
        true
    }

    fn atlantis(&mut self, line: &str) -> bool {
        let number = |after: &str| line.split_once(after)?.0.rsplit(' ').next()?.parse::<usize>().ok();
        match (number(" projects"), number(" with no changes"), number(" failed")) {
            (Some(projects), Some(unchanged), Some(failed)) => {
                self.expect(projects);
                self.unchanged = unchanged;
                self.has_error |= failed > 0;
            }
            (Some(projects), ..) if line.starts_with("Ran Plan for") => self.expect(projects),
            _ => return false,
        }
        true
    }

    /// Tells each plan what the run lacks.
    pub fn judge(&self, plans: &mut [Plan]) {
        let mut shortfalls = Vec::from_iter(self.missing(plans));
        if self.has_error && !plans.iter().any(|plan| plan.errored) {
            shortfalls.push(Shortfall::Error);
        }
        shortfalls.extend(self.has_trace_of_plan.then_some(Shortfall::TraceOfAnother));
        shortfalls.extend(self.is_targeted.then_some(Shortfall::Targeted));
        shortfalls.extend(self.is_truncated.then_some(Shortfall::Truncated));
        let are_distinct = plans.len() <= self.expected.max(self.listed.len());
        for plan in plans {
            plan.is_distinct = are_distinct;
            shortfalls.iter().for_each(|shortfall| shortfall.add_to(plan));
        }
    }

    fn missing(&self, plans: &[Plan]) -> Option<Shortfall<'_>> {
        let names: Option<Vec<&str>> = plans.iter().map(|plan| plan.unit.as_deref()).collect();
        if let Some(names) = names {
            let endings: BTreeSet<&str> = names.iter().flat_map(|name| endings(name)).collect();
            let names: BTreeSet<&str> = names.into_iter().map(relative).collect();
            let is_silent = |listed: &&str| {
                !endings.contains(relative(listed)) && !self::endings(listed).any(|end| names.contains(end))
            };
            let silent: Vec<&str> = self.listed.iter().map(String::as_str).filter(is_silent).collect();
            if !silent.is_empty() {
                return Some(Shortfall::SilentUnits(silent));
            }
        }
        let is_unchanged = |plan: &&Plan| plan.instances.is_empty() && plan.shortfalls.is_empty();
        let left_out = self.unchanged.saturating_sub(plans.iter().filter(is_unchanged).count());
        let counted = self.expected.saturating_sub(self.excluded).saturating_sub(left_out);
        let (expected, found) = (counted.max(self.listed.len()), plans.len());
        (found < expected).then_some(Shortfall::FewerPlans { expected, found })
    }
}

fn relative(path: &str) -> &str {
    path.trim_start_matches(['.', '/'])
}

/// `/a/b` gives `a/b` and `b`. Terragrunt writes a unit's path from the root in one place, and from the stack in another.
fn endings(path: &str) -> impl Iterator<Item = &str> {
    std::iter::successors(Some(relative(path)), |rest| rest.split_once(['/', '\\']).map(|(_, end)| end))
}

fn is_same_unit(a: &str, b: &str) -> bool {
    endings(a).any(|end| end == relative(b)) || endings(b).any(|end| end == relative(a))
}

/// A CI log also echoes the script that would print such a notice, with its quotes and variables.
fn says_cut(line: &str) -> bool {
    let line = line.to_lowercase();
    let mut words = line.split(|c: char| !c.is_alphanumeric() && c != '_').filter(|word| !word.is_empty());
    let is_script = line.contains(['"', '$']) || line.contains(" = ") || line.contains("echo ");
    let is_alone = words.clone().eq(["truncated"]);
    let has_both =
        CUT_WORDS.iter().any(|word| line.contains(word)) && words.any(|word| CUT_SUBJECTS.contains(&word));
    !is_script && (is_alone || has_both)
}
