//! A difference, line by line.

use leptos::prelude::*;
use whyplan_base::count;
use whyplan_report::{Breakdown, DiffLine, Mark, Text};

use super::{paged, parts};

const FIRST_SHOWN: usize = 100;

pub fn view(breakdown: &Breakdown) -> AnyView {
    let untouched = (!breakdown.untouched.is_empty()).then(|| {
        let summary = format!(
            "{} that Terraform also shows as changed",
            count(breakdown.untouched.len(), "untouched element")
        );
        let element = |text: &Text| view! { <div class="diff-line">{text.to_string()}</div> }.into_any();
        parts::fold(summary, false, paged::list(breakdown.untouched.clone(), FIRST_SHOWN, element))
    });
    view! {
        <figure class="diff">
            <figcaption>{breakdown.caption.to_string()}</figcaption>
            {paged::list(breakdown.lines.clone(), FIRST_SHOWN, line)}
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
