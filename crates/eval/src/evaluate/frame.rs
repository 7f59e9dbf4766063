//! One instance of a module, and the keys of repeated things.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, PoisonError};

use whyplan_base::Gap;
use whyplan_model::config::Module;
use whyplan_model::value::{json, show};

use super::val::Val;

pub(super) struct Frame {
    /// Such as `module.a[0].`, and empty for the root.
    pub path: String,
    pub module: Arc<Module>,
    /// The frame that calls it, the name of the call, and its key.
    pub caller: Option<(Arc<Frame>, String, Key)>,
    values: Mutex<HashMap<String, Val>>,
}

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Key {
    None,
    Index(usize),
    Name(Arc<str>),
}

impl Key {
    /// From `[0]`, `["a"]` or nothing.
    pub fn parse(text: &str) -> Self {
        let key = json::parse(text).and_then(|list| list.elements().first().cloned());
        match key.as_ref().and_then(|key| key.as_str()) {
            Some(name) => Self::Name(name.replace("$${", "${").replace("%%{", "%{").into()),
            None => text.trim_matches(['[', ']']).parse().map_or(Self::None, Self::Index),
        }
    }

    /// As an address writes it.
    pub fn text(&self) -> String {
        match self {
            Self::None => String::new(),
            Self::Index(index) => format!("[{index}]"),
            Self::Name(name) => format!("[{}]", show::hcl_string(name)),
        }
    }
}

impl Frame {
    pub fn new(module: Arc<Module>, caller: Option<(Arc<Frame>, String, Key)>) -> Self {
        let path = caller.as_ref().map_or(String::new(), |(outer, call, key)| {
            format!("{}module.{call}{}.", outer.path, key.text())
        });
        Self { path, module, caller, values: Mutex::default() }
    }

    /// Works a named value out once. One that needs itself finds it unevaluated.
    pub fn remembered(&self, name: String, work: impl FnOnce() -> Val) -> Val {
        let values = || self.values.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(known) = values().get(&name) {
            return known.clone();
        }
        values().insert(name.clone(), Val::gap(Gap::Error));
        let value = work();
        values().insert(name, value.clone());
        value
    }
}
