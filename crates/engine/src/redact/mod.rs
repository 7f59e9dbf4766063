//! Takes secrets out of values before anything compares or explains them.
//!
//! ```text
//! password = "hunter22"                 password = Secret(0)
//! tags_all = { Auth = "hunter22" }  ─►  tags_all = { Auth = Secret(0) }
//! url      = "pg://app:hunter22@db"     url      = "pg://app:‹0›@db"
//! ```
//!
//! Equal secrets get equal numbers, so a diff still sees what changed. Nothing else about a secret
//! survives, so no later layer can leak one. A value is withheld when a mask flags it on any side,
//! when it copies such a value, or when its name or form says what it is. A secret that is unmarked
//! everywhere, under an innocent name and of no known form, is not found.

mod dictionary;
mod forms;
mod mask;
mod mirrors;
mod names;
mod occurrences;
mod sieve;
mod strings;

use std::collections::{HashMap, HashSet};
use std::sync::{Arc, Mutex, PoisonError};

use dictionary::Dictionary;
use mask::Mask;

use crate::config::Literal;
use crate::plan::{Address, Instance, Plan, segments};
use crate::schema::Schemas;
use crate::value::json::Parser;
use crate::value::{ABSENT, Kind, Lazy, Member, Path, Step, Value, show};

/// An instance's three values, redacted. A side that it does not have is absent.
#[derive(Clone)]
pub(crate) struct Sides {
    pub stored: Value,
    pub refreshed: Value,
    pub planned: Value,
}

#[derive(Default)]
pub(crate) struct Redactor {
    dictionary: Dictionary,
    pub schemas: Schemas,
    numbers: Mutex<HashMap<Value, usize>>,
}

/// Another side of the same instance, as it was and redacted. What a side shares with it is not searched again.
type Done<'a> = (&'a Value, Value);

/// What a value's place says about it.
#[derive(Clone, Copy)]
struct Place<'a> {
    mask: &'a Mask,
    /// The marked values of the same instance. A copy of one is withheld however short it is.
    neighbours: &'a HashSet<Value>,
    has_secret_name: bool,
}

impl Redactor {
    /// Gathers the secrets of all the plans, from resources that do not change too.
    pub fn new(plans: &[Arc<Plan>], schemas: Schemas) -> Self {
        // With an empty dictionary, what a redactor withholds is what names and forms give away.
        let scout = Redactor::default();
        let mut marked = Vec::new();
        let mut scan = |name: &str, sides: &[Value], mask: &Mask| {
            let mut last = None;
            for side in sides {
                mask.select(side, &mut marked);
                last = Some((
                    side,
                    scout.withhold_named(name, side, &Mask::Clear, &HashSet::new(), last.as_ref()),
                ));
            }
        };
        for plan in plans {
            let written = plan
                .sources
                .as_ref()
                .map(|sources| sources.named_values(plan.variables.as_ref()))
                .unwrap_or_default();
            plan.inputs
                .iter()
                .chain(&written)
                .for_each(|(name, value)| scan(name, std::slice::from_ref(value), &Mask::of([value])));
            let has_gaps = !plan.coverage.marks;
            let is_suspect = |instance: &&Instance| {
                may_hold_secrets(instance) || schemas.may_mark(&instance.address, has_gaps)
            };
            for instance in plan.instances.iter().filter(is_suspect) {
                let sides = load(instance);
                let mask = mask_of(instance, &sides, &schemas, has_gaps);
                scan(name_of(instance), &sides, &mask);
            }
        }
        let guessed = scout.numbers.into_inner().unwrap_or_else(PoisonError::into_inner);
        Self { dictionary: Dictionary::new(&marked, guessed.keys()), schemas, numbers: Mutex::default() }
    }

    pub fn sides(&self, instance: &Instance, plan: &Plan) -> Sides {
        let sides = load(instance);
        let mask = mask_of(instance, &sides, &self.schemas, !plan.coverage.marks);
        let mut marked = Vec::new();
        sides.iter().for_each(|side| mask.select(side, &mut marked));
        let copies = marked.iter().flat_map(|value| value.leaves().into_iter().chain([value]));
        let neighbours = copies.filter(|value| !matches!(value.kind, Kind::Bool(_))).cloned().collect();
        let mut last = None;
        let [stored, refreshed, planned] = sides.each_ref().map(|plain| {
            let side = self.withhold_named(name_of(instance), plain, &mask, &neighbours, last.as_ref());
            last = Some((plain, side.clone()));
            if instance.is_output() && side != ABSENT {
                Value::mapping(vec![("value".into(), side)])
            } else {
                side
            }
        });
        Sides { stored, refreshed, planned }
    }

