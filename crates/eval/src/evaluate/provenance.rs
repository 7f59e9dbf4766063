//! Where a value comes from, and the lines that it passes on its way.
//!
//! ```text
//! subnet_id = var.subnet ─► subnet = local.net.id ─► id = aws_subnet.a.id ─► aws_subnet.a, id
//!          hop                     hop                      hop                    end
//! ```
//!
//! Each part of a collection has its own provenances, so a chain is per attribute and per instance. Those
//! of an unknown lead only to what makes it unknown.

use std::sync::Arc;

use whyplan_model::config::Place;
use whyplan_model::value::Path;

/// More add nothing to an explanation, and would make joining them quadratic.
const MAX_PROVENANCES: usize = 24;
const MAX_HOPS: usize = 32;

pub type Provenances = Arc<[Provenance]>;

#[derive(Clone)]
pub struct Provenance {
    pub end: End,
    /// Whether it only chooses the value, as a condition or an index does.
    pub is_aside: bool,
    first: Option<Arc<Link>>,
}

#[derive(Clone, PartialEq, Eq)]
pub enum End {
    /// The last hop holds it.
    Written,
    /// An instance of the plan, by its place there.
    Attribute(usize, Arc<Path>),
    /// One whose result is new on each run, such as `timestamp`.
    Function(&'static str),
    /// A variable of the root module, such as `var.cidr`.
    Input(Arc<str>),
}

#[derive(Clone)]
pub struct Hop {
    /// Such as `local.net.id`. Empty for a resource's own argument. Not redacted.
    pub name: Arc<str>,
    pub place: Place,
    /// Whether the value is a secret there, so that no literal of the place may be shown.
    pub is_secret: bool,
}

struct Link {
    hop: Hop,
    next: Option<Arc<Link>>,
    length: usize,
}

impl Provenance {
    pub fn to(end: End) -> Self {
        Self { end, is_aside: false, first: None }
    }

    /// The nearest first.
    pub fn hops(&self) -> impl Iterator<Item = &Hop> {
        std::iter::successors(self.first.as_deref(), |link| link.next.as_deref()).map(|link| &link.hop)
    }

    /// A provenance that is too long keeps its far end, and its nearest hop.
    pub fn through(&self, hop: Hop) -> Self {
        let next = match &self.first {
            Some(first) if first.length >= MAX_HOPS => first.next.clone(),
            first => first.clone(),
        };
        let length = next.as_ref().map_or(1, |next| next.length + 1);
        Self {
            end: self.end.clone(),
            is_aside: self.is_aside,
            first: Some(Arc::new(Link { hop, next, length })),
        }
    }
}

/// One for each end.
pub fn joined<'a>(provenances: impl Iterator<Item = &'a Provenance>) -> Provenances {
    let mut all = Vec::<Provenance>::new();
    for provenance in provenances {
        match all.iter().position(|known| known.end == provenance.end) {
            Some(at) if all[at].is_aside && !provenance.is_aside => all[at] = provenance.clone(),
            None if all.len() < MAX_PROVENANCES => all.push(provenance.clone()),
            _ => {}
        }
    }
    if all.is_empty() { Provenances::default() } else { all.into() }
}

impl Hop {
    /// A line that holds no value of ours.
    pub fn plain(place: &Place) -> Self {
        Self { name: "".into(), place: place.clone(), is_secret: false }
    }
}
