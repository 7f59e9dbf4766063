//! The inputs: what each counts for, what of it was not understood, and what another would add.

use serde::{Deserialize, Serialize};
use whyplan_model::plan::{Instance, Unread};
use whyplan_model::value::show;

use super::notices::unmarked_providers;
use super::{InputKind, Report, Unit, Usage};

const MAX_LINE_LENGTH: usize = 200;

/// A file or paste that was added.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Input {
    /// What [`Analysis::remove`](crate::Analysis::remove) takes.
    pub id: usize,
    /// The name that it was added under.
    pub name: String,
    /// What it turned out to be.
    pub kind: InputKind,
    /// What it counts for.
    pub usage: Usage,
}

/// An input that would improve the explanation.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct InputHint {
    /// Such as "previous plan, to prove what recurs".
    pub text: String,
    /// How to get it.
    pub how: String,
    /// Whether it is to be marked with [`Analysis::set_previous`](crate::Analysis::set_previous).
    pub is_previous: bool,
    /// Whether it is a folder.
    pub is_folder: bool,
}

/// A line of text that was not understood.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct UnreadLine {
    /// The name of its input.
    pub input: String,
    /// From 1.
    pub number: usize,
    /// Whether it stands inside a change, whose explanation may therefore lack something.
    pub is_inside: bool,
    /// Its start, without the secrets that we can find in it.
    pub text: String,
}

impl Report {
    pub(super) fn hints(&self) -> Vec<InputHint> {
        let any = |test: fn(&Unit) -> bool| self.units.iter().any(test);
        let is_text = any(|unit| unit.kind == InputKind::PlanText);
        let is_log = any(|unit| unit.kind == InputKind::PlanLog);
        let has_edits = any(|unit| unit.explanation.context.plan.instances.iter().any(Instance::is_edited));
        let lacks_shapes = any(|unit| {
            let (plan, schemas) =
                (&unit.explanation.context.plan, &unit.explanation.context.redactor.schemas);
            let mut edited =
                plan.instances.iter().filter(|instance| instance.is_edited() && !instance.is_output());
            !schemas.has_declared() && edited.any(|instance| schemas.listed(&instance.address).is_none())
        });
        let is_lone_state = (self.is_state() || self.is_predicted())
            && !self.units[0].explanation.context.plan.coverage.drift;
        let lacks_config = !is_log && any(|unit| unit.explanation.context.plan.sources.is_none());
        const CONFIG: &str = "The folder with the .tf files. It may hold modules and tfvars files too";
        const STATE: &str = "terraform state pull > terraform.tfstate";
        const SAVE: &str = "terraform plan -out=tfplan";
        const SCHEMA: &str = "terraform providers schema -json > schema.json";
        const PREVIOUS: &str = "The plan that was applied just before this one, in any form";
        let hints = [
            (
                self.is_state() || any(|unit| unit.kind == InputKind::Config),
                "a plan, to see what will change and why",
                SAVE,
            ),
            (self.is_predicted(), "the real plan, in place of this prediction", SAVE),
            (self.is_state(), "config, to predict the plan", CONFIG),
            (any(|unit| unit.kind == InputKind::Config), "state, to predict the plan", STATE),
            (
                is_lone_state,
                "a refreshed state, to see drift",
                "The state of this lineage from before or after terraform apply -refresh-only",
            ),
            (is_log, "saved plan, to see the values", SAVE),
            (
                any(|unit| unmarked_providers(unit).is_some()),
                "schema, to hide what the provider calls sensitive",
                SCHEMA,
            ),
            (
                lacks_config && (has_edits || any(|unit| unit.explanation.context.plan.errored)),
                "config, to follow each change to its line",
                CONFIG,
            ),
            (
                has_edits && !is_log && !self.is_predicted() && !any(|unit| unit.has_previous),
                "previous plan, to prove what recurs",
                PREVIOUS,
            ),
            (is_text, "saved plan, for drift and references", SAVE),
            (
                is_text && has_edits && !self.has_state && self.units.len() == 1,
                "state, for what the text hides",
                STATE,
            ),
            (lacks_shapes && !is_log, "schema, to tell sets from lists", SCHEMA),
        ];
        let mut hints: Vec<InputHint> = (hints.into_iter().filter(|(is_wanted, ..)| *is_wanted))
            .map(|(_, text, how)| InputHint {
                text: text.into(),
                how: how.into(),
                is_previous: how == PREVIOUS,
                is_folder: how == CONFIG,
            })
            .collect();
        let mut seen = std::collections::HashSet::new();
        hints.retain(|hint| seen.insert(hint.how.clone()));
        hints
    }

    /// Those inside a change come first.
    pub(crate) fn unread(&self) -> impl Iterator<Item = UnreadLine> {
        let runs = || {
            self.units
                .iter()
                .flat_map(|unit| unit.explanation.context.plan.unread.iter().map(move |run| (unit, run)))
        };
        runs()
            .filter(|(_, run)| run.is_inside)
            .chain(runs().filter(|(_, run)| !run.is_inside))
            .flat_map(|(unit, run)| lines(unit, run))
    }
}

/// A secret may run over several lines, so a run is redacted whole.
fn lines(unit: &Unit, run: &Unread) -> Vec<UnreadLine> {
    let redacted = unit.explanation.context.redactor.text(&run.text);
    let texts = redacted.split('\n').map(|text| show::cut(&show::visible(text.trim_end()), MAX_LINE_LENGTH));
    let line =
        |(&number, text)| UnreadLine { input: unit.source.clone(), number, is_inside: run.is_inside, text };
    run.numbers.iter().zip(texts.chain(std::iter::repeat(String::new()))).map(line).collect()
}
