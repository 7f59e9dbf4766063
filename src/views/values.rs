//! Tables of stored, refreshed and planned values.

use leptos::prelude::*;
use whyplan_engine::report::{Attribute, Cell, Detail};

use super::{breakdown, parts};

/// A table with more rows than this would freeze the page while it is built.
const MOST_ROWS: usize = 300;

pub fn changed(detail: &Detail) -> Option<AnyView> {
    let Detail { attributes, effects, others, .. } = detail;
    let is_compared = !attributes.is_empty() || !effects.is_empty();
    let explained = |attributes: &[Attribute]| {
        table(
            "Why",
            detail.knows_stored,
            attributes.iter().map(|attribute| (attribute, why(attribute), None)),
        )
    };
    let main = (!attributes.is_empty()).then(|| explained(attributes));
    let effects = (!effects.is_empty()).then(|| {
        let of = if detail.replacement.is_some() { "planning a new object" } else { "the change" };
        parts::fold(
            format!("{} of {of}", parts::counted(effects.len(), "side effect")),
            false,
            explained(effects),
        )
    });
    let remarks = detail.remarks.iter().map(|remark| (parts::prose(remark), " ")).collect_view();
    let remarks = (!detail.remarks.is_empty()).then(|| view! { <p class="card-note">{remarks}</p> });
    let others = (!others.is_empty()).then(|| {
        let summary =
            parts::counted(others.len(), if is_compared { "unchanged attribute" } else { "attribute" });
        parts::fold(summary, !is_compared && detail.fixes.is_empty(), pairs(others))
    });
    (is_compared || others.is_some() || remarks.is_some()).then(|| {
        parts::section("Attributes", view! { <div class="card">{main} {effects} {others} {remarks}</div> })
    })
}

pub fn pairs(members: &[(String, Cell)]) -> AnyView {
    let rows = members
        .iter()
        .take(MOST_ROWS)
        .map(|(name, value)| view! { <dt>{name.clone()}</dt><dd>{cell(value)}</dd> });
    view! { <dl class="others">{rows.collect_view()}</dl> }.into_any()
}

fn why(attribute: &Attribute) -> AnyView {
    let forces = attribute.forces.then(|| parts::chip("replace", "forces replacement"));
    forces
        .into_iter()
        .chain(attribute.causes.iter().map(|cause| parts::chip("", cause.label())))
        .collect_view()
        .into_any()
}

/// Each row is an attribute, what goes in the last column, and a remark to put under it.
pub fn table<'a>(
    last: &'static str,
    knows_stored: bool,
    rows: impl ExactSizeIterator<Item = (&'a Attribute, AnyView, Option<AnyView>)>,
) -> AnyView {
    let rest = rows.len().saturating_sub(MOST_ROWS);
    view! {
        <table class="values">
            <thead><tr><th>"Path"</th>{knows_stored.then(|| view! { <th>"Stored"</th> })}<th>{if knows_stored { "Refreshed" } else { "Before" }}</th><th>"Planned"</th><th>{last}</th></tr></thead>
            {rows.take(MOST_ROWS).map(|parts| row(parts, knows_stored)).collect_view()}
        </table>
        {(rest > 0).then(|| view! { <p class="card-note">{format!("and {rest} more, which the command line prints")}</p> })}
    }
    .into_any()
}

/// A value stands in the first column that has it, and the next says "same".
fn row((attribute, last, remark): (&Attribute, AnyView, Option<AnyView>), knows_stored: bool) -> AnyView {
    let same = || view! { <span class="same">"same"</span> }.into_any();
    let (stored, refreshed) = match &attribute.stored {
        Some(stored) => (cell(stored), cell(&attribute.refreshed)),
        None if knows_stored => (cell(&attribute.refreshed), same()),
        None => (().into_any(), cell(&attribute.refreshed)),
    };
    let below = [remark, attribute.breakdown.as_ref().map(breakdown::view)].into_iter().flatten();
    view! {
        <tbody>
            <tr>
                <th scope="row">{attribute.path.clone()}</th>
                {knows_stored.then(|| view! { <td class="old" data-label="Stored">{stored}</td> })}
                <td class="old" data-label=if knows_stored { "Refreshed" } else { "Before" }>{refreshed}</td>
                <td class="new" data-label="Planned">{attribute.planned.as_ref().map_or_else(same, cell)}</td>
                <td class="why">{last}</td>
            </tr>
            {below.map(|content| view! { <tr class="below"><td colspan="5">{content}</td></tr> }).collect_view()}
        </tbody>
    }
    .into_any()
}

fn cell(cell: &Cell) -> AnyView {
    if cell.is_description {
        view! { <em>{cell.text().trim_matches(['(', ')']).to_owned()}</em> }.into_any()
    } else {
        view! { <span class="value">{parts::pieces(&cell.pieces)}</span> }.into_any()
    }
}