    /// Like [`Self::sides`], but what only looks random stays. It is not fit to show.
    pub fn sides_without_secrets(&self, instance: &Instance, plan: &Plan) -> Sides {
        self.sides(instance, plan)
    }

    /// Like [`Self::named`], but what only looks random stays.
    pub fn without_secrets(&self, name: &str, value: &Value) -> Value {
        self.named(name, value)
    }

    /// An address, or a reference, fit to show.
    ///
    /// A key that is one short lower-case word stays: Terraform prints it in every log, and it is far
    /// more often an environment's name that some secret happens to equal.
    pub fn address(&self, address: &str) -> String {
        const LONGEST_WORD: usize = 12;
        if !address.contains('"') {
            return show::visible(address);
        }
        let parts = segments(address).into_iter().map(|segment| {
            let key = segment.keys.trim_matches(['[', ']', '"']);
            let is_word = key.len() <= LONGEST_WORD && key.bytes().all(|byte| byte.is_ascii_lowercase());
            if is_word {
                [segment.name, segment.keys].concat()
            } else {
                format!("{}{}", segment.name, self.key(segment.keys))
            }
        });
        show::visible(&parts.collect::<Vec<_>>().join("."))
    }

    /// A value of the configuration that is called `name`, without the secrets that we can find in it.
    pub fn named(&self, name: &str, value: &Value) -> Value {
        self.withhold(
            value,
            Place {
                mask: &Mask::Clear,
                neighbours: &HashSet::new(),
                has_secret_name: names::is_secret(name),
            },
        )
    }

    /// Whether a string or a number of the configuration is a secret, or holds one.
    pub fn withholds(&self, literal: &Literal) -> bool {
        let names = || literal.names.iter().rev().take(2).map(|name| &**name).chain([""]);
        literal.is_marked
            || literal.values.iter().any(|value| names().any(|name| self.named(name, value) != *value))
    }

    /// Any text, with a hole for each secret. It has as many lines as before, or fewer.
    pub fn text(&self, text: &str) -> String {
        let value = Value::from(self.withhold_in_string(&text.into()));
        value.as_str().map_or_else(|| [show::HOLE_OPEN, show::HOLE_CLOSE].iter().collect(), str::to_owned)
    }

    /// `path` with its keys as they are in redacted values, cut where it enters a withheld value.
    pub fn path(&self, path: &Path, sides: &[&Value]) -> Path {
        let step = |(at, step): (usize, &Step)| match step {
            Step::Key(key) if at > 0 => Step::Key(self.key(key).into()),
            _ => step.clone(),
        };
        let path: Path = path.steps().iter().enumerate().map(step).collect();
        let is_withheld =
            |outer: &Path| sides.iter().any(|side| matches!(side.at(outer).kind, Kind::Secret(_)));
        (1..path.steps().len()).map(|length| path.prefix(length)).find(is_withheld).unwrap_or(path)
    }

    /// `name` is empty for a resource's own object, whose keys are attribute names and never secret.
    fn withhold_named(
        &self,
        name: &str,
        value: &Value,
        mask: &Mask,
        neighbours: &HashSet<Value>,
        last: Option<&Done>,
    ) -> Value {
        let place = Place { mask, neighbours, has_secret_name: names::is_secret(name) };
        match &value.kind {
            Kind::Mapping(_) if name.is_empty() && *mask != Mask::All => {
                Value { partial: value.partial, ..self.withhold_attributes(value, place, last) }
            }
            _ => self.withhold(value, place),
        }
    }

