//! The data of a Kubernetes Secret in YAML that cannot be parsed, as in a script or a template.
//!
//! ```text
//! kubectl apply -f - <<EOF
//! kind: Secret
//! stringData:
//!   url: SECRET
//! EOF
//! ```

use std::ops::Range;

use super::{names, span_of};

/// A range for each line of data, without its key.
pub(super) fn spans(text: &str) -> Vec<Range<usize>> {
    let is_kind = |line: &str| {
        let kind = line.trim_start_matches([' ', '-']).strip_prefix("kind:");
        kind.is_some_and(|kind| kind.trim().trim_matches(['"', '\'']) == "Secret")
    };
    let manifests = text.split("\n---").filter(|manifest| manifest.lines().any(is_kind));
    manifests
        .flat_map(data)
        .filter(|value| names::could_be_secret_text(value))
        .map(|value| span_of(value, text))
        .collect()
}

fn data(manifest: &str) -> Vec<&str> {
    let indent = |line: &str| line.len() - line.trim_start().len();
    let (mut found, mut lines) =
        (Vec::new(), manifest.lines().filter(|line| !line.trim().is_empty()).peekable());
    while let Some(heading) = lines.find(|line| matches!(line.trim(), "data:" | "stringData:")) {
        let keys = lines.peek().map_or(0, |first| indent(first));
        while let Some(line) = lines.next_if(|line| indent(line) > indent(heading)) {
            let value = if indent(line) > keys { line } else { line.split_once(':').unwrap_or_default().1 };
            let value = value.trim().trim_matches(['"', '\'']);
            if !value.is_empty() && !matches!(value, "|" | "|-" | ">" | ">-") {
                found.push(value);
            }
        }
    }
    found
}
