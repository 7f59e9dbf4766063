//! What `--fail-on` looks for, and the exit status that it leads to.

use std::process::ExitCode;
use std::str::FromStr;

use whyplan_engine::report::{Action, Cause, Overview};
use whyplan_engine::{Analysis, causes};

const MET: u8 = 3;
const INCOMPLETE: u8 = 4;

#[derive(Clone)]
pub enum Condition {
    Action(Action),
    Drift,
    Cause(Cause),
}

impl FromStr for Condition {
    type Err = &'static str;

    fn from_str(word: &str) -> Result<Self, Self::Err> {
        let cause = causes().into_iter().find(|cause| cause.code == word);
        let found = Action::from_code(word).map(Self::Action).or(cause.map(Self::Cause));
        found.or((word == "drift").then_some(Self::Drift)).ok_or(
            "it must be an action such as replace or delete, the word drift, or a cause's code such as \
             index-shift",
        )
    }
}

impl Condition {
    fn is_met(&self, analysis: &Analysis, overview: &Overview) -> bool {
        match self {
            Self::Action(wanted) => overview.actions.iter().any(|(action, _)| action == wanted),
            Self::Drift => analysis.has_outside_edit(),
            Self::Cause(cause) => overview.causes.contains(cause),
        }
    }

    fn code(&self) -> &str {
        match self {
            Self::Action(action) => action.code(),
            Self::Drift => "drift",
            Self::Cause(cause) => &cause.code,
        }
    }
}

/// Only a whole plan that meets no condition passes. Standard error says why another does not.
pub fn check(conditions: &[Condition], analysis: &Analysis) -> ExitCode {
    if conditions.is_empty() {
        return ExitCode::SUCCESS;
    }
    let Some(overview) = analysis.overview() else {
        return incomplete(&["This is a lab scenario. Its verdicts are in --format json.".into()]);
    };
    let met = conditions.iter().filter(|condition| condition.is_met(analysis, &overview));
    let met: Vec<&str> = met.map(|condition| condition.code()).collect();
    if !met.is_empty() {
        anstream::eprintln!("whyplan: --fail-on is met by: {}", met.join(", "));
        ExitCode::from(MET)
    } else if overview.is_complete() {
        ExitCode::SUCCESS
    } else {
        incomplete(&overview.why_incomplete().iter().map(ToString::to_string).collect::<Vec<_>>())
    }
}

fn incomplete(reasons: &[String]) -> ExitCode {
    anstream::eprintln!(
        "whyplan: --fail-on cannot pass, as this is not a whole plan:\n  {}",
        reasons.join("\n  ")
    );
    ExitCode::from(INCOMPLETE)
}
