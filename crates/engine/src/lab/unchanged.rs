//! Puts stand-ins in the place of the strings that a change does not touch, since a scenario is made to be shared.
//!
//! ```text
//! { LEVEL = "debug", OTHER = "x" }       ─►  { LEVEL = "debug" }
//! [{ name = "a", port = 1, note = "x" }] ─►  [{ name = "a", port = 1, note = "unchanged-1" }]
//! ```
//!
//! Equal strings stay equal, so the same elements pair up and collide. Their hash codes are other numbers.

use std::collections::HashMap;

use whyplan_eval::diff::text::{self, Side};
use whyplan_eval::diff::{self, Diff};
use whyplan_model::schema::Shape;
use whyplan_model::value::{Kind, Step, Value};

use crate::build::needed;

#[derive(Default)]
pub(super) struct Unchanged {
    /// The values that change, each with as much of it as changes.
    changed: HashMap<Value, Value>,
    numbers: HashMap<Value, usize>,
}

impl Unchanged {
    pub fn around<'a>(diffs: impl Iterator<Item = &'a Diff>) -> Self {
        let mut changed = HashMap::new();
        for diff in diffs.map(needed::cut) {
            for side in needed::sides(&diff) {
                changed.extend(side.leaves().into_iter().map(|leaf| (leaf.clone(), leaf.clone())));
            }
            for leaf in diff.leaves() {
                if let Some([before, after]) = changed_parts(leaf) {
                    changed.extend([(leaf.before.clone(), before), (leaf.after.clone(), after)]);
                }
            }
        }
        Self { changed, ..Self::default() }
    }

    pub fn replaced(&mut self, shape: &Shape, value: &Value) -> Value {
        if let Some(part) = self.changed.get(value) {
            return part.clone();
        }
        match (&value.kind, shape) {
            (Kind::String(_), _) if !needed::is_plain(value) => {
                let next = self.numbers.len() + 1;
                Value::string(&format!("unchanged-{}", self.numbers.entry(value.clone()).or_insert(next)))
            }
            (Kind::Mapping(entries), Shape::Map(_)) => {
                let is_touched = |entry: &Value| entry.any(&|part| self.changed.contains_key(part));
                let touched =
                    Value::mapping(entries.iter().filter(|(_, entry)| is_touched(entry)).cloned().collect());
                touched.map_children(|_, entry| self.replaced(shape.element(), entry))
            }
            _ => value.map_children(|step, child| {
                let Step::Key(name) = step else { return self.replaced_element(shape.element(), child) };
                match shape.field(&name) {
                    Some(field) if field.behaviour.default.as_ref() == Some(child) => child.clone(),
                    Some(field) => self.replaced(&field.shape, child),
                    None => self.replaced(&Shape::Other, child),
                }
            }),
        }
    }

    fn replaced_element(&mut self, shape: &Shape, element: &Value) -> Value {
        let names = needed::naming_members(element).into_iter();
        names.fold(self.replaced(shape, element), |replaced, (key, name)| replaced.with(key, name.clone()))
    }
}

/// For two scripts, the lines that change. For two documents, two small ones that are equal or differ as they do.
fn changed_parts(leaf: &Diff) -> Option<[Value; 2]> {
    let (old, new) = (leaf.before.as_str()?, leaf.after.as_str()?);
    let texts = match diff::compare_documents(old, new) {
        Some((_, inner)) if inner.is_same() => [r#"{"document": 1}"#, r#"{"document":1}"#].map(String::from),
        Some(_) => [r#"{"document": 1}"#, r#"{"document": 2}"#].map(String::from),
        None if !needed::has_parts(old) && !needed::has_parts(new) => return None,
        None if old.split_whitespace().eq(new.split_whitespace()) => ["text\n", "text"].map(String::from),
        None if old.contains('\n') && new.contains('\n') => {
            [(Side::Old, new), (Side::New, old)].map(|(side, other)| {
                let lines = text::lines(old, new).into_iter().filter(|line| line.side == side);
                let lines = lines.map(|line| line.pieces.iter().map(|(text, _)| *text).collect::<String>());
                lines
                    .filter(|line| !other.contains(line.trim()))
                    .chain(["# unchanged lines\n".into()])
                    .collect()
            })
        }
        None => ["old-text", "new-text"].map(String::from),
    };
    let [old, new] = texts;
    Some(if old == new {
        ["old-text", "new-text"].map(Value::string)
    } else {
        [&old, &new].map(|text| Value::string(text))
    })
}
