//! What `--fail-on` looks for.

use std::str::FromStr;

use whyplan_engine::report::{Action, Cause, Overview};

#[derive(Clone, Copy)]
pub enum Condition {
    Action(Action),
    Drift,
    Cause(Cause),
}

impl FromStr for Condition {
    type Err = &'static str;

    fn from_str(word: &str) -> Result<Self, Self::Err> {
        let found = Action::from_code(word).map(Self::Action).or(Cause::from_code(word).map(Self::Cause));
        found
            .or((word == "drift").then_some(Self::Drift))
            .ok_or("it must be an action such as replace or delete, the word drift, or a cause's code such as index-shift")
    }
}

impl Condition {
    pub fn is_met(self, overview: &Overview) -> bool {
        match self {
            Self::Action(wanted) => overview.actions.iter().any(|(action, _)| *action == wanted),
            Self::Drift => overview.drifted > 0,
            Self::Cause(cause) => overview.causes.contains(&cause),
        }
    }

    pub fn code(self) -> &'static str {
        match self {
            Self::Action(action) => action.code(),
            Self::Drift => "drift",
            Self::Cause(cause) => cause.code(),
        }
    }
}
