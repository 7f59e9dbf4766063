//! Opens a share link with little code, so that a page can show it before it has fetched the rest of the engine.

use whyplan_model::value::show;

use crate::link::{self, Payload};
use crate::report::{self, Detail, Excerpt, Input, InputKind, Listing, Overview, Query, Source, Usage};

/// A link's excerpt. Each method answers as that of a new [`Analysis`](crate::Analysis) would, given only the link.
pub struct Preview {
    name: String,
    excerpt: Excerpt,
}

impl Preview {
    /// `None` unless `link` holds an excerpt and is sound. An analysis takes the others, or says what is wrong.
    pub fn open(name: &str, link: &str) -> Option<Self> {
        let Payload::Excerpt(shared) = link::read(link)?.ok()? else { return None };
        Some(Self { name: show::visible(name), excerpt: Excerpt::new(&shared) })
    }

    /// The link, as the only input.
    pub fn inputs(&self) -> Vec<Input> {
        vec![Input { id: 0, name: self.name.clone(), kind: InputKind::Excerpt, usage: Usage::Used }]
    }

    /// The excerpt at a glance.
    pub fn overview(&self) -> Overview {
        self.excerpt.overview()
    }

    /// A stretch of one of its lists.
    pub fn list(&self, query: &Query) -> Listing {
        report::list(&self.excerpt, query)
    }

    /// All that was shared of one row.
    pub fn detail(&self, row: usize) -> Option<Detail> {
        self.excerpt.detail(row)
    }
}
