//! The values that a plan or a state holds, as references see them.
//!
//! They are evaluated in the clear, and whatever the redactor would withhold is marked as it comes in. The
//! mark flows to every result, so a secret stays one however it is cut, joined or hashed.

use std::collections::HashMap;
use std::sync::{Arc, OnceLock};

use whyplan_base::{Action, Gap, StableSort};
use whyplan_model::plan::{Collection, Instance, Plan, segments};
use whyplan_model::schema::{Schemas, Shape};
use whyplan_model::value::{ABSENT, Kind, Path, Step, Value};

use super::frame::Key;
use super::provenance::{End, Provenance};
use super::val::{Data, Keys, Order, SECRET, SENSITIVE, Val};
use crate::redact::Redactor;

pub(super) struct Lookup {
    pub plan: Arc<Plan>,
    pub schemas: Arc<Schemas>,
    pub redactor: Arc<Redactor>,
    index: OnceLock<Index>,
}

#[derive(Default)]
struct Index {
    instances: HashMap<String, usize>,
    /// Of each resource and each module call, in order.
    keys: HashMap<String, Vec<Key>>,
}

struct Reader<'a> {
    id: usize,
    instance: &'a Instance,
    shape: Option<&'a Shape>,
    /// Whether every attribute is there, null or not.
    is_whole: bool,
}

impl Lookup {
    pub fn new(plan: Arc<Plan>, schemas: Arc<Schemas>, redactor: Arc<Redactor>) -> Self {
        Self { plan, schemas, redactor, index: OnceLock::new() }
    }

    /// Whether what it lacks does not exist yet.
    pub fn holds_all(&self) -> bool {
        self.plan.coverage.unchanged && !self.plan.incomplete
    }

    /// Whether it has each instance that the configuration asks for.
    pub fn is_whole_plan(&self) -> bool {
        self.holds_all() && self.plan.coverage.changes && !self.plan.errored && !self.plan.is_refresh_only
    }

    fn index(&self) -> &Index {
        self.index.get_or_init(|| {
            let mut index = Index::default();
            let stays = |instance: &Instance| {
                self.plan.is_destroy || !matches!(instance.action, Action::Delete | Action::Forget)
            };
            let is_current =
                |instance: &Instance| instance.deposed.is_none() && !instance.is_output() && stays(instance);
            for (id, instance) in
                self.plan.instances.iter().enumerate().filter(|(_, instance)| is_current(instance))
            {
                let (address, mut end) = (&instance.address, 0);
                let key = Key::parse(address.key());
                index.instances.insert(format!("{}{}", address.resource(), key.text()), id);
                index.keys.entry(address.resource().into()).or_default().push(key);
                for pair in segments(address.module()).chunks_exact(2) {
                    end += "module.".len() + pair[1].name.len();
                    index
                        .keys
                        .entry(address.module()[..end].into())
                        .or_default()
                        .push(Key::parse(pair[1].keys));
                    end += pair[1].keys.len() + 1;
                }
            }
            for keys in index.keys.values_mut() {
                keys.stable_sort();
                keys.dedup();
            }
            index
        })
    }

    pub fn keys(&self, address: &str) -> &[Key] {
        self.index().keys.get(address).map_or(&[], Vec::as_slice)
    }

    pub fn id(&self, address: &str) -> Option<usize> {
        let instances = &self.index().instances;
        // Up to 0.11, the one instance of a `count` has no index.
        instances.get(address).or_else(|| instances.get(address.strip_suffix("[0]")?)).copied()
    }

    /// As it is planned, or else as it is.
    pub fn value(&self, address: &str) -> Option<Val> {
        let id = self.id(address)?;
        let instance = &self.plan.instances[id];
        self.value_of(id, instance, self.schemas.of(&instance.address))
    }

    pub fn value_of(&self, id: usize, instance: &Instance, shape: Option<&Shape>) -> Option<Val> {
        let sides = self.redactor.sides_without_secrets(instance, &self.plan, &self.schemas);
        let (clear, shown) = match &instance.planned {
            Some(planned) if instance.acts() => (planned.load(), sides.planned),
            _ => (instance.refreshed.as_ref()?.load(), sides.refreshed),
        };
        let is_whole = self.plan.coverage.unchanged && !self.plan.is_legacy();
        let reader = Reader { id, instance, shape, is_whole };
        Some(reader.val(&clear, &shown, &Path::default()))
    }

    /// `val` with our mark on each part that would be withheld under `name`.
    pub fn screened(&self, name: &str, val: &Val) -> Val {
        fn marked(val: &Val, clear: &Value, shown: &Value) -> Val {
            if clear == shown || val.is_pending() {
                return val.clone();
            }
            let inner = val.map_children(|at, key, child| {
                let step = Path::from_iter([key.map_or(Step::Index(at), |key| Step::Key(key.into()))]);
                marked(child, clear.at(&step), shown.at(&step))
            });
            inner.marked(if is_withheld(clear, shown) { SECRET } else { 0 })
        }
        let clear = val.to_value();
        marked(val, &clear, &self.redactor.without_secrets(name, &clear))
    }
}

/// Whether the redactor changed the value itself or its keys, and not only something inside it.
fn is_withheld(clear: &Value, shown: &Value) -> bool {
    match (&clear.kind, &shown.kind) {
        (Kind::Sequence(_), Kind::Sequence(_)) => false,
        (Kind::Mapping(members), Kind::Mapping(_)) => {
            members.iter().any(|(key, member)| *shown.get(key) == ABSENT && *member != ABSENT)
        }
        _ => clear != shown,
    }
}

impl Reader<'_> {
    fn val(&self, clear: &Value, shown: &Value, path: &Path) -> Val {
        let child = |step: Step, clear: &Value| {
            self.val(clear, shown.at(&Path::from_iter([step.clone()])), &path.join(step))
        };
        let shape = self.shape.and_then(|shape| shape.at(path));
        let val = match &clear.kind {
            Kind::Sequence(_) | Kind::String(_) if clear.partial => Val::gap(Gap::NotShown),
            Kind::Sequence(elements) => {
                let printed = self.instance.collections.get(&path.without_indices()).copied();
                let order = match self.shape.and_then(|shape| shape.collection(path)).or(printed) {
                    Some(Collection::Set) => Order::Set,
                    Some(Collection::List) => Order::List,
                    _ => Order::Unsure,
                };
                Val::sequence(
                    order,
                    elements.iter().enumerate().map(|(at, element)| child(Step::Index(at), element)),
                )
            }
            Kind::Mapping(members) => {
                let keys = match shape {
                    _ if clear.partial || (path.is_root() && !self.is_whole) => Keys::Open(Gap::NotShown),
                    Some(Shape::Map(_)) => Keys::Map,
                    Some(Shape::Object(_)) => Keys::Object,
                    _ => Keys::Unsure,
                };
                Val::mapping(
                    keys,
                    members.iter().map(|(key, member)| (key.clone(), child(Step::Key(key.clone()), member))),
                )
            }
            _ => Val::of(clear),
        };
        let marks = match () {
            _ if clear.marked => SENSITIVE | SECRET,
            _ if !matches!(val.data, Data::Null | Data::Unknown) && is_withheld(clear, shown) => SECRET,
            _ => 0,
        };
        val.marked(marks)
            .with_provenances(Arc::new([Provenance::to(End::Attribute(self.id, Arc::new(path.clone())))]))
    }
}
