//! What the report for programs says of the configuration.

use serde::Serialize;

use super::{Fix, fix};
use crate::{Certainty, SourceLine, Text};

#[derive(Serialize)]
pub(super) struct Line {
    file: Text,
    line: usize,
    text: Text,
}

#[derive(Serialize)]
pub(super) struct Warning {
    address: Text,
    unit: Option<Text>,
    path: Option<Text>,
    cause: Text,
    certainty: Certainty,
    summary: String,
    lines: [Line; 1],
    steps: Vec<Step>,
    fixes: Vec<Fix>,
}

#[derive(Serialize)]
struct Step {
    expression: Text,
    value: Option<Text>,
}

#[derive(Serialize)]
pub(super) struct Fault {
    #[serde(flatten)]
    line: Line,
    message: Text,
}

pub(super) fn line(line: &SourceLine) -> Line {
    Line { file: line.file.clone(), line: line.line, text: line.text.clone() }
}

pub(super) fn warning(warning: &crate::Warning) -> Warning {
    Warning {
        address: warning.address.clone(),
        unit: warning.unit.clone(),
        path: warning.path.clone(),
        cause: warning.cause.code.clone(),
        certainty: warning.certainty,
        summary: warning.summary.to_string(),
        lines: [line(&warning.source)],
        steps: warning
            .steps
            .iter()
            .map(|step| Step { expression: step.expression.clone(), value: step.value.clone() })
            .collect(),
        fixes: warning.fix.iter().map(fix).collect(),
    }
}

pub(super) fn fault(fault: &crate::Fault) -> Fault {
    Fault { line: line(&fault.source), message: fault.message.clone() }
}
