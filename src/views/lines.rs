//! Lines of the configuration.

use leptos::prelude::*;
use whyplan_report::SourceLine;

/// In the order that the value flows, which ends at the resource.
pub fn view(lines: &[SourceLine]) -> Option<AnyView> {
    let line = |line: &SourceLine| view! { <li><span class="place"><bdi>{line.place()}</bdi></span><pre>{line.text.to_string()}</pre></li> };
    (!lines.is_empty())
        .then(|| view! { <ol class="lines">{lines.iter().rev().map(line).collect_view()}</ol> }.into_any())
}
