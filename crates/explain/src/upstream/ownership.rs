//! Whether an instance made a value, or only holds a copy of it. A join by value must lead to the maker.
//!
//! ```text
//! aws_s3_bucket.a          bucket = "logs"   id = "logs"    its own name
//! aws_s3_bucket_policy.a   bucket = "logs"   id = "logs"    the name of another type, so both are copies
//! aws_s3_bucket.a          bucket_region = "us-east-1"      where it is, which many share
//! ```
//!
//! This goes by the names of attributes and types, and so misses a provider that names them otherwise.

use whyplan_model::conventions::CONVENTIONS;
use whyplan_model::plan::Instance;
use whyplan_model::plan::config::Setting;
use whyplan_model::value::Path;

use super::holders::Holder;
use super::{MAX_SOURCES, Upstream};

/// Whether an attribute holds the name of the instance's own object.
pub(crate) fn is_own_name(instance: &Instance, attribute: &str) -> bool {
    CONVENTIONS.is_own_name(instance.address.resource_type(), attribute)
}

/// Whether it holds what the instance shares with its surroundings.
pub(crate) fn is_ambient(instance: &Instance, attribute: &str) -> bool {
    CONVENTIONS.is_of_surroundings(instance.address.resource_type(), attribute)
}

impl Holder<'_> {
    pub fn is_identifier(&self) -> bool {
        CONVENTIONS.ids.has(self.attribute.attribute())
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
