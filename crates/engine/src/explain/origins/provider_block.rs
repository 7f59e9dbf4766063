//! Defaults that a provider's block gives to every resource.
//!
//! ```text
//! provider   default_tags { tags = { Deployed = timestamp() } }
//! plan       tags_all = { … } -> (known after apply)
//! ```

use crate::eval::{End, Trail};
use crate::explain::attribute::Attribute;
use crate::plan::config::Setting;

/// The impure function in a provider's map that is named as this attribute is, and the trail to it.
pub(super) fn unknown_function(attribute: &Attribute) -> Option<(&'static str, Trail)> {
    let subject = attribute.subject;
    if attribute.setting != Setting::Unset || !attribute.after().has_unknown() {
        return None;
    }
    let provider = subject.instance.address.resource_type().split('_').next()?;
    let words =
        |name: &str| name.split('_').filter(|word| word.len() > 3).map(String::from).collect::<Vec<_>>();
    let ours = words(attribute.path.attribute());
    let blocks = subject.scene.evaluator.providers(provider);
    let defaults = blocks
        .iter()
        .flat_map(|block| block.entries())
        .filter(|(name, _)| words(name).iter().any(|word| ours.contains(word)));
    let mut trails = defaults
        .flat_map(|(_, value)| value.parts())
        .filter(|part| part.is_unknown())
        .flat_map(|part| part.trails.iter());
    trails.find_map(
        |trail| if let End::Function(name) = trail.end { Some((name, trail.clone())) } else { None },
    )
}
