//! Opens a share link with little code, so that a page can show it before it has fetched the rest of the engine.

use whyplan_report::share::link::{self, Payload};
use whyplan_report::{Report, share};

use crate::causes;

/// The report that a link holds. `None` unless it is a sound link to an excerpt. An [`Analysis`](crate::Analysis)
/// takes the others, or says what is wrong.
pub fn preview(link: &str) -> Option<Report> {
    let Payload::Excerpt(excerpt) = link::read(link)?.ok()? else { return None };
    share::open(&excerpt, &causes()).ok()
}
