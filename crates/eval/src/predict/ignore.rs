//! `ignore_changes` copies the prior value over the configured one, where its path can be followed in both.
//!
//! | Written | On an object | On a map |
//! |---|---|---|
//! | `a.b` | Ignores `b`, if both sides have it | Does nothing |
//! | `a["b"]` | Ignores all of `a`, as it does for anything else that is no map | Ignores the key, on either side |
//! | `a["b"].c` | Does nothing | Goes on, if both sides have the key |
//!
//! A map that is unknown as a whole is never ignored. Terraform 0.11 takes a dot and a bracket alike.

use whyplan_base::code;
use whyplan_model::config::ignored::Ignored;
use whyplan_model::schema::Shape;
use whyplan_model::value::{ABSENT, Step, Value};

use super::forecast::Attempt;
use super::{Case, dynamic};
use crate::evaluate::Val;

/// One place in the configuration and the state.
#[derive(Clone, Copy)]
struct Site<'a> {
    config: &'a Value,
    prior: &'a Value,
    shape: &'a Shape,
    /// Inside an attribute of any type, these two tell a map from an object.
    written: Option<&'a Val>,
    stored_type: &'a Value,
}

struct Entry<'a> {
    case: &'a Case<'a>,
    attempt: &'a Attempt,
    ignored: &'a Ignored,
}

pub(super) fn apply(case: &Case, attempt: &Attempt, config: &Value, entries: &[Ignored]) -> Value {
    entries.iter().fold(config.clone(), |config, ignored| {
        let name = ignored.path.attribute();
        let Some(field) = case.model.shape.field(name) else { return config };
        let is_dynamic = matches!(field.shape, Shape::Other);
        let stored_type =
            &if is_dynamic { dynamic::stored_type(&case.instance, name) } else { ABSENT.clone() };
        let (prior, written) = (case.prior.get(name), case.written.get(name));
        let site = Site { config: config.get(name), prior, shape: &field.shape, written, stored_type };
        match (Entry { case, attempt, ignored }).copied(site, 1) {
            Some(copied) => config.with(name, copied),
            None => config,
        }
    })
}

impl Entry<'_> {
    /// The configured value at `site`, which is `taken` steps along the path. `None` when it stays as it is.
    fn copied(&self, site: Site, taken: usize) -> Option<Value> {
        let (Site { config, prior, shape, .. }, is_legacy) = (site, self.case.model.is_legacy);
        let whole = || {
            let is_skipped = config.is_unknown() && !is_legacy && self.is_map(site, true);
            (!is_skipped).then(|| prior.or_null())
        };
        let Some(step) = self.ignored.path.steps().get(taken) else { return whole() };
        let (is_index, is_last) = (self.ignored.is_index[taken], taken + 1 == self.ignored.is_index.len());
        match step {
            Step::Key(_) if is_last && is_index && !is_legacy && !self.is_map(site, true) => whole(),
            _ if config.is_unknown() => None,
            Step::Key(key) if is_last && (is_index || is_legacy) && !matches!(shape, Shape::Object(_)) => {
                (config.get(key) != prior.get(key)).then(|| config.with(key, prior.get(key).clone()))
            }
            Step::Key(key) => {
                let is_on_both = match shape {
                    Shape::Object(_) => {
                        shape.field(key).is_some() && config.is_mapping() && prior.is_mapping()
                    }
                    _ => *config.get(key) != ABSENT && *prior.get(key) != ABSENT,
                };
                let was_other =
                    dynamic::stored_kind(site.stored_type).is_some_and(|kind| (kind == "map") != is_index);
                if !is_on_both || was_other || (!is_legacy && self.is_map(site, !is_index) != is_index) {
                    return None;
                }
                Some(config.with(key, self.copied(site.inner(step), taken + 1)?))
            }
            Step::Index(at) => {
                let is_set = matches!(shape, Shape::Set(_))
                    || site.written.and_then(dynamic::written_kind) == Some("set")
                        && matches!(shape, Shape::Other)
                    || dynamic::stored_kind(site.stored_type) == Some("set");
                let mut elements = config.elements().to_vec();
                if is_set || *at >= elements.len().min(prior.elements().len()) {
                    return None;
                }
                elements[*at] = self.copied(site.inner(step), taken + 1)?;
                Some(Value { marked: config.marked, ..Value::sequence(elements) })
            }
        }
    }

    /// `ignores_less` is the answer that leaves more to change, for when it cannot be told.
    fn is_map(&self, site: Site, ignores_less: bool) -> bool {
        if !matches!(site.shape, Shape::Other) {
            return matches!(site.shape, Shape::Map(_));
        }
        let stored = dynamic::stored_kind(site.stored_type);
        match site.written.and_then(dynamic::written_kind) {
            Some(kind) => kind == "map",
            None if site.config.is_mapping() && stored.is_some() => stored == Some("map"),
            // An unknown or a null has a type too, which we do not follow.
            None if site.config.is_mapping() || stored == Some("map") => {
                let name = code(self.ignored.path.attribute());
                let doubt = format!(
                    "what {} does depends on whether {name} holds a map or an object",
                    code("ignore_changes")
                );
                self.attempt.assumes_change(doubt) == ignores_less
            }
            None => false,
        }
    }
}

impl<'a> Site<'a> {
    fn inner(self, step: &Step) -> Self {
        let (field, written) = match step {
            Step::Key(key) => (self.shape.field(key), self.written.and_then(|outer| outer.get(key))),
            Step::Index(at) => (None, self.written.and_then(|outer| outer.elements().get(*at))),
        };
        Self {
            config: self.config.child(step),
            prior: self.prior.child(step),
            shape: field.map_or(self.shape.element(), |field| &field.shape),
            written,
            stored_type: dynamic::inner_type(self.stored_type, step),
        }
    }
}
