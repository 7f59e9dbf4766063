//! Works out a plan from a configuration and a state, as Terraform and a provider would.
//!
//! ```text
//! config ─► typed ─► ignore_changes ─► proposed ─► sdk or framework ─► forcing ─► action, second plan
//! ```
//!
//! Terraform's steps are exact. The provider's are as a catalog has measured them, and its own code may do
//! more. What cannot be evaluated is taken to be unchanged, and what cannot be decided is `unknown`.

mod assumptions;
mod data;
mod forcing;
mod framework;
mod ignore;
mod managed;
mod marks;
mod mirrors;
mod model;
mod orphans;
mod proposed;
mod sameness;
mod sdk;
mod sets;
mod statements;
mod typed;

use std::collections::{BTreeMap, HashMap, HashSet};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

pub(crate) use model::Model;
pub(crate) use typed::{Typing, as_set};

use assumptions::Assumptions;
use sameness::fits;

use crate::arrange::Arrange;
use crate::config::syntax::Block;
use crate::eval::{Evaluator, Planner, Val};
use crate::plan::{Address, Coverage, Instance, Mode, Order, Plan};
use crate::redact::Redactor;
use crate::value::{ABSENT, Lazy, Value};
use crate::vocabulary::Action;

struct Predictor {
    state: Arc<Plan>,
    redactor: Arc<Redactor>,
    /// The current objects of the state, at their addresses after any move.
    priors: HashMap<String, Instance>,
    progress: Mutex<Progress>,
}

#[derive(Default)]
struct Progress {
    /// By address.
    planned: BTreeMap<String, Instance>,
    assumptions: Assumptions,
}

/// One instance that the configuration asks for.
struct Case<'a> {
    predictor: &'a Predictor,
    evaluator: &'a Evaluator,
    block: &'a Block,
    written: &'a Val,
    /// As the state has it, if it does.
    instance: Instance,
    /// Absent when there is no such object.
    prior: Value,
    model: Model<'a>,
}

/// `state` has the configuration as its sources. `redactor` must know the secrets of both.
pub(crate) fn predict(state: &Arc<Plan>, redactor: Arc<Redactor>) -> Plan {
    let (current, deposed): (Vec<Instance>, Vec<Instance>) =
        statements::moved(state).into_iter().partition(|instance| instance.deposed.is_none());
    let predictor = Arc::new(Predictor {
        state: Arc::clone(state),
        redactor: Arc::clone(&redactor),
        priors: current.into_iter().map(|instance| (instance.address.to_string(), instance)).collect(),
        progress: Mutex::default(),
    });
    let evaluator =
        Evaluator::new(Arc::clone(state), redactor).with_planner(Arc::clone(&predictor) as Arc<dyn Planner>);
    let open = evaluator.plan_all();
    let outputs = orphans::outputs(&evaluator, &predictor.priors);
    let Progress { planned, assumptions } = std::mem::take(&mut *predictor.progress());
    let left = predictor
        .priors
        .values()
        .filter(|prior| !prior.is_output() && !planned.contains_key(prior.address.as_str()));
    let mut instances = orphans::plan(&evaluator, left.cloned().chain(deposed), &open);
    instances.extend(planned.into_values().chain(outputs));
    instances.arrange_by_key(|instance| (instance.address.sort_key(), instance.deposed.clone()));
    spread_create_first(&evaluator, &mut instances);
    Plan {
        instances,
        is_predicted: true,
        coverage: Coverage { changes: true, replace_paths: true, ..state.coverage },
        remarks: assumptions
            .remarks(state, &predictor.redactor, &open)
            .into_iter()
            .chain(state.remarks.clone())
            .collect(),
        ..Plan::clone(state)
    }
}

impl Planner for Predictor {
    fn plan(&self, evaluator: &Evaluator, address: Address, block: &Block, written: &Val) -> Option<Val> {
        let instance = self.priors.get(address.as_str()).cloned();
        let instance = instance
            .unwrap_or_else(|| Instance { is_flat: self.state.is_legacy(), ..Instance::new(address) });
        let prior = instance.refreshed.as_ref().map_or(ABSENT.clone(), Lazy::load);
        let model = Model::new(&self.redactor.schemas, &self.state, &instance, &prior, written);
        let case = Case { predictor: self, evaluator, block, written, instance, prior, model };
        let planned = if case.instance.address.mode() == Mode::Data {
            data::plan(&case)?
        } else {
            managed::plan(&case)
        };
        let seen = evaluator.as_planned(&marks::as_seen(&planned, &case.model.shape), &case.model.shape);
        self.progress().planned.insert(planned.address.to_string(), planned);
        seen
    }
}

impl Predictor {
    fn progress(&self) -> MutexGuard<'_, Progress> {
        self.progress.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Whether `test` holds for a planned instance of a resource or of a module call.
    fn any_within(&self, outer: &str, test: impl Fn(&Instance) -> bool) -> bool {
        let progress = self.progress();
        let within = ["", "[", "."].into_iter().flat_map(|next| {
            let start = format!("{outer}{next}");
            let is_in = move |address: &str, start: &str| {
                if next.is_empty() { address == start } else { address.starts_with(start) }
            };
            progress.planned.range(start.clone()..).take_while(move |(address, _)| is_in(address, &start))
        });
        within.map(|(_, instance)| instance).any(test)
    }
}

impl Case<'_> {
    /// The configuration as a value of its type. What is not evaluated is noted, and has its prior value.
    fn config(&self) -> Value {
        let mut typing = Typing::new(self.model.is_legacy);
        let config = typing.object(self.written, &self.model.shape, &self.prior);
        if self.prior.is_mapping() {
            self.predictor.progress().assumptions.unevaluated(&self.instance.address, typing.gaps);
        }
        config
    }
}

/// `create_before_destroy` holds too for all that such a resource depends on.
fn spread_create_first(evaluator: &Evaluator, instances: &mut [Instance]) {
    let has_flag = |instance: &&Instance| {
        evaluator.block(&instance.address).is_some_and(|block| block.has_lifecycle("create_before_destroy"))
    };
    let flagged = instances.iter().filter(has_flag);
    let first: HashSet<String> = flagged
        .flat_map(|instance| {
            instance.dependencies.iter().flatten().cloned().chain([instance.address.config()])
        })
        .collect();
    for instance in instances.iter_mut().filter(|instance| instance.action == Action::Replace) {
        instance.order =
            if first.contains(&instance.address.config()) { Order::CreateFirst } else { Order::DestroyFirst };
    }
}
