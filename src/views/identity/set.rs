//! A set's elements: each with its code, and the bytes that give it.

use leptos::prelude::*;
use whyplan_report::{CodeBasis, Element, Fate, Identity, Pair, Side};

use crate::views::{paged, parts};

const FIRST_CARDS: usize = 10;
const FIRST_LINES: usize = 25;

pub fn view(identity: &Identity) -> AnyView {
    let is_plain = |pair: &&Pair| pair.fate == Fate::Kept || !identity.is_changed();
    let (kept, changed): (Vec<&Pair>, Vec<&Pair>) = identity.pairs.iter().partition(is_plain);
    let sides = identity.sides;
    let cards =
        paged::list(changed.iter().copied().cloned().collect(), FIRST_CARDS, move |one| pair(one, sides));
    let elements = kept.iter().filter_map(|pair| pair.after.as_ref().or(pair.before.as_ref()));
    let (lines, more) = paged::list(elements.cloned().collect(), FIRST_LINES, line);
    let lines = view! { <ul class="kept">{lines}</ul> {more} };
    let collides = kept.iter().any(|pair| pair.elements().any(|element| element.collides));
    let kept = match (kept.len(), changed.is_empty()) {
        (0, _) => ().into_any(),
        (_, true) => lines.into_any(),
        (1, _) => parts::fold("1 element that stays", collides, lines),
        (number, _) => parts::fold(format!("{number} elements that stay"), collides, lines),
    };
    let is_ordered = identity.sides.0 != Side::Configured
        && identity.pairs.iter().flat_map(Pair::elements).any(|element| element.position > Some(0));
    let legend = is_ordered.then(|| view! { <p class="more">"[n] is the place in Terraform's own order, which is by value. A change of one member can move an element."</p> });
    (cards, kept, legend).into_any()
}

fn pair(pair: &Pair, (earlier, later): (Side, Option<Side>)) -> AnyView {
    let codes =
        [&pair.before, &pair.after].map(|element| element.as_ref().and_then(|element| element.code.as_ref()));
    let is_same = codes[0].is_some() && codes[0] == codes[1];
    let (sign, fates) = match pair.fate {
        Fate::Changed if is_same => ("=", ["", ""]),
        Fate::Changed => ("≠", [" · removed", " · added"]),
        _ => ("", [" · removed", " · added"]),
    };
    let by = (!pair.differing.is_empty()).then(|| {
        let lead = if codes[0].is_some() && codes[1].is_some() && !is_same {
            "The code moves with "
        } else {
            "They differ in "
        };
        let names =
            pair.differing.iter().map(|name| view! { <code>{name.to_string()}</code> " " }).collect_view();
        view! { <p class="by">{lead}{names}</p> }
    });
    view! {
        <div class="pair">
            {card(pair.before.as_ref(), "old", format!("{}{}", earlier.label(), fates[0]))}
            <span class="sign" class:same=is_same>{sign}</span>
            {card(pair.after.as_ref(), "new", format!("{}{}", later.map_or("", Side::label), fates[1]))}
            {by}
        </div>
    }
    .into_any()
}

fn card(element: Option<&Element>, class: &'static str, label: String) -> AnyView {
    let Some(element) = element else { return view! { <div class="vacant" /> }.into_any() };
    view! {
        <div class=format!("element {class}")>
            <p class="label">{label} " " {position(element)}</p>
            <p>{code(element)}</p>
            {bytes(element)}
        </div>
    }
    .into_any()
}

fn line(element: &Element) -> AnyView {
    view! { <li><span class="label">{position(element)}</span><span>{code(element)}</span>{bytes(element)}</li> }.into_any()
}

fn position(element: &Element) -> Option<String> {
    element.position.map(|position| format!("[{position}]"))
}

fn code(element: &Element) -> AnyView {
    let basis = element.basis.map(|basis| match basis {
        CodeBasis::Confirmed => parts::chip("proven", format!("✓ {}", basis.label())),
        _ => parts::chip("", basis.label()),
    });
    let code = element.code.clone().map(|code| view! { <span class="hash">{code.to_string()}</span> });
    (code, basis, element.collides.then(|| parts::chip("replace", "! collides"))).into_any()
}

/// Where no bytes are known, or none are written, the value stands in their place.
fn bytes(element: &Element) -> AnyView {
    match element.bytes.as_ref().filter(|pieces| !pieces.is_empty()) {
        Some(pieces) => {
            let value = element.collides.then(|| view! { <p class="label">{element.text.to_string()}</p> });
            view! { <div><p class="value bytes" title=element.text.to_string()>{parts::pieces(pieces)}</p>{value}</div> }.into_any()
        }
        None => view! { <p class="value">{element.text.to_string()}</p> }.into_any(),
    }
}
