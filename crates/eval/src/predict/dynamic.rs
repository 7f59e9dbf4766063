//! The types of attributes that take any value, such as the `input` of `terraform_data`.
//!
//! There a list differs from a tuple of the same elements, and a map from an object. A state stores each such value
//! with its type, which is JSON like `["map", "string"]` or `["object", {"a": "string"}]`.

use whyplan_model::plan::Instance;
use whyplan_model::value::{ABSENT, Lazy, Step, Value};

use crate::evaluate::{Data, Keys, Order, Val};

/// Absent when the state does not say.
pub(super) fn stored_type(instance: &Instance, attribute: &str) -> Value {
    let Some(Lazy::Encoded { source, .. }) = &instance.refreshed else { return ABSENT.clone() };
    source.parse().get("attributes").get(attribute).get("type").clone()
}

/// `map`, `object`, `list`, `set` or `tuple`.
pub(super) fn stored_kind(stored: &Value) -> Option<&str> {
    stored.elements().first()?.as_str()
}

pub(super) fn written_kind(written: &Val) -> Option<&'static str> {
    match written.data {
        Data::Mapping(Keys::Map, _) => Some("map"),
        Data::Mapping(Keys::Object, _) => Some("object"),
        Data::Sequence(Order::List, _) => Some("list"),
        Data::Sequence(Order::Set, _) => Some("set"),
        Data::Sequence(Order::Tuple, _) => Some("tuple"),
        _ => None,
    }
}

pub(super) fn inner_type<'a>(stored: &'a Value, step: &Step) -> &'a Value {
    let inner = stored.elements().get(1).unwrap_or(&ABSENT);
    if matches!(stored_kind(stored), Some("object" | "tuple")) { inner.child(step) } else { inner }
}

/// Whether some collection in it is of another kind than the state has.
pub(super) fn is_retyped(written: &Val, stored: &Value) -> bool {
    let Some(kind) = stored_kind(stored) else { return false };
    let elements = written.elements().iter().enumerate().map(|(at, element)| (Step::Index(at), element));
    let mut children =
        elements.chain(written.entries().iter().map(|(key, entry)| (Step::Key(key.clone()), entry)));
    written_kind(written).is_some_and(|written| written != kind)
        || children.any(|(step, child)| is_retyped(child, inner_type(stored, &step)))
}
