//! Evaluates all of a configuration, to find its errors and to say how much of it could be worked out.

use std::collections::BTreeMap;
use std::sync::Arc;

use whyplan_base::Gap;
use whyplan_model::config::syntax::Block;

use super::frame::{Frame, Key};
use super::val::{Data, Order, Val};
use super::{Evaluator, FailedArgument};

/// Further instances of a block fail as its first ones do.
const MAX_INSTANCES: usize = 50;
const MAX_FRAMES: usize = 2000;

#[derive(Default)]
pub struct Survey {
    /// The arguments, locals and outputs of each instance.
    pub expressions: usize,
    /// Those of them with a part that is not evaluated, by the reason.
    pub gaps: BTreeMap<Gap, usize>,
    pub failures: Vec<FailedArgument>,
    /// Such as `module.a[0]`.
    pub modules: Vec<String>,
}

impl Survey {
    fn count(&mut self, value: &Val) {
        self.expressions += 1;
        value.first_gap().inspect(|gap| *self.gaps.entry(*gap).or_default() += 1);
    }

    fn count_body(&mut self, body: &Val, block: &Block) {
        for (name, value) in body.entries() {
            let inner = block.body.blocks.iter().find(|inner| inner.name() == &**name);
            match (inner, &value.data) {
                (Some(inner), Data::Sequence(Order::Unsure, bodies)) => {
                    let content = inner.body.blocks_of("content").next().filter(|_| inner.kind == "dynamic");
                    bodies.iter().for_each(|body| self.count_body(body, content.unwrap_or(inner)));
                }
                _ => self.count(value),
            }
        }
    }
}

impl Evaluator {
    pub fn survey(&self) -> Survey {
        let (mut survey, mut pending) = (Survey::default(), vec![Arc::clone(&self.root)]);
        while let Some(frame) = pending.pop()
            && survey.modules.len() < MAX_FRAMES
        {
            survey.modules.push(frame.path.trim_end_matches('.').into());
            pending.extend(self.survey_frame(&frame, &mut survey).into_iter().rev());
        }
        survey.failures = self.failures().clone();
        survey
    }

    /// Gives the frames that it calls.
    fn survey_frame(&self, frame: &Arc<Frame>, survey: &mut Survey) -> Vec<Arc<Frame>> {
        let (declared, mut inner) = (&frame.module.declared, Vec::new());
        for (name, local) in &declared.locals {
            let name = format!("local.{name}");
            survey.count(
                &self.within(frame, |scope| frame.remembered(name.clone(), || scope.define(&name, local))),
            );
        }
        for (address, block) in declared.blocks() {
            self.within(frame, |scope| {
                if let Some(name) = address.strip_prefix("output.") {
                    return survey.count(&scope.output(name, block));
                }
                block.repetition().inspect(|argument| survey.count(&scope.repetition(&address, argument)));
                let keys: Vec<Key> = scope.keys(&address, Some(block)).unwrap_or_default();
                for key in keys.iter().take(MAX_INSTANCES) {
                    let Some(call) = address.strip_prefix("module.") else {
                        survey.count_body(
                            &scope.in_instance(&address, block, key, |scope| scope.body(block).0),
                            block,
                        );
                        continue;
                    };
                    let is_passed = |name: &str| {
                        !["source", "version", "providers", "count", "for_each", "depends_on"].contains(&name)
                    };
                    for argument in block.body.arguments.iter().filter(|argument| is_passed(&argument.name)) {
                        survey.count(
                            &scope.in_instance(&address, block, key, |scope| scope.define("", argument)),
                        );
                    }
                    inner.extend(self.child(frame, call, key));
                }
            });
        }
        inner
    }
}
