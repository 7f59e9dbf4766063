//! Plan, apply and refresh, until a plan is empty or has come back twice.

use std::sync::Arc;

use whyplan_base::{Action, Cause, InputKind, Prose, code, prose};
use whyplan_eval::evaluate::Val;
use whyplan_eval::predict::{Typing, predict};
use whyplan_eval::redact::Redactor;
use whyplan_model::config::Configuration;
use whyplan_model::plan::{Address, Coverage, Instance, Plan};
use whyplan_model::schema::{Schemas, Setter, Shape};
use whyplan_model::value::{ABSENT, Kind, Lazy, Path, Step, Value, show};

use super::{Act, Outcome, Round, Rules, Run, Scenario, Variant, Verdict, hcl, provider, remote, values};
use crate::gather::{Gathered, Unit};
use crate::report::{Detail, Draft, Evaluation, Report, Source};

const MAX_VARIANTS: usize = 24;
/// The first may create the object, and one more may catch up with the remote.
const MAX_APPLIES: usize = 3;

/// How a variant ends.
type End = (Verdict, Prose);

struct LabState<'a> {
    variant: &'a Variant,
    schemas: Schemas,
    shape: Shape,
    address: Address,
    config: Arc<Configuration>,
    /// Both are absent until the object exists.
    remote: Value,
    state: Value,
    /// The plan that was just applied, unless something has happened since.
    previous: Option<Arc<Plan>>,
    /// Of the last plan.
    report: Option<Report>,
    rounds: Vec<Round>,
}

impl Scenario {
    /// Runs each variant. One that cannot be run has the verdict [`Verdict::Fails`], and says why.
    pub fn run(&self) -> Run {
        let redactor = Redactor::default();
        let shown = |text: &str| show::visible(&redactor.text(text).replace('\n', " "));
        let outcome = |(at, variant): (usize, &Variant)| {
            let summary = prose!("The lab runs at most {MAX_VARIANTS} variants.");
            let failed = Outcome {
                name: shown(&variant.name),
                verdict: Verdict::Fails,
                summary,
                rounds: Vec::new(),
                warnings: Vec::new(),
                evaluation: None,
            };
            match (at < MAX_VARIANTS).then(|| LabState::new(variant)) {
                Some(Ok(lab)) => lab.outcome(failed.name),
                Some(Err(summary)) => Outcome { summary, ..failed },
                None => failed,
            }
        };
        Run {
            title: shown(&self.title),
            about: shown(&self.about),
            outcomes: self.variants.iter().enumerate().map(outcome).collect(),
        }
    }
}

impl<'a> LabState<'a> {
    fn new(variant: &'a Variant) -> Result<Self, Prose> {
        let (config, address) = hcl::config("The config", &variant.config)?;
        let (schemas, shape) =
            (provider::schemas(variant, address.resource_type())?, provider::shape(variant));
        remote::check(&variant.habits, &shape)?;
        let (remote, state) = (ABSENT.clone(), ABSENT.clone());
        Ok(Self {
            variant,
            schemas,
            shape,
            address,
            config,
            remote,
            state,
            previous: None,
            report: None,
            rounds: Vec::new(),
        })
    }

    fn outcome(mut self, name: String) -> Outcome {
        let (mut verdict, mut summary) = self.phases().unwrap_or_else(|why| (Verdict::Fails, why));
        let warnings = self.report.as_ref().map(|report| report.overview().warnings).unwrap_or_default();
        let context = self.report.as_ref().map(|report| &report.units[0].explanation.context);
        let expression = context.filter(|_| !self.variant.expression.trim().is_empty());
        let evaluation = expression.map(|context| Evaluation::new(context, &self.variant.expression, ""));
        let refused = warnings
            .iter()
            .find(|warning| warning.cause == Cause::UnsupportedExpression)
            .map(|warning| &warning.summary);
        if let Some(why) =
            refused.or(evaluation.as_ref().filter(|answer| answer.value.is_none()).map(|answer| &answer.note))
        {
            (verdict, summary) = (Verdict::Fails, why.clone());
        }
        Outcome { name, verdict, summary, rounds: self.rounds, warnings, evaluation }
    }

