//! The least resource that holds one element of a block. It is the ground for the trials of that block's members.

use serde_json::Value as Json;

use super::state::State;
use super::subject::{Refusal, Subject};
use super::trail::Trail;
use super::{repair, sets, trial};
use crate::catalog::Finding;
use crate::value::Value;

pub struct Host {
    pub state: State,
    /// Why no create could be planned. The state is then only the configuration, which updates may still accept.
    pub refusal: Option<Refusal>,
    /// Null if no create could be planned.
    created: Value,
}

impl Host {
    pub fn new<'s>(subject: &mut Subject<'s, '_>, config: Value, block: &Trail<'s>) -> Self {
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
    pub fn default_of(&self, trail: &Trail) -> Option<Json> {
        let is_unset = trail.only(&self.state.config) == Some(&Value::Null);
        trail.only(&self.created).filter(|value| is_unset && !value.is_empty())?.to_json()
    }

    /// What adding and removing an element of this host's own block does.
    pub fn measure(&self, subject: &mut Subject, block: &Trail) -> Finding {
        let field = block.field();
        let mut finding = Finding::default();
        let (Some(nested), Some(one)) = (field.nested(), block.only(&self.state.config)) else {
            return finding;
        };
        let mut effects = Vec::new();
        let mut there_and_back = |subject: &mut Subject, other: &Value| {
            let there = trial::run(subject, &self.state, block, other).map(|(effect, _)| effect).ok();
            let from = subject.patched(&self.state, block, other);
            effects.extend(there.clone());
            effects.extend(trial::run(subject, &from, block, one).map(|(effect, _)| effect));
            there
        };

        if !field.is_required() {
            let was_held = block.only(&self.state.value).is_some_and(|held| !held.is_empty());
            let removal = there_and_back(subject, &field.absent());
            finding.is_kept =
                was_held && removal == Some(trial::Effect::Nothing) && block.enclosing_set().is_none();
        }
        let mut elements: Vec<Value> = nested.elements(one).into_iter().cloned().collect();
        let second = subject.samples.other(&nested.block);
        if nested.holds_many() && !(field.is_set() && elements.contains(&second)) {
            elements.push(second);
            there_and_back(subject, &nested.wrap(elements));
        }
        finding.change = trial::verdict(&effects);
        finding.through = trial::through(&effects);

        // An element with nothing set may hash like none, so the block is compared with a member in it.
        let members = block.members(subject.schema);
        let member = members.iter().find(|member| member.field().plain().is_some());
        let filled = member
            .map(|member| subject.with(&self.state.config, member, subject.samples.first(member.field())));
        if let Some(filled) = filled.as_ref().and_then(|config| block.only(config)) {
            sets::measure_member(subject, &self.state, block, [filled, &field.absent()], &mut finding);
        }
        finding
    }
}
