//! Secrets that are also ordinary words, as the password `postgres` is.
//!
//! ```text
//! password = (sensitive)
//! engine   = "(sensitive)"      would tell what the password is
//! ```
//!
//! Such a secret is withheld where a mark, a name, a form or its place says so. Its copies are not searched for.

use std::collections::HashSet;
use std::sync::{Arc, LazyLock, OnceLock};

use whyplan_model::plan::{Plan, segments};
use whyplan_model::value::Value;
use whyplan_model::word_lists::WordSet;

const MAX_WORD_LENGTH: usize = 16;

static LISTED: LazyLock<WordSet> = LazyLock::new(|| WordSet::new(include_str!("common.txt"), "words"));

/// Those that are listed, and those that the addresses of the plans are made of.
#[derive(Default)]
pub(super) struct CommonWords {
    plans: Vec<Arc<Plan>>,
    in_addresses: OnceLock<HashSet<String>>,
}

impl CommonWords {
    pub fn new(plans: &[Arc<Plan>]) -> Self {
        Self { plans: plans.to_vec(), in_addresses: OnceLock::new() }
    }

    pub fn has(&self, text: &str) -> bool {
        text.len() <= MAX_WORD_LENGTH
            && text.bytes().all(|byte| byte.is_ascii_alphabetic())
            && (LISTED.has(text) || self.in_addresses().contains(&text.to_ascii_lowercase()))
    }

    pub fn has_value(&self, value: &Value) -> bool {
        value.as_str().is_some_and(|text| self.has(text))
    }

    fn in_addresses(&self) -> &HashSet<String> {
        self.in_addresses.get_or_init(|| {
            let instances = self.plans.iter().flat_map(|plan| &plan.instances);
            let names =
                instances.flat_map(|instance| segments(instance.address.as_str())).map(|part| part.name);
            let words = names.flat_map(|name| name.split(|c: char| !c.is_ascii_alphabetic()));
            words.map(str::to_ascii_lowercase).collect()
        })
    }
}
