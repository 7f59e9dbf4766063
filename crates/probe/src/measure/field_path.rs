//! Reads and writes a field inside a resource's value. A trial holds one element per block, so needs no indices.

use std::fmt;

use crate::schema::{Block, Field};
use crate::value::Value;

/// The fields from the resource down to one of them. All but the last are nested, and the empty path is the root.
#[derive(Clone, Default)]
pub struct FieldPath<'s>(Vec<&'s Field>);

impl<'s> FieldPath<'s> {
    /// Follows the names as far as the schema has them.
    pub fn named(root: &'s Block, names: &[String]) -> Self {
        let mut block = Some(root);
        let step = |name: &String| {
            let field = block?.field(name)?;
            block = field.nested().map(|nested| &nested.block);
            Some(field)
        };
        Self(names.iter().map_while(step).collect())
    }

    pub fn fields(&self) -> &[&'s Field] {
        &self.0
    }

    /// Must not be called on the root.
    pub fn field(&self) -> &'s Field {
        self.0[self.0.len() - 1]
    }

    pub fn child(&self, field: &'s Field) -> Self {
        Self([&self.0[..], &[field]].concat())
    }

    pub fn prefix(&self, length: usize) -> Self {
        Self(self.0[..length].to_vec())
    }

    pub fn parent(&self) -> Self {
        self.prefix(self.0.len().saturating_sub(1))
    }

    pub fn starts_with(&self, other: &Self) -> bool {
        self.0.len() >= other.0.len() && self.0.iter().zip(&other.0).all(|(a, b)| a.id == b.id)
    }

    /// Whether one of the two lies inside the other, or they are the same.
    pub fn overlaps(&self, other: &Self) -> bool {
        self.starts_with(other) || other.starts_with(self)
    }

    /// The outermost set that holds the field.
    pub fn enclosing_set(&self) -> Option<Self> {
        self.parent().0.iter().position(|field| field.is_set()).map(|depth| self.prefix(depth + 1))
    }

    /// The fields directly inside that a configuration can set and a state can show.
    pub fn members(&self, root: &'s Block) -> Vec<Self> {
        let block = self.0.last().map_or(Some(root), |field| field.nested().map(|nested| &nested.block));
        let fields = block.into_iter().flat_map(|block| &block.fields);
        fields
            .filter(|field| field.is_settable() && !field.flags.write_only)
            .map(|field| self.child(field))
            .collect()
    }

    /// The members of the field and of each block around it, the nearest first, without the path's own fields.
    pub fn neighbours(&self, root: &'s Block) -> Vec<Self> {
        let members = (0..=self.0.len()).rev().flat_map(|depth| self.prefix(depth).members(root));
        members.filter(|other| !self.starts_with(other)).collect()
    }

    /// The field's value in every element that holds it.
    pub fn read<'v>(&self, resource: &'v Value) -> Vec<&'v Value> {
        let mut objects = vec![resource];
        let mut values = objects.clone();
        for field in &self.0 {
            values = objects.iter().map(|object| object.member(&field.name)).collect();
            objects =
                values.iter().filter_map(|value| Some(field.nested()?.elements(value))).flatten().collect();
        }
        values
    }

    /// The field's value, if exactly one element holds it.
    pub fn only<'v>(&self, resource: &'v Value) -> Option<&'v Value> {
        if let [value] = self.read(resource)[..] { Some(value) } else { None }
    }

    /// Sets the field in the first element of each block on the way, using `element` where a block has none.
    pub fn write(&self, resource: &mut Value, value: Value, element: &dyn Fn(&Block) -> Value) {
        write(&self.0, resource, value, element);
    }
}

fn write(fields: &[&Field], object: &mut Value, value: Value, element: &dyn Fn(&Block) -> Value) {
    let ([field, rest @ ..], Value::Map(members)) = (fields, object) else { return };
    let slot = members.entry(field.name.clone()).or_insert(Value::Null);
    match field.nested().filter(|_| !rest.is_empty()) {
        None => *slot = value,
        Some(nested) => {
            if nested.elements(slot).first().is_none_or(|first| !matches!(first, Value::Map(_))) {
                *slot = nested.wrap(vec![element(&nested.block)]);
            }
            if let Some(first) = nested.elements_mut(slot).into_iter().next() {
                write(rest, first, value, element);
            }
        }
    }
}

impl fmt::Display for FieldPath<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(&self.0.iter().map(|field| field.name.as_str()).collect::<Vec<_>>().join("."))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::schema::example;

    #[test]
    fn writing_makes_the_elements_on_the_way() {
        let schema = example();
        let note = FieldPath::named(&schema, &["rule".into(), "note".into()]);
        let mut resource = schema.object(Field::absent);
        assert!(note.read(&resource).is_empty());
        note.write(&mut resource, Value::text("a"), &|block| block.object(Field::absent));
        assert_eq!(note.only(&resource), Some(&Value::text("a")));
        assert_eq!(note.enclosing_set().unwrap().to_string(), "rule");
        assert!(note.parent().enclosing_set().is_none());
    }

    #[test]
    fn names_outside_the_schema_are_dropped() {
        assert_eq!(FieldPath::named(&example(), &["name".into(), "rule".into()]).to_string(), "name");
    }
}
