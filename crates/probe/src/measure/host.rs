//! The least resource that holds one element of a block. It is the ground for the trials of that block's members.

use serde_json::Value as Json;

use super::field_path::FieldPath;
use super::state::State;
use super::subject::{Refusal, Subject};
use super::{condition, repair, sets, trial};
use crate::catalog::{Change, Finding, Move, Moves};
use crate::value::Value;

pub struct Host {
    pub state: State,
    /// Why no create could be planned. The state is then only the configuration, which updates may still accept.
    pub refusal: Option<Refusal>,
    /// The plan of the create, with its unknowns. Null if no create could be planned.
    pub created: Value,
}

impl Host {
    pub fn new(subject: &mut Subject, config: Value, block: &FieldPath) -> Self {
        match repair::create(subject, config.clone(), block) {
            Ok((config, planned)) => Self {
                created: planned.value.clone(),
                state: subject.applied(config, planned.value),
                refusal: None,
            },
            Err(refusal) => Self {
                created: Value::Null,
                state: subject.applied(config.clone(), config),
                refusal: Some(refusal),
            },
        }
    }

    /// What the create filled in for a plain attribute that was not configured.
    pub fn default_of(&self, field_path: &FieldPath) -> Option<Json> {
        let is_unset = field_path.only(&self.state.config) == Some(&Value::Null);
        field_path.only(&self.created).filter(|value| is_unset && !value.is_empty())?.to_json()
    }

    /// What adding and removing an element of this host's own block does.
    pub fn measure(&self, subject: &mut Subject, block: &FieldPath) -> Finding {
        let mut finding = resize(subject, &self.state, block);
        // A provider may take an element with nothing set for none.
        let members = block.members(subject.schema);
        let Some(member) = members.iter().find(|member| member.field().plain().is_some()) else {
            return finding;
        };
        let filled = subject.patched(&self.state, member, &subject.samples.first(member.field()));
        if finding.change.is_none() && filled.config != self.state.config {
            finding = resize(subject, &filled, block);
        }
        if let Some(one) = block.only(&filled.config) {
            sets::measure_member(subject, &self.state, block, [one, &block.field().absent()], &mut finding);
        }
        finding
    }
}

/// Goes from the state's one element to none and to two, and back, as far as the schema allows.
fn resize(subject: &mut Subject, state: &State, block: &FieldPath) -> Finding {
    let field = block.field();
    let (Some(nested), Some(one)) = (field.nested(), block.only(&state.config)) else {
        return Finding::default();
    };
    let mut trials = Vec::new();
    let mut there_and_back = |subject: &mut Subject, other: &Value| {
        let there = trial::run(subject, state, block, other).map(|(effect, _)| effect).ok();
        let from = subject.patched(state, block, other);
        trials.extend(there.clone().map(|effect| (Move::between(one, other), effect)));
        trials.extend(
            trial::run(subject, &from, block, one).map(|(effect, _)| (Move::between(other, one), effect)),
        );
        there
    };

    let removal = if field.is_required() { None } else { there_and_back(subject, &field.absent()) };
    let mut elements: Vec<Value> = nested.elements(one).into_iter().cloned().collect();
    let second = subject.samples.other(&nested.block);
    if nested.holds_many() && !(field.is_set() && elements.contains(&second)) {
        elements.push(second);
        there_and_back(subject, &nested.wrap(elements));
    }
    let was_held = block.only(&state.value).is_some_and(|held| !held.is_empty());
    let effects: Vec<_> = trials.iter().map(|(_, effect)| effect.clone()).collect();
    let change = trial::verdict(&effects);
    Finding {
        change,
        when: if change == Some(Change::Conditional) { condition::moves(&trials) } else { Moves::new() },
        through: trial::through(&effects),
        is_kept: was_held && removal == Some(trial::Effect::Nothing) && block.enclosing_set().is_none(),
        ..Finding::default()
    }
}