    fn phases(&mut self) -> Result<End, Prose> {
        let Variant { existing, edit, outside, .. } = self.variant;
        let is_given = |text: &str| !text.trim().is_empty();
        if is_given(existing) {
            self.change_remote("The existing object", existing)?;
            self.state = self.remote.clone();
            self.refresh();
        }
        let mut end = self.settle(
            is_given(existing).then(|| prose!("The object exists, and is in the state.")),
            Verdict::LosesEdit,
        )?;
        if end.0 == Verdict::Settles && is_given(edit) {
            let (config, address) = hcl::config("The edited config", edit)?;
            (address.as_str() == self.address.as_str())
                .then_some(())
                .ok_or_else(|| prose!("The edited config must keep the resource's type and name."))?;
            self.config = config;
            end = self.settle(Some(prose!("The config is edited.")), Verdict::LosesEdit)?;
        }
        if end.0 == Verdict::Settles && is_given(outside) {
            self.change_remote("The outside change", outside)?;
            self.refresh();
            end =
                self.settle(Some(prose!("The object is changed outside Terraform.")), Verdict::MissesDrift)?;
        }
        Ok(end)
    }

    fn change_remote(&mut self, what: &str, text: &str) -> Result<(), Prose> {
        let given = hcl::constants(what, text)?;
        if let Some((name, _)) = given.members().iter().find(|(name, _)| self.shape.field(name).is_none()) {
            return Err(prose!("{what} has {}, which the schema lacks.", code(name)));
        }
        let typed = Typing::new(true).object(&Val::of(&given), &self.shape, &ABSENT);
        let start = if self.remote.is_mapping() {
            self.remote.clone()
        } else {
            typed.with("id", Value::string("id-1"))
        };
        let changed = given
            .members()
            .iter()
            .fold(start, |object, (name, _)| object.with(name, typed.get(name).clone()));
        self.remote = remote::store(
            self.variant.habits.iter().filter(|habit| habit.act == Act::Reports),
            &changed,
            &ABSENT,
        )?;
        Ok(())
    }

    fn refresh(&mut self) {
        self.state = provider::read(self.variant, &self.shape, &self.remote, &self.state, &Path::default());
    }

    /// `if_lost` is the verdict when a plan is empty and the remote lacks what the config asks for.
    fn settle(&mut self, mut event: Option<Prose>, if_lost: Verdict) -> Result<End, Prose> {
        let (first, mut asked) = (self.rounds.len(), ABSENT.clone());
        self.previous = None;
        for _ in 0..MAX_APPLIES {
            asked = self.round(event.take())?;
            if self.rounds.last().is_some_and(|round| round.plan.row.action == Action::NoOp) {
                break;
            }
        }
        let plans: Vec<&Detail> = self.rounds[first..].iter().map(|round| &round.plan).collect();
        let habits = self
            .variant
            .habits
            .iter()
            .filter(|habit| matches!(habit.act, Act::Sorts | Act::Expands | Act::Nulls | Act::Adds));
        let lost = remote::lost(&remote::store(habits, &asked, &ABSENT)?, &self.remote, &Path::default());
        let has = |action: Action| plans.iter().any(|plan| plan.row.action == action);
        // That it does not stay as it is applied goes without saying here.
        let findings = plans[plans.len() - 1].findings.iter().filter(|finding| !finding.is_alternative);
        let why = findings
            .min_by_key(|finding| (finding.is_minor, finding.cause == Cause::WriteIgnored))
            .map(|finding| finding.summary.clone());
        let again = |what: &str| why.unwrap_or_default().after(&format!("Each plan {what} again. "));
        Ok(match (plans[plans.len() - 1].row.action, lost.map(|path| code(path.prefix(1)))) {
            (Action::NoOp, Some(path)) if if_lost == Verdict::MissesDrift => (
                if_lost,
                prose!("The remote's {path} no longer is what the config says, and no plan puts it back."),
            ),
            (Action::NoOp, Some(path)) => {
                (if_lost, prose!("The plan is empty, yet the remote's {path} is not what the config says."))
            }
            (Action::NoOp, None) if has(Action::Replace) => {
                (Verdict::Settles, prose!("It is replaced, and then the plan is empty."))
            }
            (Action::NoOp, None) if has(Action::Update) => {
                (Verdict::Settles, prose!("It is updated in place, and then the plan is empty."))
            }
            (Action::NoOp, None) => {
                (Verdict::Settles, prose!("The plan is empty, and the remote has what the config says."))
            }
            (Action::Replace, _) => (Verdict::Replaces, again("replaces it")),
            _ => (Verdict::Diffs, again("updates it")),
        })
    }

