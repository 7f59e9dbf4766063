//! Defaults that a provider's block gives to every resource.
//!
//! ```text
//! provider   default_tags { tags = { Deployed = timestamp() } }
//! plan       tags_all = { … } -> (known after apply)
//! ```

use whyplan_eval::evaluate::{End, Provenance};
use whyplan_model::plan::config::Setting;

use crate::attribute::Attribute;

/// The impure function in a provider's map that is named as this attribute is, and the lines that lead to it.
pub(crate) fn unknown_function(attribute: &Attribute) -> Option<(&'static str, Provenance)> {
    let subject = attribute.subject;
    if attribute.setting != Setting::Unset || !attribute.after().has_unknown() {
        return None;
    }
    let provider = subject.instance.address.resource_type().split('_').next()?;
    let words =
        |name: &str| name.split('_').filter(|word| word.len() > 3).map(String::from).collect::<Vec<_>>();
    let ours = words(attribute.path.attribute());
    let blocks = subject.context.evaluator.providers(provider);
    let defaults = blocks
        .iter()
        .flat_map(|block| block.entries())
        .filter(|(name, _)| words(name).iter().any(|word| ours.contains(word)));
    let mut provenances = defaults
        .flat_map(|(_, value)| value.parts())
        .filter(|part| part.is_unknown())
        .flat_map(|part| part.provenances.iter());
    provenances.find_map(|provenance| {
        if let End::Function(name) = provenance.end { Some((name, provenance.clone())) } else { None }
    })
}
