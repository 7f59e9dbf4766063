//! What hashing needs to know of an element: the types, and which members count.

use std::collections::BTreeMap;

use whyplan_base::CRC32;
use whyplan_model::schema::{Setter, Shape};
use whyplan_model::value::{Kind, Value};

use super::hash::Function;

#[derive(Clone)]
pub enum Layout {
    Text,
    Int,
    Float,
    Bool,
    List(Box<Layout>),
    /// A nested set is written in the order of its own function's codes.
    Set(Box<Layout>, Function),
    Map(Box<Layout>),
    Block(BTreeMap<String, Member>),
}

#[derive(Clone)]
pub struct Member {
    pub layout: Layout,
    /// Whether the default function writes it. It skips what only the provider sets.
    pub counts: bool,
    pub default: Option<Value>,
}

impl Member {
    fn new(layout: Layout, counts: bool) -> Self {
        Self { layout, counts, default: None }
    }
}

impl Layout {
    /// `values` tell whole numbers from others, which a schema does not.
    pub fn of_shape(shape: &Shape, values: &[&Value]) -> Self {
        let inner = |shape| Box::new(Self::of_shape(shape, &children(values)));
        match shape {
            Shape::Text | Shape::Other => Layout::Text,
            Shape::Bool => Layout::Bool,
            Shape::Number => number(values),
            Shape::List(shape) => Layout::List(inner(shape)),
            Shape::Set(shape) => Layout::Set(inner(shape), nested_function(&children(values))),
            Shape::Map(shape) => Layout::Map(inner(shape)),
            Shape::Object(fields) => {
                let members = fields.iter().map(|(name, field)| {
                    let values: Vec<&Value> = values.iter().map(|value| value.get(name)).collect();
                    let counts = field.behaviour.is_hashed.unwrap_or(field.setter != Some(Setter::Provider));
                    let member = Member {
                        layout: Self::of_shape(&field.shape, &values),
                        counts,
                        default: field.behaviour.default.clone(),
                    };
                    (name.clone(), member)
                });
                Layout::Block(members.collect())
            }
        }
    }

    /// With no schema. Every member counts, an array with no codes is a list, and what is always null is text.
    pub fn of_elements(elements: &[&Value]) -> Self {
        if !elements.iter().any(|element| element.is_mapping()) {
            return Self::of_values(elements);
        }
        let mut by_name = BTreeMap::<&str, Vec<&Value>>::new();
        for (name, member) in elements.iter().flat_map(|element| element.members()) {
            by_name.entry(name).or_default().push(member);
        }
        Layout::Block(
            by_name
                .into_iter()
                .map(|(name, values)| (name.into(), Member::new(Self::of_values(&values), true)))
                .collect(),
        )
    }

    /// The SDK has no object outside an array, so a mapping here is a map.
    fn of_values(values: &[&Value]) -> Self {
        let has = |test: fn(&Value) -> bool| values.iter().any(|value| test(value));
        let children = children(values);
        match () {
            _ if has(Value::is_mapping) => Layout::Map(Self::of_values(&children).into()),
            _ if children.iter().any(|child| child.code.is_some()) => {
                Layout::Set(Self::of_elements(&children).into(), nested_function(&children))
            }
            _ if has(Value::is_sequence) => Layout::List(Self::of_elements(&children).into()),
            _ if has(|value| value.as_str().is_some_and(|text| !text.is_empty())) => Layout::Text,
            _ if has(|value| matches!(value.kind, Kind::Bool(_))) => Layout::Bool,
            _ if has(|value| matches!(value.kind, Kind::Number(_))) => number(values),
            _ => Layout::Text,
        }
    }

    /// Empty unless this is a block.
    pub fn members(&self) -> impl Iterator<Item = (&String, &Member)> {
        let members = if let Layout::Block(members) = self { Some(members) } else { None };
        members.into_iter().flatten()
    }

    pub fn member(&self, name: &str) -> Option<&Member> {
        if let Layout::Block(members) = self { members.get(name) } else { None }
    }
}

fn children<'a>(values: &[&'a Value]) -> Vec<&'a Value> {
    values.iter().flat_map(|value| value.children()).collect()
}

/// `HashString`, where a recorded code shows it.
fn nested_function(elements: &[&Value]) -> Function {
    let is_bare = |element: &&Value| {
        element
            .code
            .zip(element.scalar_text())
            .is_some_and(|(code, text)| code.number() == CRC32.checksum(text.as_bytes()))
    };
    if elements.iter().any(is_bare) { Function::String } else { Function::Default }
}

fn number(values: &[&Value]) -> Layout {
    let has_fraction = values.iter().filter_map(|value| value.scalar_text()).any(|text| text.contains('.'));
    if has_fraction { Layout::Float } else { Layout::Int }
}
