//! A list's positions before and after, with a line for each element that stays in it.

use leptos::prelude::*;
use whyplan_report::{Element, Fate, Identity, Pair};

/// The height of an element and the width of the gap in pixels, as in `identity.css`.
const HEIGHT: usize = 26;
const GAP: usize = 64;

type Column<'a> = Vec<(usize, &'a Element)>;

pub fn view(identity: &Identity) -> AnyView {
    let column = |side: fn(&Pair) -> &Option<Element>| {
        let mut column: Column = identity
            .pairs
            .iter()
            .enumerate()
            .filter_map(|(at, pair)| Some((at, side(pair).as_ref()?)))
            .collect();
        column.sort_by_key(|(_, element)| element.position);
        column
    };
    let (old, new) = (column(|pair| &pair.before), column(|pair| &pair.after));
    let items = |column: &Column| {
        let item = |(at, element): &(usize, &Element)| {
            let fate = if identity.is_changed() { identity.pairs[*at].fate } else { Fate::Kept };
            let (text, position) =
                (element.text.clone(), element.position.map(|position| format!("[{position}]")));
            let word = (fate != Fate::Kept).then(|| view! { <em>{fate.label()}</em> });
            view! { <li class=fate.code() title=text.to_string()><span class="label">{position}</span><span class="value">{text.to_string()}</span>{word}</li> }
        };
        view! { <ol>{column.iter().map(item).collect_view()}</ol> }
    };
    let Some(later) = identity.sides.1 else {
        return view! { <div class="positions">{items(&old)}</div> }.into_any();
    };

    let middle = |row: usize| row * HEIGHT + HEIGHT / 2;
    let line = |(from, (at, _)): (usize, &(usize, &Element))| {
        let (from, to) = (middle(from), middle(new.iter().position(|(other, _)| other == at)?));
        let curve = format!("M0 {from} C{0} {from} {0} {to} {GAP} {to}", GAP / 2);
        Some(view! { <path d=curve class=identity.pairs[*at].fate.code() /> })
    };
    let lines = old.iter().enumerate().filter_map(line).collect_view();
    view! {
        <div class="positions two">
            <p class="label">{identity.sides.0.label()}</p>
            <span />
            <p class="label">{later.label()}</p>
            {items(&old)}
            <svg width=GAP height={old.len().max(new.len()) * HEIGHT} aria-hidden="true">{lines}</svg>
            {items(&new)}
        </div>
    }
    .into_any()
}
