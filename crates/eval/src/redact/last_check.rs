//! The search for known secrets in each text that enters a report.
//!
//! Values are redacted long before, by their marks, names and forms. This catches a secret that got past that, as when
//! code quotes a value of the model by mistake. It sees finished text, so it passes over what may be a name or one of
//! our own words, and it does not find what only looks random.

use std::borrow::Cow;
use std::collections::BTreeSet;

use whyplan_base::Redaction;
use whyplan_model::plan::segments;

use super::Redactor;
use super::strings::{Cuts, merged};

/// Shorter secrets equal line numbers, versions and ports by chance.
const MIN_LENGTH: usize = 8;

impl Redaction for Redactor {
    fn without_known_secrets<'a>(&self, text: &'a str) -> Cow<'a, str> {
        let mut spans = self.dictionary.spans(text);
        spans.retain(|span| span.len() >= MIN_LENGTH && !self.may_be_name(&text[span.clone()]));
        if spans.is_empty() {
            return text.into();
        }
        self.with_holes(text, &Cuts { secrets: merged(spans), random: Vec::new() }).into()
    }
}

impl Redactor {
    fn may_be_name(&self, text: &str) -> bool {
        let names = || {
            let instances = self.plans.iter().flat_map(|plan| &plan.instances);
            let names =
                instances.flat_map(|instance| segments(instance.address.as_str())).map(|part| part.name);
            Vec::from_iter(names.collect::<BTreeSet<_>>()).join("\n")
        };
        text.bytes().all(|byte| byte.is_ascii_lowercase() || b"_ ".contains(&byte))
            || self.names_in_addresses.get_or_init(names).contains(text)
    }
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use whyplan_base::show;
    use whyplan_model::plan::{Address, Instance, Plan};
    use whyplan_model::value::Value;

    use super::*;

    fn checked(secret: &str, text: &str) -> String {
        let plan = Plan {
            inputs: vec![("given".into(), Value { marked: true, ..Value::string(secret) })],
            instances: vec![Instance::new(Address::parse("example_db.orders2031".into()))],
            ..Plan::default()
        };
        show::visible(&Redactor::new(&[Arc::new(plan)], &Default::default()).without_known_secrets(text))
    }

    #[test]
    fn a_secret_in_finished_text_is_withheld() {
        assert_eq!(checked("Wintergreen-41", "x = \"Wintergreen-41\""), "x = \"(sensitive)\"");
    }

    #[test]
    fn a_name_stays_though_a_secret_equals_it() {
        assert_eq!(checked("orders2031", "example_db.orders2031"), "example_db.orders2031");
        assert_eq!(checked("master_password", "master_password changes"), "master_password changes");
    }
}
