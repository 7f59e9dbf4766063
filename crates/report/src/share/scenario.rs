//! A link to a scenario of the lab. Unlike an excerpt, it is run again where it is opened.

use serde_json::Value;
use whyplan_base::scenario::Scenario;

use super::stand_ins::StandIns;
use super::{Shared, Sharing, link, unseen};
use crate::{Run, render};

/// A link to `scenario`, whose secrets must have been taken out. Of `sharing`, the rows and the tab do not count. The
/// comment has the verdicts that `run` gives once the stand-ins are in place.
///
/// `None` when it is more than a link may hold.
pub fn scenario(mut scenario: Scenario, sharing: &Sharing, run: fn(&Scenario) -> Run) -> Option<Shared> {
    // Each is an array of its own, so that none is taken for the name of the next.
    let mut texts: Value =
        scenario.texts().into_iter().map(|text| Value::from(vec![text.replace('\t', "  ")])).collect();
    let mut stand_ins = StandIns::new(&mut texts, sharing, &[])?;
    stand_ins.apply(&mut texts);
    for (text, new) in scenario.texts().into_iter().zip(texts.as_array().into_iter().flatten()) {
        *text = new[0].as_str().unwrap_or_default().into();
    }
    let payload: Value = serde_json::from_str(&scenario.save()).ok()?;
    let link = link::write(&sharing.base_url, "lab", &payload.to_string())?;
    let comment = render::lab_comment(&run(&scenario));
    let comment = render::with_link(comment, &link, |comment| unseen::lines(&texts, comment));
    Some(Shared::new(link, comment, &payload, stand_ins, sharing))
}