    /// Gives what the config asks for.
    fn round(&mut self, event: Option<Prose>) -> Result<Value, Prose> {
        let report = self.plan();
        let context = &report.units[0].explanation.context;
        let lost = || prose!("The resource could not be planned.");
        let id = context
            .ids()
            .find(|id| context.instance(*id).address.as_str() == self.address.as_str())
            .ok_or_else(lost)?;
        let (instance, written) =
            (context.instance(id), context.evaluator.instance(&self.address).ok_or_else(lost)?.value);
        provider::misfit(&self.shape, &written, &Path::default()).map_or(Ok(()), Err)?;
        let planned = instance.planned.as_ref().map_or_else(|| self.state.clone(), Lazy::load);
        if instance.acts() {
            self.state = known(&self.shape, &planned, "");
            let before = if instance.action == Action::Update { &self.remote } else { &ABSENT };
            self.remote = remote::store(self.variant.habits.iter(), &self.state, before)?;
            self.refresh();
        }
        let [stored, refreshed, planned] =
            [&self.remote, &self.state, &planned].map(|side| Some(Lazy::Ready(side.clone())));
        let sides = context.redactor.sides(
            &Instance { stored, refreshed, planned, ..Instance::new(self.address.clone()) },
            &context.plan,
        );
        let mut plan = report.detail(id).ok_or_else(lost)?;
        plan.identities.iter_mut().for_each(|identity| identity.functions.clear());
        plan.replacement.iter_mut().for_each(|replacement| replacement.listed_type = None);
        self.rounds.push(Round {
            event,
            plan,
            values: values::stages(&self.shape, self.variant.rules, &sides),
        });
        self.previous = Some(Arc::clone(&context.plan));
        self.report = Some(report);
        Ok(Typing::new(true).object(&written, &self.shape, &ABSENT))
    }

    fn plan(&self) -> Report {
        let held = self.state.is_mapping().then(|| Instance {
            refreshed: Some(Lazy::Ready(self.state.clone())),
            ..Instance::new(self.address.clone())
        });
        let state = Arc::new(Plan {
            tool: (self.variant.rules == Rules::Legacy).then(|| "Terraform 0.11".into()),
            instances: Vec::from_iter(held),
            sources: Some(Arc::clone(&self.config)),
            coverage: Coverage { unchanged: true, drift: true, ..Coverage::default() },
            ..Plan::default()
        });
        let plan = Arc::new(predict(
            &state,
            Arc::new(Redactor::new(std::slice::from_ref(&state), self.schemas.clone())),
        ));
        let unit = Unit {
            name: None,
            source: String::new(),
            kind: InputKind::State,
            plan: Arc::clone(&plan),
            previous: self.previous.clone(),
        };
        Draft::new(Gathered {
            units: vec![unit],
            schemas: self.schemas.clone(),
            all: vec![plan],
            has_state: true,
        })
        .finish()
    }
}

/// A plan as it is sent. A string that only an apply can tell gets a made-up value, and the rest is the remote's to fill.
fn known(shape: &Shape, planned: &Value, name: &str) -> Value {
    if planned.is_unknown() {
        return if name.is_empty() || !matches!(shape, Shape::Text) {
            Kind::Null.into()
        } else {
            Value::string(&format!("{name}-1"))
        };
    }
    planned.map_children(|step, child| match &step {
        Step::Key(key) if let Some(field) = shape.field(key) => {
            let is_made_up =
                !field.is_computed() || (field.setter == Some(Setter::Provider) && &**key == "id");
            known(&field.shape, child, if is_made_up { key } else { "" })
        }
        _ => known(shape.element(), child, name),
    })
}
