//! whyplan's own comment or text, and links to it, among other words. Its diffs look like fragments of a plan.

use whyplan_base::Certainty;
use whyplan_report::share::link::{self, Fault, Payload};

use super::Refusal;

/// A web page's `#v1.2` is far shorter than any payload.
const MIN_PAYLOAD_LENGTH: usize = 40;
/// Each is unpacked to be compared.
const MAX_LINKS: usize = 16;

/// Whether whyplan wrote a part of the text.
pub(super) fn is_in(text: &str) -> bool {
    // Such as `[index-shift, likely]`, or the same in round brackets.
    let ends = Certainty::ALL.iter().map(|certainty| format!(", {}", certainty.code()));
    let has_finding = |end: String| {
        text.match_indices(&end).any(|(at, _)| {
            let before = text[..at].trim_end_matches(|c: char| c.is_ascii_lowercase() || c == '-');
            before.len() < at
                && before.ends_with(['[', '('])
                && text[at + end.len()..].starts_with([']', ')'])
        })
    };
    let is_headline = |at: usize| {
        let before = text[..at].trim_end_matches(|c: char| c.is_ascii_digit());
        before.len() < at && (before.ends_with(" changes from ") || before.ends_with("1 change from "))
    };
    text.contains(link::LABEL.trim_matches(['[', ']', '(']))
        || text.match_indices(" cause").any(|(at, _)| is_headline(at))
        || ends.into_iter().any(has_finding)
}

/// The one link in a text that holds no plan. `None` when whyplan had no part in the text.
pub(super) fn open(text: &str) -> Option<Result<Payload, Refusal>> {
    let is_own = is_in(text);
    let starts = text.match_indices("#v1.").map(|(at, start)| at + start.len());
    let mut codes: Vec<String> = starts.take(MAX_LINKS).map(|at| code(&text[at..])).collect();
    codes.retain(|code| code.len() >= MIN_PAYLOAD_LENGTH);
    let (mut opened, mut fault) = (Vec::<(&str, Payload)>::new(), None::<Fault>);
    for code in &codes {
        match link::read(&format!("#v1.{code}")) {
            // A README that points to the lab is not there to be run.
            Some(Ok(Payload::Lab(_))) if !is_own => {}
            // A payload opens with its checksum, so its start tells it from any other.
            Some(Ok(payload)) if opened.iter().all(|(start, _)| !code.starts_with(start)) => {
                opened.push((&code[..code.len().min(4 * MIN_PAYLOAD_LENGTH)], payload));
            }
            Some(Err(found)) => fault = Some(found),
            _ => {}
        }
    }
    Some(match (opened.pop(), fault) {
        (Some((_, payload)), _) if opened.is_empty() => Ok(payload),
        (Some(_), _) => Err(Refusal::new("This text holds several of whyplan's links.")
            .instead("Give one of them by itself:", "whyplan 'LINK'")),
        (None, Some(fault)) => Err(fault.into()),
        (None, None) if is_own => Err(Refusal::new(
            "This is whyplan's own report, without a link. It holds too little of the plan to be explained \
             again.",
        )
        .instead("Give the plan itself, or ask for a link to it:", "whyplan link tfplan")),
        (None, None) => return None,
    })
}

/// The payload that `text` starts with. Mail breaks it over lines, quotes each, and may end each with `=`.
fn code(text: &str) -> String {
    let mut code = String::new();
    for line in text.lines() {
        let line = line.trim_start_matches(['>', ' ', '\t']).trim_end().trim_end_matches('=');
        let rest = line.trim_start_matches(|c: char| c.is_ascii_alphanumeric() || "-_\\".contains(c));
        code += &line[..line.len() - rest.len()];
        if !rest.is_empty() || (line.is_empty() && !code.is_empty()) {
            break;
        }
    }
    code
}
