//! The sources of a configuration, read for their constants and references.
//!
//! This gives what plan JSON records, and the locals too. Nothing is evaluated.

mod depth;
mod expression;

use std::collections::BTreeMap;
use std::sync::Arc;

use hcl_edit::structure::{Block as Written, Body};

use crate::plan::Plan;
use crate::plan::config::{Block, Expr, Module};
use crate::value::{Kind, MAX_DEPTH, Value, show};
use crate::vocabulary::{code, prose};

/// Arguments and blocks that are Terraform's, and no part of the resource's value.
const META: &[&str] =
    &["count", "for_each", "depends_on", "provider", "providers", "lifecycle", "provisioner", "connection"];

pub(crate) struct Source<'a> {
    /// The calls that lead to its module, as in `a.b`. Empty for the root.
    pub module: &'a str,
    pub file: &'a str,
    pub bytes: &'a [u8],
}

struct Loader<'a> {
    bodies: BTreeMap<&'a str, Vec<Body>>,
    /// Named values that may be secrets.
    inputs: Vec<(String, Value)>,
}

/// Gives `plan` its configuration. `variables` are the values that the root module was given.
pub(crate) fn read(mut sources: Vec<Source>, variables: BTreeMap<String, Value>, plan: &mut Plan) {
    let mut loader = Loader { bodies: BTreeMap::new(), inputs: Vec::new() };
    sources.sort_by_key(|source| source.file.contains("override."));
    for source in sources {
        match parse(source.bytes).filter(|_| !source.file.ends_with(".json")) {
            Some(body) => loader.bodies.entry(source.module).or_default().push(body),
            None => plan.remarks.push(prose!(
                "whyplan could not read {} of the config, so it does not know what is written there.",
                code(source.file)
            )),
        }
    }
    let given =
        Expr::Body(variables.into_iter().map(|(name, value)| (name, Expr::Constant(value))).collect());
    given.constants("", &mut loader.inputs);
    plan.config = loader.bodies.contains_key("").then(|| Arc::new(loader.module("", &given)));
    plan.inputs = loader.inputs;
}

/// "hashicorp/aws 6.46.0", for each provider in a lock file.
pub(crate) fn locked_providers(lock: &[u8]) -> Vec<String> {
    let provider = |block: &Written| {
        let (_, name) = block.labels.first()?.split_once('/')?;
        let version = block.body.get_attribute("version")?.value.as_str()?;
        Some(show::visible(&format!("{name} {version}")))
    };
    parse(lock).iter().flat_map(|body| body.get_blocks("provider")).filter_map(provider).collect()
}

fn parse(bytes: &[u8]) -> Option<Body> {
    let text = std::str::from_utf8(bytes).ok()?.trim_start_matches('\u{feff}');
    depth::is_safe(text).then(|| hcl_edit::parser::parse_body(text).ok())?
}

impl Loader<'_> {
    /// `given` holds the arguments of its call.
    fn module(&mut self, key: &str, given: &Expr) -> Module {
        let bodies =
            self.bodies.remove(key).filter(|_| key.matches('.').count() < MAX_DEPTH).unwrap_or_default();
        let (mut module, mut calls) = (Module::default(), BTreeMap::new());
        for written in bodies.iter().flat_map(Body::blocks) {
            let name = written.labels.iter().map(|label| label.as_str()).collect::<Vec<_>>().join(".");
            match written.ident.as_str() {
                "resource" => add(&mut module.resources, name, written),
                kind @ ("data" | "ephemeral") => {
                    add(&mut module.resources, format!("{kind}.{name}"), written)
                }
                "module" => add(&mut calls, name, written),
                "output" => add(&mut module.outputs, name, written),
                "provider" => body(&written.body).constants("", &mut self.inputs),
                "variable" => self.variable(name, &body(&written.body), given),
                "locals" => {
                    for local in written.body.attributes() {
                        let value = expression::read(&local.value);
                        value.constants(&local.key, &mut self.inputs);
                        module.locals.insert(local.key.as_str().into(), value.references());
                    }
                }
                _ => {}
            }
        }
        for (name, call) in calls {
            let child = self.module(format!("{key}.{name}").trim_start_matches('.'), call.body());
            module.calls.insert(name, (call, child));
        }
        module
    }

    fn variable(&mut self, name: String, declared: &Expr, given: &Expr) {
        let marked = matches!(declared.argument("sensitive"), Some(Expr::Constant(flag)) if flag.kind == Kind::Bool(true));
        for value in [declared.argument("default"), given.argument(&name)] {
            if let Some(Expr::Constant(value)) = value {
                self.inputs.push((name.clone(), Value { marked, ..value.clone() }));
            }
        }
    }
}

/// A second block of one name comes from an override file, and replaces the arguments that it has.
fn add(blocks: &mut BTreeMap<String, Block>, name: String, written: &Written) {
    let references =
        |name: &str| Some(expression::read(&written.body.get_attribute(name)?.value).references());
    let earlier = blocks.remove(&name).unwrap_or_else(|| Block::with_body(Expr::Body(BTreeMap::new())));
    let mut merged = earlier.body().clone();
    if let (Expr::Body(all), Expr::Body(more)) = (&mut merged, body(&written.body)) {
        all.extend(more.into_iter().filter(|(name, _)| !META.contains(&name.as_str())));
    }
    let mut block = Block::with_body(merged);
    block.for_each = references("for_each").unwrap_or(earlier.for_each);
    block.depends_on = references("depends_on").unwrap_or(earlier.depends_on);
    blocks.insert(name, block);
}

/// Without its `dynamic` blocks, which would need evaluating.
fn body(written: &Body) -> Expr {
    let arguments = written
        .attributes()
        .map(|argument| (argument.key.as_str().into(), expression::read(&argument.value)));
    let mut all: BTreeMap<String, Expr> = arguments.collect();
    for block in written.blocks().filter(|block| !block.has_ident("dynamic")) {
        if let Expr::Blocks(blocks) =
            all.entry(block.ident.as_str().into()).or_insert(Expr::Blocks(Vec::new()))
        {
            blocks.push(body(&block.body));
        }
    }
    Expr::Body(all)
}
