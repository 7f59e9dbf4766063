//! Cuts an excerpt, and makes a link and a comment of it.
//!
//! It starts from details, which hold no secret, so neither can a link.

mod cut;
mod outline;
mod pack;
mod personal;
mod scenario;
mod stand_ins;
mod trim;

use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::link::{self, Payload, v1};
use crate::render;
use crate::report::{CodeBasis, Excerpt, Source, Tab};
use crate::vocabulary::prose;
use cut::Cut;
use stand_ins::StandIns;
use trim::{EXTENTS, Extent};

/// A link to one change aims to stay this short, which every tracker and chat tool takes.
const SHORT: usize = 2000;

/// What to share, and how. The default is the whole plan, with stand-ins.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Sharing {
    /// The list that `rows` are in.
    pub tab: Tab,
    /// Only these rows, unless it is empty.
    pub rows: Vec<usize>,
    /// Whether the other rows under their headings go with them.
    pub with_group: bool,
    /// Where the site is. The link is this and a fragment.
    pub base_url: String,
    /// Whether account and subscription ids, public IPs and e-mail addresses stay as they are.
    pub keeps_identifiers: bool,
    /// Further text to replace, wherever it occurs.
    pub hidden: Vec<String>,
}

/// An excerpt, in the forms that it travels in.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Shared {
    /// The URL. Saved in a file, it is an input like any other.
    pub link: String,
    /// Whether it is over 8,000 characters, and had better travel as a file.
    pub is_long: bool,
    /// The excerpt in GitHub's Markdown, with the link unless that is long.
    pub comment: String,
    /// All that the link holds, as text.
    pub contents: String,
    /// Each value that was replaced, with its stand-in. The values are in none of the above.
    pub stand_ins: Vec<(String, String)>,
}

struct Draft {
    payload: Value,
    link: String,
    stand_ins: Vec<(String, String)>,
}

/// `None` when even the leanest excerpt would be too large to open.
pub(crate) fn share(source: &dyn Source, sharing: &Sharing) -> Option<Shared> {
    let cut = Cut::new(source, sharing);
    let [fullest, usual, .., leanest] = EXTENTS;
    let make = |extent: Extent| draft(cut.excerpt(extent), sharing);
    let lean = make(leanest)?;
    let aims = if cut.is_single() { &[SHORT, link::LONGEST][..] } else { &[link::LONGEST] };
    let draft = match aims.iter().find(|aim| lean.link.len() <= **aim) {
        Some(aim) => EXTENTS.into_iter().filter_map(make).find(|draft| draft.link.len() <= *aim),
        None => make(if cut.is_single() { fullest } else { usual }),
    };
    let Draft { payload, link, stand_ins } = draft.unwrap_or(lean);
    let Payload::Excerpt(opened) = link::read(&link[link.find('#')?..])?.ok()? else { return None };
    let excerpt = Excerpt::new(&opened);
    Some(Shared {
        is_long: link.len() > link::LONGEST,
        comment: render::comment(&excerpt, &link),
        contents: outline::outline(&payload),
        link,
        stand_ins,
    })
}

fn draft(mut excerpt: v1::Excerpt, sharing: &Sharing) -> Option<Draft> {
    let mut payload = serde_json::to_value(&excerpt).ok()?;
    let stand_ins = StandIns::new(&mut payload, !sharing.keeps_identifiers, &sharing.hidden)?;
    let sets = excerpt.items.iter_mut().flat_map(|item| &mut item.sets);
    sets.for_each(|set| withhold_codes(set, &stand_ins));
    if !stand_ins.all.is_empty() {
        let notice = prose!("Words in angle brackets stand in for values that were not shared.");
        excerpt.notices.extend(Some(pack::prose(&notice)).filter(|notice| !excerpt.notices.contains(notice)));
    }
    payload = serde_json::to_value(&excerpt).ok()?;
    stand_ins.apply(&mut payload);
    Some(Draft {
        link: link::write(&sharing.base_url, "excerpt", &payload.to_string())?,
        payload,
        stand_ins: stand_ins.all,
    })
}

/// A code is 32 bits of its bytes, which is enough to work an address or an account id back out.
fn withhold_codes(set: &mut v1::Set, stand_ins: &StandIns) {
    let mut is_any = false;
    for element in set.pairs.iter_mut().flat_map(|pair| pair.before.iter_mut().chain(&mut pair.after)) {
        let covered = element.bytes.as_ref().map_or(&element.value.0, |bytes| &bytes.0);
        // With no bytes, we do not know what else a recorded code covers.
        let is_unseen = stand_ins.may_miss(covered) || (element.bytes.is_none() && !stand_ins.all.is_empty());
        if element.code.is_some()
            && (is_unseen || stand_ins.touches(covered) || stand_ins.touches(&element.value.0))
        {
            (element.code, element.bytes, element.basis) = (None, None, Some(CodeBasis::Withheld));
            is_any = true;
        }
    }
    set.notes
        .extend(is_any.then(|| pack::prose(&prose!("A code that may cover a replaced value is left out."))));
}
