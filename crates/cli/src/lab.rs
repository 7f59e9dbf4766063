//! A scenario of the lab as the command's input, and the `lab` command, which makes one.

use whyplan_engine::lab::{Scenario, Verdict};
use whyplan_engine::{Analysis, Format};

use crate::arguments::{Arguments, Lab, Output};
use crate::link;

pub fn run(scenario: &Scenario, arguments: &Arguments) -> Result<String, String> {
    let (run, sharing) = (whyplan_engine::lab::run(scenario), link::sharing(&arguments.link));
    // With no round at all, nothing was run.
    if let Some(first) = run.outcomes.first().filter(|_| {
        run.outcomes.iter().all(|outcome| outcome.verdict == Verdict::Fails && outcome.rounds.is_empty())
    }) {
        return Err(format!("The scenario cannot be run. {}", first.summary));
    }
    Ok(match arguments.format {
        Output::Text => run.render(Format::Text),
        Output::Json => run.render(Format::Json),
        Output::Markdown if sharing.base_url.is_empty() => run.render(Format::Markdown),
        Output::Markdown => {
            whyplan_engine::lab::share(scenario, &sharing).map_err(|refusal| refusal.problem)?.comment
        }
    })
}

pub fn start(analysis: &Analysis, lab: &Lab) -> Result<String, String> {
    let (_, rows) = link::find(analysis, std::slice::from_ref(&lab.address))?;
    let scenario = rows.iter().find_map(|row| analysis.to_lab(*row));
    scenario.map(|scenario| scenario.save()).ok_or(
        "The lab needs a managed resource with its values, which a link or a log does not hold.".into(),
    )
}
