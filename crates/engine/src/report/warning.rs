//! What is wrong in a configuration: files that do not parse, and warnings.

use serde::{Deserialize, Serialize};
use whyplan_eval::redact::Redactor;
use whyplan_explain::{PlanContext, warnings};
use whyplan_model::config::Place;
use whyplan_model::value::show;

use super::console::{self, Step};
use super::quote::Literals;
use super::{Audience, Cause, Certainty, Fix, Prose, SourceLine, quote};

/// Something in the configuration that does not do what it seems to.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Warning {
    /// The Terragrunt unit, Atlantis project or file, when there are several.
    pub unit: Option<String>,
    /// Of an instance or a block, or a name such as `local.a`.
    pub address: String,
    /// The argument, or the path that is ignored.
    pub path: Option<String>,
    /// The kind of mistake.
    pub cause: Cause,
    /// How far the input supports it.
    pub certainty: Certainty,
    /// The mistake in plain words.
    pub summary: Prose,
    /// Where it is written.
    pub source: SourceLine,
    /// What each part of the expression comes to.
    pub steps: Vec<Step>,
    /// What works.
    pub fix: Option<Fix>,
}

/// A file that does not parse.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Fault {
    /// Its text is the line, without what its strings hold, and a caret under it.
    pub source: SourceLine,
    /// What was expected there.
    pub message: String,
}

impl Warning {
    pub(super) fn new(
        context: &PlanContext,
        unit: Option<String>,
        warning: warnings::Warning,
        audience: Audience,
    ) -> Self {
        let place = &warning.place;
        let is_secret =
            warning.steps.iter().any(|(_, step)| step.as_ref().is_ok_and(|value| value.marks != 0));
        let summary = warning.summary.to_string();
        let literals = match audience {
            Audience::Public => Literals::ShownIn(&summary),
            Audience::Private => Literals::All,
        };
        let literals = literals.unless_secret(is_secret);
        // The edits of a string of the JSON syntax have no place of their own.
        let is_corrected = !warning.correction.is_empty() && !place.source.name.ends_with(".json");
        let corrected =
            is_corrected.then(|| quote::quoted(&context.redactor, place, literals, &warning.correction));
        let fix = warning.fix.filter(|_| is_corrected || warning.correction.is_empty());
        Self {
            unit,
            address: context.redactor.address(&warning.address),
            path: warning.path.as_deref().map(show::visible),
            cause: warning.cause,
            certainty: warning.certainty,
            summary: warning.summary,
            source: SourceLine::new(context, place, literals, ""),
            steps: console::steps(&context.redactor, &place.source, &warning.steps, literals),
            fix: fix.map(|fix| Fix {
                place: Some(context.place(place)),
                code: corrected.or(fix.code.clone()),
                ..fix
            }),
        }
    }
}

impl Fault {
    pub(super) fn new(context: &PlanContext, place: &Place, message: &str) -> Self {
        let file = show::visible(&context.evaluator.config.name_of(&place.source));
        Self {
            source: SourceLine { file, line: place.line(), text: pointed(&context.redactor, place) },
            message: show::visible(message),
        }
    }
}

/// With no tree, nothing says which strings are secrets, so none is shown. Nor is a bare value in a tfvars file.
pub(super) fn pointed(redactor: &Redactor, place: &Place) -> String {
    const AROUND: usize = 60;
    let (text, at) = (&place.source.text, place.span.start);
    let start = place.source.line_at(at).1;
    let line = text[start..].lines().next().unwrap_or_default();
    let is_values = place.source.name.contains(".tfvars") || redactor.text(line) != line;
    let (mut shown, mut caret) = (Vec::<char>::new(), None);
    let (mut is_quoted, mut is_escaped, mut is_value) = (false, false, false);
    for (offset, c) in line.char_indices() {
        caret = caret.or((start + offset >= at)
            .then(|| shown.len() - usize::from(is_quoted && c != '"' && shown.last() == Some(&'…'))));
        if !is_quoted && (c == '#' || line[offset..].starts_with("//") || line[offset..].starts_with("/*")) {
            break;
        }
        let is_quote = c == '"' && !is_escaped;
        (is_quoted, is_escaped) = (is_quoted ^ is_quote, is_quoted && c == '\\' && !is_escaped);
        let is_hidden =
            !is_quote && (is_quoted || (is_values && (is_value || !line.contains(['=', ':'])) && c != ' '));
        is_value |= c == '=' || c == ':';
        match c {
            _ if is_hidden && shown.last() == Some(&'…') => {}
            _ if is_hidden => shown.push('…'),
            _ => shown.push(if c == '\t' {
                ' '
            } else if show::is_invisible(c) {
                '\u{fffd}'
            } else {
                c
            }),
        }
    }
    let caret = caret.unwrap_or(shown.len());
    let from = caret.saturating_sub(AROUND);
    format!(
        "{}\n{}^",
        shown.iter().skip(from).take(2 * AROUND).collect::<String>().trim_end(),
        " ".repeat(caret - from)
    )
}
