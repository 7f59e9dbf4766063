//! The values of one round, with the codes of set elements.

use whyplan_eval::identity::hash::{Function, Sdk};
use whyplan_eval::identity::layout::Layout;
use whyplan_eval::identity::search::Scheme;
use whyplan_eval::redact::{Redactor, Sides};
use whyplan_model::schema::{Field, Shape};
use whyplan_model::value::{Kind, Step, Value, show};
use whyplan_report::{Held, Redact, Stages};

use super::Rules;

const MAX_LENGTH: usize = 200;
const MAX_ELEMENTS: usize = 30;

/// The stored side stands for the remote.
pub(super) fn stages(redactor: &Redactor, shape: &Shape, rules: Rules, sides: &Sides) -> Vec<Stages> {
    let one = |(name, field): (&String, &Field)| Stages {
        path: redactor.shown(name),
        planned: held(redactor, field, Some(rules), sides.planned.get(name)),
        remote: held(redactor, field, None, sides.stored.get(name)),
        state: held(redactor, field, Some(rules), sides.refreshed.get(name)),
    };
    shape.fields().filter(|(name, _)| *name != "id").map(one).collect()
}

/// A remote has no codes, and so no `rules`.
fn held(redactor: &Redactor, field: &Field, rules: Option<Rules>, value: &Value) -> Vec<Held> {
    let has_own_lines = matches!(field.shape, Shape::Set(_)) || field.shape.has_blocks();
    if value.elements().is_empty() || !has_own_lines {
        return vec![Held { text: redactor.shown(show::line(&value.or_null(), MAX_LENGTH)), code: None }];
    }
    let shape = field.shape.element();
    let layout = Layout::of_shape(shape, &Vec::from_iter(value.elements()));
    let scheme = field
        .behaviour
        .function
        .as_deref()
        .and_then(Function::named)
        .map(|function| Scheme::new(function, &layout));
    let one = |element: &Value| {
        // The SDK hashes what is configured, before it marks the rest as unknown.
        let is_computed = |step: &Step| matches!(step, Step::Key(name) if shape.field(name).is_some_and(Field::is_computed));
        let hashed = element.map_children(|step, member| {
            if member.is_unknown() && is_computed(&step) { Kind::Null.into() } else { member.clone() }
        });
        let sdk = rules
            .map(|rules| if rules == Rules::Legacy { Sdk::V1 } else { Sdk::V2 })
            .filter(|_| !element.has_secret());
        let code = sdk
            .zip(scheme.as_ref())
            .map(|(sdk, scheme)| redactor.shown(sdk.hash(&hashed, &scheme.layout, scheme.function).code));
        Held { text: redactor.shown(show::gist(element, MAX_LENGTH)), code }
    };
    let rest = value
        .elements()
        .len()
        .checked_sub(MAX_ELEMENTS + 1)
        .map(|rest| Held { text: redactor.shown(format!("and {} more", rest + 1)), code: None });
    value.elements().iter().take(MAX_ELEMENTS).map(one).chain(rest).collect()
}
