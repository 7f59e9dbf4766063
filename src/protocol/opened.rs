//! A row's detail, cut to what the page can take in without a pause.

use serde::{Deserialize, Serialize};
use whyplan_report::Detail;

#[derive(Serialize, Deserialize)]
pub struct Opened {
    pub detail: Detail,
    /// Whether one of its lists had more than [`Self::MAX_COUNT`] entries.
    pub is_cut: bool,
}

impl Opened {
    pub const MAX_COUNT: usize = 500;

    pub fn new(mut detail: Detail) -> Box<Self> {
        let cuts = [
            cut(&mut detail.findings),
            cut(&mut detail.forced_by),
            detail.replacement.as_mut().is_some_and(|why| cut(&mut why.forcing) | cut(&mut why.rules)),
            cut(&mut detail.roots),
            cut(&mut detail.attributes),
            cut(&mut detail.effects),
            cut(&mut detail.others),
            cut(&mut detail.drift),
            cut(&mut detail.existing),
        ];
        Box::new(Self { detail, is_cut: cuts.contains(&true) })
    }
}

fn cut<T>(list: &mut Vec<T>) -> bool {
    let is_long = list.len() > Opened::MAX_COUNT;
    list.truncate(Opened::MAX_COUNT);
    is_long
}
