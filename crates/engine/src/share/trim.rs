//! What a link leaves out of a detail. Every finding stays, with the changed values, the drift and the chain.

use crate::report::{Action, Container, Detail, Fate, Identity, Prose, Side, Tab};
use crate::value::show;
use crate::vocabulary::{code, count, listed, prose};

/// How much stays around the findings and their evidence.
#[derive(Clone, Copy)]
pub(super) struct Extent {
    /// Side effects, and all attributes of what is created or destroyed.
    has_extras: bool,
    followers: usize,
    fixes: usize,
    /// Of the elements that do not change.
    elements: usize,
    /// Whether the findings that the page folds away keep their words.
    has_asides: bool,
    /// Whether the chain and the findings beside the verdict keep their lines of the config.
    has_all_lines: bool,
}

/// The fullest first.
pub(super) const EXTENTS: [Extent; 5] = [
    Extent { has_extras: true, followers: 5, fixes: 4, elements: 3, has_asides: true, has_all_lines: true },
    Extent { has_extras: false, followers: 2, fixes: 3, elements: 1, has_asides: true, has_all_lines: true },
    Extent { has_extras: false, followers: 0, fixes: 2, elements: 0, has_asides: false, has_all_lines: true },
    Extent { has_extras: false, followers: 0, fixes: 1, elements: 0, has_asides: false, has_all_lines: true },
    Extent {
        has_extras: false,
        followers: 0,
        fixes: 1,
        elements: 0,
        has_asides: false,
        has_all_lines: false,
    },
];

/// The unchanged attributes that say which object it is.
const CONTEXT: [&str; 2] = ["id", "name"];
const LONGEST_UNTOUCHED: usize = 80;

/// `tab` is the list that it is shared from.
pub(super) fn trimmed(whole: &Detail, tab: Tab, extent: Extent) -> Detail {
    let mut detail = whole.clone();
    if tab == Tab::State {
        detail.identities.retain(|identity| identity.container == Container::Set);
        detail.others.clear();
        return detail;
    }
    detail.existing.clear();
    detail.drift.retain(|entry| !entry.is_noise || (tab == Tab::Drift && !whole.has_real_drift()));
    detail.followers.truncate(extent.followers);
    detail.fixes.truncate(extent.fixes);
    detail.effects.retain(|_| extent.has_extras);
    let is_whole = extent.has_extras && matches!(whole.row.action, Action::Create | Action::Delete);
    detail.others.retain(|(name, _)| is_whole || CONTEXT.contains(&name.as_str()));
    detail.identities.retain(|identity| explains(identity, whole, tab));
    detail.identities.iter_mut().for_each(|identity| trim_elements(identity, extent.elements));
    let untouched = detail.attributes.iter_mut().filter_map(|attribute| attribute.breakdown.as_mut());
    for untouched in untouched.map(|breakdown| &mut breakdown.untouched).filter(|_| !extent.has_extras) {
        untouched.iter_mut().for_each(|text| *text = show::cut(text, LONGEST_UNTOUCHED));
    }
    for finding in detail.findings.iter_mut().filter(|_| !extent.has_asides) {
        if finding.is_minor || finding.is_alternative {
            finding.evidence.clear();
        }
        if let Some(path) = finding.path.as_ref().filter(|_| finding.is_minor && !finding.is_alternative) {
            finding.summary = prose!("{}: {}.", code(path), finding.cause.label());
        }
    }
    // Where the page shows no lines, a link needs none.
    for finding in detail
        .findings
        .iter_mut()
        .skip(1)
        .filter(|finding| !extent.has_all_lines || finding.is_minor || finding.is_alternative)
    {
        finding.lines.clear();
    }
    detail.chain_lines.retain(|_| extent.has_all_lines);
    detail.left_out = whole.left_out.clone().or(left_out(whole, &detail));
    detail
}

fn explains(identity: &Identity, detail: &Detail, tab: Tab) -> bool {
    match identity.sides {
        (Side::Configured, _) => true,
        (_, Some(Side::Refreshed)) => {
            tab == Tab::Drift && detail.has_real_drift() && !identity.path.contains('[')
        }
        (_, later) => {
            later.is_some() && detail.attributes.iter().any(|attribute| attribute.path == identity.path)
        }
    }
}

/// A list keeps all its elements, since positions are what it shows.
fn trim_elements(identity: &mut Identity, mut spare: usize) {
    if identity.container != Container::Set {
        return;
    }
    let all = identity.pairs.len();
    identity.pairs.retain(|pair| {
        pair.fate != Fate::Kept
            || pair.elements().any(|element| element.collides)
            || spare.checked_sub(1).inspect(|rest| spare = *rest).is_some()
    });
    identity.omitted += all - identity.pairs.len();
}

fn left_out(whole: &Detail, kept: &Detail) -> Option<Prose> {
    let counts = [
        (whole.effects.len() - kept.effects.len(), "side effect"),
        (whole.others.len() - kept.others.len(), "other attribute"),
        (whole.fixes.len() - kept.fixes.len(), "further suggestion"),
    ];
    let parts =
        counts.into_iter().filter(|(number, _)| *number > 0).map(|(number, noun)| count(number, noun));
    Some(listed(parts)).filter(|parts| !parts.is_empty()).map(|parts| prose!("Not shared: {parts}."))
}
