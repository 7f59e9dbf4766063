//! A difference, line by line.

use leptos::prelude::*;
use whyplan_engine::report::{Breakdown, DiffLine, Mark};

use super::parts;

pub fn view(breakdown: &Breakdown) -> AnyView {
    let untouched = (!breakdown.untouched.is_empty()).then(|| {
        let summary = format!(
            "{} that Terraform also shows as changed",
            parts::counted(breakdown.untouched.len(), "untouched element")
        );
        parts::fold(
            summary,
            false,
            breakdown
                .untouched
                .iter()
                .map(|text| view! { <div class="diff-line">{text.clone()}</div> })
                .collect_view(),
        )
    });
    view! {
        <figure class="diff">
            <figcaption>{breakdown.caption.clone()}</figcaption>
            {breakdown.lines.iter().map(line).collect_view()}
            {untouched}
        </figure>
    }
    .into_any()
}

fn line(line: &DiffLine) -> AnyView {
    let class = match line.mark {
        Mark::Removed => "diff-line old",
        Mark::Added => "diff-line new",
        Mark::Moved => "diff-line moved",
        Mark::Remark => "diff-line remark",
        _ => "diff-line",
    };
    view! {
        <div class=class style=("--indent", line.indent.to_string())>
            <span class="sign">{line.mark.symbol()}</span>
            <span>{parts::pieces(&line.pieces)}</span>
        </div>
    }
    .into_any()
}
