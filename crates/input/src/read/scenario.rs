//! A scenario of the lab, from its file or its link.

use serde::Deserialize;
use whyplan_base::scenario::Scenario;

use super::Refusal;

#[derive(Deserialize)]
struct Head {
    whyplan_lab: u32,
}

const ADVICE: &str = "The Lab tab saves a scenario as a file, which this runs:";
pub(super) const RUN: &str = "whyplan scenario.json";

pub(super) fn read(json: &str) -> Result<Scenario, Refusal> {
    let refusal = |problem: &str| Refusal::new(problem).instead(ADVICE, RUN);
    let broken = |error: serde_json::Error| {
        let (line, column) = (error.line(), error.column());
        refusal(&format!(
            "This is a lab scenario, but the value before line {line}, column {column} is not one that \
             belongs there."
        ))
    };
    if serde_json::from_str::<Head>(json).map_err(broken)?.whyplan_lab > Scenario::FORMAT {
        return Err(refusal("This is a lab scenario of a later format than this whyplan reads."));
    }
    let scenario: Scenario = serde_json::from_str(json).map_err(broken)?;
    if scenario.variants.is_empty() {
        Err(refusal("This lab scenario has no variant."))
    } else {
        Ok(scenario)
    }
}
