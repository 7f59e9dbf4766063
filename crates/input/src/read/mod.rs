//! Bytes to the model. Kinds of input are told apart by content. Only the files of a configuration have
//! names that matter.

mod catalog;
mod decode;
mod documents;
mod flatmap;
mod limits;
mod own;
mod plan_json;
mod run;
mod saved;
mod scenario;
mod schema;
mod shortfall;
mod sniff;
mod source;
mod state;
mod stream;
mod tally;
mod text;

use std::collections::HashSet;
use std::sync::Arc;

pub use limits::check_size;
use shortfall::Shortfall;
pub use state::State;
use whyplan_base::scenario::Scenario;
use whyplan_base::{InputKind, Prose, Refusal};
use whyplan_model::config::{self, File};
use whyplan_model::plan::Plan;
use whyplan_model::schema::{Catalog, Schemas};
use whyplan_report::share::link::{self, Excerpt, Payload};

/// What one input holds.
pub enum Content {
    /// One for each unit, and never none.
    Plans(InputKind, Vec<Arc<Plan>>),
    States(Vec<State>),
    Schemas(Schemas),
    Catalog(Arc<Catalog>),
    Source(Arc<File>),
    Excerpt(Box<Excerpt>),
    Scenario(Scenario),
}

impl Content {
    fn plans(kind: InputKind, mut plans: Vec<Plan>) -> Self {
        // One action may be invoked many times.
        for plan in &mut plans {
            let mut seen = HashSet::new();
            plan.invocations.retain(|address| seen.insert(address.to_string()));
        }
        Self::Plans(kind, plans.into_iter().map(Arc::new).collect())
    }

    pub fn kind(&self) -> InputKind {
        match self {
            Self::Plans(kind, _) => *kind,
            Self::States(_) => InputKind::State,
            Self::Schemas(_) => InputKind::Schema,
            Self::Catalog(_) => InputKind::Catalog,
            Self::Source(_) => InputKind::Config,
            Self::Excerpt(_) => InputKind::Excerpt,
            Self::Scenario(_) => InputKind::Scenario,
        }
    }
}

/// What an input holds, and a notice if some of its bytes could not be decoded.
pub fn read(name: &str, bytes: Vec<u8>) -> Result<(Content, Option<Prose>), Refusal> {
    if config::paths::is_installed(&config::paths::normal(name))
        && name.contains("modules")
        && config::role_of(name).is_none()
    {
        return Err(Refusal::new("This is a file of an installed module."));
    }
    check_size(bytes.len() as u64)?;
    let bytes = decode::unpacked(bytes)?;
    if bytes.starts_with(b"PK\x03\x04") {
        return saved::read(&bytes).map(|plan| (Content::plans(InputKind::SavedPlan, vec![plan]), None));
    }
    if let Some(refusal) = sniff::by_signature(&bytes) {
        return Err(refusal);
    }
    let (text, notice) = decode::text(name, bytes)?;
    let content = if let Some(payload) = link::read(&text) {
        from_link(payload?)?
    } else if let Some(file) = source::read(name, &text) {
        Content::Source(Arc::new(file))
    } else {
        from_text(&Arc::new(text))?
    };
    Ok((content, notice))
}

fn from_link(payload: Payload) -> Result<Content, Refusal> {
    match payload {
        Payload::Excerpt(excerpt) => Ok(Content::Excerpt(excerpt)),
        Payload::Lab(json) => scenario::read(&json).map(Content::Scenario),
    }
}

/// A log may hold both JSON and plan text. Plan JSON tells more than the text, while other JSON may
/// just be a value that the text prints.
fn from_text(source: &Arc<String>) -> Result<Content, Refusal> {
    let json = documents::read(source);
    let is_bare = source.trim_start().starts_with('{');
    match json {
        Ok(Some(content)) if is_bare || content.kind() == InputKind::PlanJson => return Ok(content),
        Err(refusal) if is_bare => return Err(refusal),
        _ => {}
    }
    let plans = text::read(source, own::is_in(source))?;
    if !plans.is_empty() {
        return Ok(Content::plans(InputKind::PlanText, plans));
    }
    if let Some(content) = json? {
        return Ok(content);
    }
    match own::open(source) {
        Some(payload) => from_link(payload?),
        None => failure(source).ok_or_else(|| sniff::by_text(source)),
    }
}

/// The output of a plan that stopped at an expression, which the configuration may explain.
fn failure(text: &str) -> Option<Content> {
    const ERRORS: [&str; 7] = [
        "invalid index operation",
        "cannot be computed",
        "Error: Invalid index",
        "Error: Cannot index a set value",
        "Error: Unsupported attribute",
        "Error: Invalid count argument",
        "Error: Invalid for_each argument",
    ];
    let is_failure = text.contains("Error") && ERRORS.iter().any(|error| text.contains(error));
    let mut plan = Plan::default();
    Shortfall::Stopped.add_to(&mut plan);
    is_failure.then(|| Content::plans(InputKind::PlanText, vec![plan]))
}

/// `1.5.0-rc1` gives 1, 5 and 0.
fn version_numbers(version: &str) -> Vec<u32> {
    version.split(['.', '-']).map_while(|part| part.parse().ok()).collect()
}
