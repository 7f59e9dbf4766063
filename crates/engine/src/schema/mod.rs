//! What providers declare about their resource types: list or set, optional, computed, sensitive.

mod sensitive;

use std::collections::{BTreeMap, HashMap};
use std::sync::{Arc, OnceLock};

use crate::plan::{Address, Collection, Mode};
use crate::value::{Kind, Number, Path, Snippet, Step, Value};

pub(crate) use sensitive::is_listed;

/// The types of any number of providers. A data source goes by `data.TYPE`.
#[derive(Clone, Default)]
pub(crate) struct Schemas(HashMap<String, Arc<Entry>>);

/// A whole schema is tens of megabytes, and a plan uses a few types of it.
struct Entry {
    source: Snippet,
    read: fn(&Value) -> Shape,
    shape: OnceLock<Shape>,
}

pub(crate) enum Shape {
    Text,
    Number,
    Bool,
    /// A tuple, or a type that is only known at run time.
    Other,
    List(Box<Shape>),
    Set(Box<Shape>),
    Map(Box<Shape>),
    Object(BTreeMap<String, Field>),
}

pub(crate) struct Field {
    pub shape: Shape,
    /// `None` for a block, and for a member of an object type.
    pub setter: Option<Setter>,
    pub is_sensitive: bool,
    /// Whether it is a nested attribute, which only the plugin framework has.
    pub is_nested: bool,
}

/// Who gives an attribute its value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Setter {
    /// The configuration must.
    Required,
    /// The configuration may, and the provider does not compute it.
    Optional,
    /// The provider does, unless the configuration does.
    Either,
    Provider,
}

impl Schemas {
    /// `read` turns `source` into the type's shape, the first time that it is needed.
    pub fn insert(&mut self, name: String, source: Snippet, read: fn(&Value) -> Shape) {
        self.0.insert(name, Arc::new(Entry { source, read, shape: OnceLock::new() }));
    }

    pub fn extend(&mut self, other: &Schemas) {
        self.0.extend(other.0.clone());
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn of(&self, address: &Address) -> Option<&Shape> {
        let entry = (!self.is_empty()).then(|| self.0.get(&type_name(address)))??;
        Some(entry.shape.get_or_init(|| (entry.read)(&entry.source.parse())))
    }

    /// `value` with a mark on what its provider calls sensitive, or `None` when we know of nothing.
    /// The built-in list is asked only where the input's own marks have gaps.
    pub fn marked(&self, address: &Address, value: &Value, has_gaps: bool) -> Option<Value> {
        match self.of(address) {
            Some(shape) => Some(shape.marked(value)),
            None if has_gaps => sensitive::marked(&type_name(address), value),
            None => None,
        }
    }

    /// Whether [`Self::marked`] may find anything.
    pub fn may_mark(&self, address: &Address, has_gaps: bool) -> bool {
        self.of(address).map_or_else(|| has_gaps && sensitive::has(&type_name(address)), Shape::has_sensitive)
    }
}

fn type_name(address: &Address) -> String {
    format!("{}{}", if address.mode() == Mode::Data { "data." } else { "" }, address.resource_type())
}

impl Shape {
    fn child(&self, step: &Step) -> Option<&Shape> {
        match (self, step) {
            (Shape::Object(fields), Step::Key(key)) => fields.get(&**key).map(|field| &field.shape),
            (Shape::List(inner) | Shape::Set(inner), Step::Index(_)) | (Shape::Map(inner), Step::Key(_)) => {
                Some(inner)
            }
            _ => None,
        }
    }

    pub fn at(&self, path: &Path) -> Option<&Shape> {
        path.steps().iter().try_fold(self, Shape::child)
    }

    /// For a resource type. The SDK gives each an `id` that is optional and computed, and has neither
    /// nested attributes nor dynamic types. No schema says outright which it was written with.
    pub fn is_of_framework(&self) -> bool {
        let Shape::Object(fields) = self else { return false };
        fields.get("id").is_none_or(|id| id.setter != Some(Setter::Either)) || self.is_beyond_sdk()
    }

    fn is_beyond_sdk(&self) -> bool {
        match self {
            Shape::Text | Shape::Number | Shape::Bool => false,
            Shape::Other => true,
            Shape::List(inner) | Shape::Set(inner) | Shape::Map(inner) => inner.is_beyond_sdk(),
            Shape::Object(fields) => {
                fields.values().any(|field| field.is_nested || field.shape.is_beyond_sdk())
            }
        }
    }

    pub fn collection(&self, path: &Path) -> Option<Collection> {
        match self.at(path)? {
            Shape::List(_) => Some(Collection::List),
            Shape::Set(_) => Some(Collection::Set),
            _ => None,
        }
    }

    /// Of the innermost attribute on `path` that says. A key after an array asks about its elements.
    pub fn setter(&self, path: &Path) -> Option<Setter> {
        let (mut shape, mut setter) = (self, None);
        for step in path.steps() {
            if let (Shape::List(inner) | Shape::Set(inner), Step::Key(_)) = (shape, step) {
                shape = inner;
            }
            if let (Shape::Object(fields), Step::Key(key)) = (shape, step) {
                let own = fields.get(&**key)?.setter;
                // The members of an object type have lost their flags, and the outer ones are no guide.
                setter = own.or(setter.filter(|outer| *outer == Setter::Provider));
            }
            let Some(inner) = shape.child(step) else { break };
            shape = inner;
        }
        setter
    }

    /// `value` with what some formats blur put right: a single block is no array, and a number no string.
    pub fn conform(&self, value: &Value) -> Value {
        match (self, value.elements()) {
            (Shape::Object(_), [only]) => self.conform(only),
            (Shape::Object(_), []) if value.is_sequence() => Kind::Null.into(),
            (Shape::Number, _) => match value.as_str().and_then(Number::parse) {
                Some(number) => Value { kind: Kind::Number(number), ..*value },
                None => value.clone(),
            },
            _ => value.map_children(|step, child| {
                self.child(&step).map_or_else(|| child.clone(), |shape| shape.conform(child))
            }),
        }
    }

    /// `path` as it is in a conformed value.
    pub fn conform_path(&self, path: &Path) -> Path {
        let mut shape = Some(self);
        let keep = |step: &&Step| {
            let is_into_single = matches!((shape, step), (Some(Shape::Object(_)), Step::Index(_)));
            if !is_into_single {
                shape = shape.and_then(|shape| shape.child(step));
            }
            !is_into_single
        };
        path.steps().iter().filter(keep).cloned().collect()
    }

    fn has_sensitive(&self) -> bool {
        match self {
            Shape::Text | Shape::Number | Shape::Bool | Shape::Other => false,
            Shape::List(inner) | Shape::Set(inner) | Shape::Map(inner) => inner.has_sensitive(),
            Shape::Object(fields) => {
                fields.values().any(|field| field.is_sensitive || field.shape.has_sensitive())
            }
        }
    }

    fn marked(&self, value: &Value) -> Value {
        value.map_children(|step, child| match (self, &step) {
            (Shape::Object(fields), Step::Key(key))
                if fields.get(&**key).is_some_and(|field| field.is_sensitive) =>
            {
                Value { marked: true, ..child.clone() }
            }
            (Shape::Object(_), Step::Index(_)) => self.marked(child),
            _ => self.child(&step).map_or_else(|| child.clone(), |shape| shape.marked(child)),
        })
    }
}