    fn withhold(&self, value: &Value, place: Place) -> Value {
        let kind = match &value.kind {
            _ if value.is_null() || value.is_unknown() || (value.is_hidden() && *place.mask != Mask::All) => {
                return value.clone();
            }
            _ if value.is_empty() && !matches!(value.kind, Kind::Bool(_) | Kind::Number(_)) => {
                return value.clone();
            }
            _ if place.mask.covers(value) && value.has_unknown() => Kind::Unknown,
            _ if place.mask.covers(value) || self.is_secret(value, place) => Kind::Secret(self.number(value)),
            Kind::String(text) => self.withhold_in_string(text),
            Kind::Sequence(elements) => {
                let element = |(at, element): (usize, &Value)| {
                    let has_secret_name = place.has_secret_name && !element.is_collection();
                    self.withhold(element, Place { mask: place.mask.element(at), has_secret_name, ..place })
                };
                Kind::Sequence(elements.iter().enumerate().map(element).collect())
            }
            Kind::Mapping(_) => self.withhold_members(value, place).kind,
            other => other.clone(),
        };
        Value { kind, ..*value }
    }

    fn withhold_attributes(&self, object: &Value, place: Place, last: Option<&Done>) -> Value {
        let mut done = last
            .iter()
            .flat_map(|(plain, redacted)| plain.members().iter().zip(redacted.members()))
            .peekable();
        let attribute = |(key, member): &Member| {
            while done.next_if(|((other, _), _)| other < key).is_some() {}
            // Whether a `value` is a secret depends on its siblings.
            let same = done.next_if(|((other, plain), _)| {
                other == key && plain.shares_contents(member) && !key.eq_ignore_ascii_case("value")
            });
            let redacted = match same {
                Some((_, (_, redacted))) => Value { kind: redacted.kind.clone(), ..*member },
                None => self.withhold_member(object, key, member, place),
            };
            (key.clone(), redacted)
        };
        Kind::Mapping(object.members().iter().map(attribute).collect()).into()
    }

    fn withhold_members(&self, mapping: &Value, place: Place) -> Value {
        let member = |(key, member): &Member| {
            let member = self.withhold_member(mapping, key, member, place);
            (if self.dictionary.spans(key).is_empty() { key.clone() } else { self.key(key).into() }, member)
        };
        Value::mapping(mapping.members().iter().map(member).collect())
    }

    fn withhold_member(&self, mapping: &Value, key: &str, member: &Value, place: Place) -> Value {
        let has_secret_name = (place.has_secret_name && !member.is_collection())
            || (!member.is_empty() && names::is_secret_member(mapping, key));
        self.withhold(member, Place { mask: place.mask.member(key), has_secret_name, ..place })
    }

    fn is_secret(&self, value: &Value, place: Place) -> bool {
        (!place.neighbours.is_empty() && !value.is_empty() && place.neighbours.contains(value))
            || (place.has_secret_name && names::could_be_secret(value))
            || matches!(&value.kind, Kind::Number(number) if self.dictionary.has(number.text()))
    }

    fn number(&self, secret: &Value) -> usize {
        let mut numbers = self.numbers.lock().unwrap_or_else(PoisonError::into_inner);
        let next = numbers.len();
        *numbers.entry(secret.clone()).or_insert(next)
    }
}

fn load(instance: &Instance) -> [Value; 3] {
    let mut parser = Parser::default();
    [&instance.stored, &instance.refreshed, &instance.planned]
        .map(|side| side.as_ref().map_or(ABSENT.clone(), |side| side.load_with(&mut parser)))
}

fn name_of(instance: &Instance) -> &str {
    if instance.is_output() { instance.address.local() } else { "" }
}

fn mask_of(instance: &Instance, sides: &[Value; 3], schemas: &Schemas, has_gaps: bool) -> Mask {
    let declared: Vec<Value> =
        sides.iter().flat_map(|side| schemas.marked(&instance.address, side, has_gaps)).collect();
    let mirrored = mirrors::marked(sides);
    let mut mask = Mask::of(sides.iter().chain(&declared).chain(&mirrored));
    for attribute in payload(&instance.address) {
        mask.flag_member(attribute);
    }
    mask
}

fn payload(address: &Address) -> &'static [&'static str] {
    names::payload_attributes(address.resource_type())
}

fn may_hold_secrets(instance: &Instance) -> bool {
    if instance.is_output()
        || !payload(&instance.address).is_empty()
        || instance.sides().any(Lazy::may_have_marks)
    {
        return true;
    }
    let mut texts: Vec<_> = instance.sides().map(Lazy::text).collect();
    texts.dedup();
    texts.iter().any(|text| forms::hints_at_secret(text))
}
