//! The types of a resource's attributes, and who sets each.

use std::collections::BTreeMap;

use super::Behaviour;
use crate::plan::Collection;
use crate::value::{Kind, Number, Path, Step, Value};

pub enum Shape {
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

pub struct Field {
    pub shape: Shape,
    /// `None` for a block, and for a member of an object type.
    pub setter: Option<Setter>,
    pub is_sensitive: bool,
    /// Whether it is a nested attribute, which only the plugin framework has.
    pub is_nested: bool,
    pub is_write_only: bool,
    /// No schema has this. It comes from a catalog, or from the lab.
    pub behaviour: Behaviour,
}

/// Who gives an attribute its value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Setter {
    /// The configuration must.
    Required,
    /// The configuration may, and the provider does not compute it.
    Optional,
    /// The provider does, unless the configuration does.
    Either,
    Provider,
}

impl Field {
    /// A block, or a member of an object type.
    pub fn unflagged(shape: Shape) -> Self {
        Self {
            shape,
            setter: None,
            is_sensitive: false,
            is_nested: false,
            is_write_only: false,
            behaviour: Behaviour::default(),
        }
    }

    pub fn is_computed(&self) -> bool {
        matches!(self.setter, Some(Setter::Either | Setter::Provider))
    }
}

impl Setter {
    pub fn of(is_optional: bool, is_computed: bool) -> Self {
        match (is_computed, is_optional) {
            (true, true) => Setter::Either,
            (true, false) => Setter::Provider,
            (false, true) => Setter::Optional,
            (false, false) => Setter::Required,
        }
    }
}

impl Shape {
    /// As a block with the nesting mode `list`, `set` or `map` holds it. Any other holds just the one.
    pub fn nested(self, mode: Option<&str>) -> Self {
        match mode {
            Some("list") => Shape::List(self.into()),
            Some("set") => Shape::Set(self.into()),
            Some("map") => Shape::Map(self.into()),
            _ => self,
        }
    }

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

    /// Empty unless this is an object.
    pub fn fields(&self) -> impl Iterator<Item = (&String, &Field)> {
        let fields = if let Shape::Object(fields) = self { Some(fields) } else { None };
        fields.into_iter().flatten()
    }

    pub fn field(&self, name: &str) -> Option<&Field> {
        if let Shape::Object(fields) = self { fields.get(name) } else { None }
    }

    /// What a collection holds. Anything else is its own element.
    pub fn element(&self) -> &Shape {
        match self {
            Shape::List(inner) | Shape::Set(inner) | Shape::Map(inner) => inner,
            _ => self,
        }
    }

    /// Whether it is an object, or a collection of them.
    pub fn has_blocks(&self) -> bool {
        matches!(self.element(), Shape::Object(_))
    }

    /// The fields that `path` goes through, each with the number of steps that name it. Indices may be
    /// left out. `None` when it names a field that is not there.
    pub fn fields_on(&self, path: &Path) -> Option<Vec<(usize, &Field)>> {
        let (mut shape, mut fields) = (self, Vec::new());
        for (at, step) in path.steps().iter().enumerate() {
            match (step, shape) {
                (Step::Key(_), Shape::Map(inner)) => shape = inner,
                (Step::Key(key), _) if matches!(shape.element(), Shape::Object(_)) => {
                    let field = shape.element().field(key)?;
                    fields.push((at + 1, field));
                    shape = &field.shape;
                }
                _ => shape = shape.element(),
            }
        }
        Some(fields)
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

    pub(super) fn has_sensitive(&self) -> bool {
        match self {
            Shape::Text | Shape::Number | Shape::Bool | Shape::Other => false,
            Shape::List(inner) | Shape::Set(inner) | Shape::Map(inner) => inner.has_sensitive(),
            Shape::Object(fields) => {
                fields.values().any(|field| field.is_sensitive || field.shape.has_sensitive())
            }
        }
    }

    pub fn marked(&self, value: &Value) -> Value {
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
