//! Frees the `planned_values` of a large plan JSON before it is read.
//!
//! They are a quarter of the file and repeat `resource_changes`. The text stays in memory for as long as the
//! plan does, so the model takes their room.

use std::ops::Range;
use std::sync::Arc;

use whyplan_model::value::json;

use super::{Content, Refusal};

const KEY: &str = "\"planned_values\"";
/// Terraform writes these before it.
const EARLIER: [&str; 3] = ["\"format_version\"", "\"terraform_version\"", "\"variables\""];
const MIN_SIZE: usize = 1 << 20;

/// What `read` would make of `text`.
pub(super) fn read(
    mut text: String,
    read: fn(&Arc<String>) -> Result<Content, Refusal>,
) -> Result<Content, Refusal> {
    let Some(cut) = spare_part(&text) else { return read(&Arc::new(text)) };
    let spare = text[cut.clone()].as_bytes();
    let lines = memchr::memchr_iter(b'\n', spare).count();
    let columns = spare.len() - memchr::memrchr(b'\n', spare).map_or(0, |at| at + 1);
    text.drain(cut.clone());
    text.shrink_to_fit();
    let source = Arc::new(text);
    match read(&source) {
        Ok(Content::Plans(kind, plans)) if plans[0].remarks.is_empty() && plans[0].shortfalls.is_empty() => {
            return Ok(Content::Plans(kind, plans));
        }
        other => drop(other),
    }
    // A refusal, a remark or a shortfall may name a line and a column, which must be those of the file.
    let mut text = Arc::unwrap_or_clone(source);
    text.insert_str(cut.start, &("\n".repeat(lines) + &" ".repeat(columns)));
    read(&Arc::new(text))
}

/// What lies between their braces. A text of several plans stays whole, since a repeated one is known by its text.
fn spare_part(text: &str) -> Option<Range<usize>> {
    let value = json::early_member(text, &EARLIER, KEY)?;
    let is_only = || memchr::memmem::find(&text.as_bytes()[value.end..], KEY.as_bytes()).is_none();
    (value.len() >= MIN_SIZE && text[value.start..].starts_with('{') && is_only())
        .then(|| value.start + 1..value.end - 1)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::read::from_text;

    const CHANGES: &str = r#""resource_changes": [{"address": "a.b", "change": {"actions": ["create"]}}]}"#;

    fn outcome(result: Result<Content, Refusal>) -> String {
        match result {
            Ok(Content::Plans(_, plans)) => {
                format!(
                    "{:?}",
                    Vec::from_iter(plans.iter().map(|plan| (
                        plan.instances.len(),
                        &plan.remarks,
                        &plan.shortfalls
                    )))
                )
            }
            Ok(_) => "no plan".into(),
            Err(refusal) => refusal.problem,
        }
    }

    #[test]
    fn the_outcome_is_that_of_the_whole_text() {
        for gap in ["", "\n  "] {
            let values = format!("{{{gap}\"é\": \"{}\"{gap}}}", "x".repeat(MIN_SIZE));
            let plan = format!("{{\"format_version\": \"1.2\", {KEY}: {values}, {CHANGES}");
            assert_eq!(spare_part(&plan).map(|cut| cut.len()), Some(values.len() - 2));
            let texts = [
                plan[..plan.len() - 9].to_owned(),
                plan.replace("[\"create\"]", "7"),
                format!("{plan}\n{plan}"),
                format!("{plan}\n{{\"format_version\": \"1.2\", {}", &CHANGES[..30]),
                plan,
            ];
            for text in texts {
                assert_eq!(outcome(read(text.clone(), from_text)), outcome(from_text(&Arc::new(text))));
            }
        }
    }
}
