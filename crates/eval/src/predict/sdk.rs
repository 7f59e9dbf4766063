//! What a provider on the plugin SDK plans. Wherever it sees no difference, the prior value stays just as it is.

use std::collections::HashMap;

use whyplan_model::schema::{Field, Setter, Shape};
use whyplan_model::value::{ABSENT, Code, Kind, Path, Value};

use super::model::Model;
use super::sameness::{as_stored, fits, is_same};
use super::typed::is_source;

pub(super) struct Sdk<'a> {
    pub model: &'a Model<'a>,
    /// Under 0.11, the source text of each unknown that went into a code.
    pub expressions: HashMap<(Code, String), String>,
}

impl<'a> Sdk<'a> {
    pub fn new(model: &'a Model<'a>) -> Self {
        Self { model, expressions: HashMap::new() }
    }

    /// `prior` is absent for a new object. `path` has no indices.
    pub fn object(&mut self, shape: &Shape, prior: &Value, proposed: &Value, path: &Path) -> Value {
        if !proposed.is_mapping() {
            return proposed.clone();
        }
        let member = |(name, field): (&String, &Field)| {
            let value =
                self.field(field, prior.get(name), proposed.get(name), prior.is_mapping(), &path.key(name));
            (value != ABSENT).then(|| (name.as_str().into(), value))
        };
        let planned =
            Value { marked: proposed.marked, ..Value::mapping(shape.fields().filter_map(member).collect()) };
        if planned == *prior { prior.clone() } else { planned }
    }

    fn field(&mut self, field: &Field, old: &Value, new: &Value, exists: bool, path: &Path) -> Value {
        let (behaviour, shape) = (&field.behaviour, &field.shape);
        // A computed string or map cannot be cleared, and no blocks are as good as none.
        let is_cleared = new.is_empty()
            && (new.as_str().is_some() || new.is_mapping())
            && field.is_computed()
            && !behaviour.is_inferred;
        let is_left_out =
            new.is_null() || is_cleared || (field.setter.is_none() && new.is_sequence() && new.is_empty());
        // A provider that reads back a block with nothing set must overlook it, or its plans would never settle.
        let is_overlooked = shape.has_blocks()
            && !self.model.is_of_lab
            && matches!(old.elements(), [only] if only.is_blank());
        let stays = field.is_computed() || behaviour.is_kept || is_overlooked;
        let new = match &behaviour.default {
            _ if field.is_write_only => return if exists { old.clone() } else { Kind::Null.into() },
            _ if exists && (field.setter == Some(Setter::Provider) || (is_left_out && stays)) => {
                return old.clone();
            }
            _ if exists
                && behaviour.is_inferred
                && !matches!(shape, Shape::Set(_))
                && fits(shape, new, old) =>
            {
                return old.clone();
            }
            Some(default) if is_left_out => default,
            _ if field.setter == Some(Setter::Provider)
                || (is_left_out && stays && (field.is_computed() || shape.has_blocks())) =>
            {
                return Kind::Unknown.into();
            }
            _ => new,
        };
        let planned = self.value(field, old, new, path);
        let is_unchanged = exists && (planned == *old || (planned.is_empty() && old.is_empty()));
        if is_unchanged { old.clone() } else { Value { marked: planned.marked || new.marked, ..planned } }
    }

    fn value(&mut self, field: &Field, old: &Value, new: &Value, path: &Path) -> Value {
        let plain = |old: &Value, new: &Value| match () {
            _ if is_source(new) => Kind::Unknown.into(),
            _ if !old.is_null() && is_same(&field.behaviour, old, new) => old.clone(),
            _ => as_stored(&field.behaviour, old, new),
        };
        match &field.shape {
            Shape::Object(_) => self.object(&field.shape, old, new, path),
            _ if !new.is_collection() => plain(old, new),
            _ if !field.shape.has_blocks()
                && new.children().any(|child| child.is_unknown() || is_source(child)) =>
            {
                Kind::Unknown.into()
            }
            Shape::Set(element) => self.set(field, element, old, new, path),
            shape if shape.has_blocks() => new
                .map_children(|step, element| self.object(shape.element(), old.child(&step), element, path)),
            Shape::Map(_) => {
                let entries = new.members().iter().filter(|(_, entry)| !entry.is_null());
                Value::mapping(
                    entries.map(|(key, entry)| (key.clone(), plain(old.get(key), entry))).collect(),
                )
            }
            _ => new.map_children(|step, element| plain(old.child(&step), element)),
        }
    }
}
