//! A link to a scenario of the lab. Unlike an excerpt, it is run again where it is opened.

use serde_json::Value;

use super::stand_ins::StandIns;
use super::{Shared, Sharing, unseen};
use crate::lab::Scenario;
use crate::read::Refusal;
use crate::{link, render};

impl Scenario {
    /// A link to it, with no secret and no comment in its HCL. Of `sharing`, the rows and the tab do not count.
    ///
    /// # Errors
    ///
    /// When some of its HCL does not parse, or it is more than a link may hold.
    pub fn share(&self, sharing: &Sharing) -> Result<Shared, Refusal> {
        let refusal = |problem: String| {
            Refusal::new(problem).instead("Mend that, or run it from its file:", "whyplan scenario.json")
        };
        let mut scenario = self
            .without_secrets()
            .map_err(|why| refusal(format!("{why} Secrets cannot be told apart there.")))?;
        let too_large = || refusal("This is more than the 16 MiB that a link may hold.".into());
        // Each is an array of its own, so that none is taken for the name of the next.
        let mut texts: Value =
            scenario.texts().into_iter().map(|text| Value::from(vec![text.replace('\t', "  ")])).collect();
        let mut stand_ins = StandIns::new(&mut texts, sharing, &[]).ok_or_else(too_large)?;
        stand_ins.apply(&mut texts);
        for (text, new) in scenario.texts().into_iter().zip(texts.as_array().into_iter().flatten()) {
            *text = new[0].as_str().unwrap_or_default().into();
        }
        let payload: Value = serde_json::from_str(&scenario.save()).map_err(|_| too_large())?;
        let link = link::write(&sharing.base_url, "lab", &payload.to_string()).ok_or_else(too_large)?;
        let comment = render::lab_comment(&scenario.run());
        let comment = render::with_link(comment, &link, |comment| unseen::lines(&texts, comment));
        Ok(Shared::new(link, comment, &payload, stand_ins, sharing))
    }
}
