//! The attributes that well-known providers call sensitive.
//!
//! `show -json` marks these from the provider's schema. Saved plans and state files mostly do not.
//! `sensitive.txt` has a line for each type: its name, then the paths, without indices and with `*` for
//! any key. `scripts/sensitive.jq` writes it.

use std::collections::HashMap;
use std::sync::LazyLock;

use crate::value::{Step, Value};

static BY_TYPE: LazyLock<HashMap<&str, &str>> =
    LazyLock::new(|| include_str!("sensitive.txt").lines().filter_map(|line| line.split_once(' ')).collect());

/// Whether the list covers the provider of a resource type. Terraform's own has nothing sensitive.
pub(super) fn is_listed(resource_type: &str) -> bool {
    let provider = resource_type.split('_').next().unwrap_or_default();
    provider == "terraform" || BY_TYPE["providers"].split(' ').any(|listed| listed == provider)
}

pub(super) fn has(type_name: &str) -> bool {
    BY_TYPE.contains_key(type_name)
}

pub(super) fn marked(type_name: &str, value: &Value) -> Option<Value> {
    let paths = BY_TYPE.get(type_name)?.split(' ');
    Some(paths.fold(value.clone(), |value, path| mark(&value, path)))
}

fn mark(value: &Value, path: &str) -> Value {
    if path.is_empty() {
        return Value { marked: true, ..value.clone() };
    }
    let (first, rest) = path.split_once('.').unwrap_or((path, ""));
    value.map_children(|step, child| match step {
        Step::Index(_) => mark(child, path),
        Step::Key(key) if first == "*" || *key == *first => mark(child, rest),
        Step::Key(_) => child.clone(),
    })
}
