//! The places that are marked sensitive on any side of a change.
//!
//! Terraform often marks one side only, as when a variable becomes sensitive. The other side is as
//! much of a secret.

use std::collections::BTreeMap;
use std::sync::Arc;

use whyplan_model::value::Value;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(super) enum Mask {
    #[default]
    Clear,
    All,
    Members(BTreeMap<Arc<str>, Mask>),
    Elements(BTreeMap<usize, Mask>),
}

impl Mask {
    pub fn of<'a>(sides: impl IntoIterator<Item = &'a Value>) -> Self {
        let mut mask = Mask::Clear;
        sides.into_iter().for_each(|side| mask.absorb(side));
        mask
    }

    fn absorb(&mut self, value: &Value) {
        if !value.any(&|value| value.marked) {
            return;
        }
        if *self == Mask::Clear {
            *self = if value.is_mapping() {
                Mask::Members(BTreeMap::new())
            } else {
                Mask::Elements(BTreeMap::new())
            };
        }
        let has_marks = |value: &Value| value.any(&|value| value.marked);
        match self {
            Mask::Members(members) if value.is_mapping() && !value.marked => {
                for (key, member) in value.members().iter().filter(|(_, member)| has_marks(member)) {
                    members.entry(key.clone()).or_default().absorb(member);
                }
            }
            Mask::Elements(elements) if value.is_sequence() && !value.marked => {
                for (at, element) in
                    value.elements().iter().enumerate().filter(|(_, element)| has_marks(element))
                {
                    elements.entry(at).or_default().absorb(element);
                }
            }
            _ => *self = Mask::All,
        }
    }

    pub fn flag_member(&mut self, key: &str) {
        match self {
            Mask::Clear => *self = Mask::Members([(key.into(), Mask::All)].into()),
            Mask::Members(members) => drop(members.insert(key.into(), Mask::All)),
            Mask::All | Mask::Elements(_) => {}
        }
    }

    /// Whether all of `value` is to be withheld. That is also so when the marks do not fit its shape.
    pub fn covers(&self, value: &Value) -> bool {
        match self {
            Mask::Clear => false,
            Mask::All => true,
            Mask::Members(_) => !value.is_mapping(),
            Mask::Elements(_) => !value.is_sequence(),
        }
    }

    pub fn member(&self, key: &str) -> &Mask {
        match self {
            Mask::Members(members) => members.get(key).unwrap_or(&Mask::Clear),
            _ => &Mask::Clear,
        }
    }

    pub fn element(&self, at: usize) -> &Mask {
        match self {
            Mask::Elements(elements) => elements.get(&at).unwrap_or(&Mask::Clear),
            _ => &Mask::Clear,
        }
    }

    /// Adds the covered parts of `value` to `found`.
    pub fn select(&self, value: &Value, found: &mut Vec<Value>) {
        if self.covers(value) {
            found.extend((!value.is_empty()).then(|| value.clone()));
        } else if *self != Mask::Clear {
            value.members().iter().for_each(|(key, member)| self.member(key).select(member, found));
            value
                .elements()
                .iter()
                .enumerate()
                .for_each(|(at, element)| self.element(at).select(element, found));
        }
    }
}
