//! The `eval` command.

use whyplan_engine::Analysis;

use crate::arguments::Eval;

/// Only the value is for standard output.
pub fn run(analysis: &Analysis, eval: &Eval) -> Result<String, String> {
    let answer = analysis
        .evaluate(&eval.expression, &eval.module)
        .ok_or("A link holds nothing to evaluate against.")?;
    let steps = answer
        .steps
        .iter()
        .map(|step| format!("\n  {}  →  {}", step.expression, step.value.as_deref().unwrap_or("fails")));
    let mut about: String = [answer.note.to_string()].into_iter().chain(steps).collect();
    about.extend(answer.caret.map(|caret| format!("\n\n{caret}")));
    about.extend(answer.correction.map(|correction| format!("\nThis works: {correction}")));
    let value = answer.value.ok_or_else(|| about.clone())?;
    anstream::eprintln!("{about}");
    Ok(format!("{value}\n"))
}
