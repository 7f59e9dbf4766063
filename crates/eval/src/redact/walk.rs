//! Goes through a value, and withholds each part by what its place says about it.

use std::collections::HashSet;

use whyplan_model::plan::Instance;
use whyplan_model::value::{Kind, Member, Value};

use super::mask::Mask;
use super::names::Naming;
use super::{Redactor, members};

/// Another side of the same instance, as it was and redacted. What a side shares with it is not searched again.
type Done<'a> = (&'a Value, Value);

#[derive(Clone, Copy)]
pub(super) struct Place<'a> {
    pub mask: &'a Mask,
    /// The marked values of the same instance. A copy of one is withheld however short it is.
    pub neighbours: Option<&'a HashSet<Value>>,
    /// The nearest key, or the name of the pair that it is the value of.
    pub name: &'a str,
    pub naming: Naming,
    pub hides_random: bool,
}

impl<'a> Place<'a> {
    pub fn named(name: &'a str, hides_random: bool) -> Self {
        Self { mask: &Mask::Clear, neighbours: None, name, naming: Naming::of(name), hides_random }
    }

    fn member(self, mapping: &'a Value, key: &'a str, member: &Value) -> Self {
        let naming = members::naming(mapping, key, member, self.naming);
        Self { mask: self.mask.member(key), name: members::name_of(mapping, key), naming, ..self }
    }
}

impl Redactor {
    pub(super) fn withhold_sides(&self, instance: &Instance, sides: &[Value; 3], place: Place) -> [Value; 3] {
        let mut last = None;
        sides.each_ref().map(|plain| {
            let side = if plain.is_mapping() && !instance.is_output() && *place.mask != Mask::All {
                self.withhold_attributes(instance, plain, place, last.as_ref())
            } else {
                self.withhold(plain, place)
            };
            last = Some((plain, side.clone()));
            side
        })
    }

    pub(super) fn withhold(&self, value: &Value, place: Place) -> Value {
        let kind = match &value.kind {
            _ if value.is_null() || value.is_unknown() || (value.is_hidden() && *place.mask != Mask::All) => {
                return value.clone();
            }
            _ if value.is_empty() && !matches!(value.kind, Kind::Bool(_) | Kind::Number(_)) => {
                return value.clone();
            }
            _ if place.mask.covers(value) && value.has_unknown() => Kind::Unknown,
            _ if place.mask.covers(value) || self.is_secret(value, place) => Kind::Secret(self.number(value)),
            Kind::String(text) => self.withhold_in_string(text, place),
            Kind::Sequence(_) => {
                let element = |(at, (element, naming))| {
                    self.withhold(element, Place { mask: place.mask.element(at), naming, ..place })
                };
                Kind::Sequence(
                    members::elements(value, place.naming, self.search).enumerate().map(element).collect(),
                )
            }
            Kind::Mapping(members) => {
                let member = |(key, member): &Member| {
                    (
                        self.key(key, place.hides_random),
                        self.withhold(member, place.member(value, key, member)),
                    )
                };
                Value::mapping(members.iter().map(member).collect()).kind
            }
            other => other.clone(),
        };
        Value { kind, ..*value }
    }

    /// The keys of a resource's own object are attribute names, and never secret.
    fn withhold_attributes(
        &self,
        instance: &Instance,
        object: &Value,
        place: Place,
        last: Option<&Done>,
    ) -> Value {
        let mut done = last
            .iter()
            .flat_map(|(plain, redacted)| plain.members().iter().zip(redacted.members()))
            .peekable();
        let attribute = |(key, member): &Member| {
            while done.next_if(|((other, _), _)| other < key).is_some() {}
            let same = done.next_if(|((other, plain), _)| {
                other == key && plain.shares_contents(member) && !members::depends_on_siblings(key)
            });
            if let Some((_, (_, redacted))) = same {
                return (key.clone(), Value { kind: redacted.kind.clone(), ..*member });
            }
            let mut place = place.member(object, key, member);
            if members::is_reference_to_secret(instance.address.resource_type(), key, member) {
                place.naming = Naming::Plain;
            }
            if place.hides_random
                && member.as_str().is_some_and(|text| self.is_made_from_secret(instance, key, text))
            {
                place.name = "";
            }
            (key.clone(), self.withhold(member, place))
        };
        let kind = Kind::Mapping(object.members().iter().map(attribute).collect());
        Value { partial: object.partial, ..kind.into() }
    }

    fn is_secret(&self, value: &Value, place: Place) -> bool {
        place.neighbours.is_some_and(|neighbours| !value.is_empty() && neighbours.contains(value))
            || self.is_named_secret(value, place.naming)
            || matches!(&value.kind, Kind::Number(number) if self.dictionary.has(number.text()))
    }

    pub(super) fn is_named_secret(&self, value: &Value, naming: Naming) -> bool {
        naming.hides(value) && value.as_str().is_none_or(|text| self.search.hides_text(naming, text))
    }
}
