//! Whether an instance made a value, or only holds a copy of it. A join by value must lead to the maker.
//!
//! ```text
//! aws_s3_bucket.a          bucket = "logs"   id = "logs"    its own name
//! aws_s3_bucket_policy.a   bucket = "logs"   id = "logs"    the name of another type, so both are copies
//! aws_s3_bucket.a          bucket_region = "us-east-1"      where it is, which many share
//! ```
//!
//! This goes by the names of attributes and types, and so misses a provider that names them otherwise.

use whyplan_model::plan::Instance;
use whyplan_model::plan::config::Setting;
use whyplan_model::value::Path;

use super::holders::Holder;
use super::{MAX_SOURCES, Upstream};

/// Words for where an object lives or whose it is.
const AMBIENT: [&str; 9] =
    ["region", "zone", "location", "project", "account", "owner", "tenant", "subscription", "partition"];

/// Whether an attribute holds what the instance shares with its surroundings.
pub(crate) fn is_ambient(instance: &Instance, attribute: &str) -> bool {
    let is_of_type = |word: &str| instance.address.resource_type().ends_with(word);
    let stem = attribute.trim_end_matches("_id");
    AMBIENT.iter().any(|word| stem.rsplit('_').next() == Some(word) && !is_of_type(word))
}

/// Whether an attribute is `name`, or is called after the instance's own type.
pub(super) fn is_own_name(instance: &Instance, attribute: &str) -> bool {
    let stem = ["_name", "_identifier", "_id"].iter().find_map(|ending| attribute.strip_suffix(ending));
    let last_word = stem.unwrap_or(attribute).rsplit('_').next();
    matches!(attribute, "name" | "identifier")
        || instance.address.resource_type().rsplit('_').next() == last_word
}

impl Holder<'_> {
    pub fn is_identifier(&self) -> bool {
        matches!(self.attribute.attribute(), "id" | "arn" | "self_link")
    }
}

impl Upstream<'_> {
    /// Whether the holder is replaced because the same value turns unknown in an argument that names something
    /// else.
    pub(super) fn is_borrowed(&self, holder: &Holder) -> bool {
        let other = self.context.subject(holder.id);
        let waits = |path: &Path| {
            other.planned().at(path).is_unknown()
                && other.refreshed().at(path) == holder.old
                && !is_own_name(other.instance, path.attribute())
        };
        other.replace_paths().iter().take(MAX_SOURCES).any(waits)
    }

    /// Whether the value is not the holder's own, as far as the config or else the plan shows.
    pub(super) fn is_derived(&self, holder: &Holder) -> bool {
        match self.context.subject(holder.id).setting(&holder.attribute) {
            Setting::Dynamic(_) => true,
            Setting::Constant => false,
            _ => self.is_borrowed(holder),
        }
    }

    /// Whether an equal value in another instance is any evidence that it came from this holder.
    pub(super) fn may_have_made(&self, holder: &Holder) -> bool {
        !self.is_borrowed(holder)
            && !is_ambient(self.context.instance(holder.id), holder.attribute.attribute())
    }
}
