//! Measures one resource type by planning made-up changes to it. Nothing is ever applied.

mod attribute;
mod condition;
mod crowd;
mod forms;
mod hints;
mod host;
mod repair;
mod rescue;
mod samples;
mod sets;
mod spelling;
mod state;
mod subject;
mod survey;
mod trail;
mod trial;

use std::collections::HashMap;

use host::Host;
use subject::Subject;
use trail::Trail;
use trial::Walk;

use crate::catalog::{Findings, Kind, Measured};
use crate::plugin::Session;
use crate::sandbox::Settings;
use crate::schema::Block;
use crate::value::Value;

/// A call costs in proportion to the type's size, so a whole type costs its square. Above this many fields, nested
/// attributes are measured in crowds. Those at the top level carry most special rules, and stay apart.
const LARGE: usize = 40;
/// Above this many fields, only the plain attributes of the top level are measured, in one crowd.
const GIANT: usize = 1000;

pub fn measure(
    session: &mut Session,
    settings: &Settings,
    name: &str,
    schema: &Block,
    trace: bool,
) -> Measured {
    let mut subject = Subject::new(session, name, schema, trace);
    for (name, values) in &settings.samples {
        if let Some(field) =
            schema.field(name).filter(|field| field.has_type("string") && field.flags.computed)
        {
            subject.samples.learn(field, values.iter().map(Value::text).collect());
        }
    }
    let root = Trail::default();
    let is_giant = schema.size() > GIANT;
    let mut trails = descendants(schema, &root);
    let all = trails.clone();
    trails.retain(|trail| {
        !is_giant || trail.fields().len() == 1 || trail.fields().iter().all(|one| one.is_required())
    });
    survey::survey(&mut subject, &trails);

    let least = subject.samples.least(schema);
    let host = Host::new(&mut subject, least, &root);
    let is_crowded = schema.size() > LARGE && host.refusal.is_none();
    let mut crowd = trails.clone();
    crowd.retain(|trail| {
        let is_wanted = is_crowded && (trail.fields().len() == 1) == is_giant;
        is_wanted && trail.field().plain().is_some() && !is_sdks_own(subject.kind, trail)
    });
    let walks = crowd::measure(&mut subject, &host.state.config, &crowd);
    let mut walker = Walker { subject, settings, is_giant, walks, findings: Findings::new() };
    walker.members(&host, &root);

    let Walker { mut subject, mut findings, .. } = walker;
    let is_answered = |trail: &Trail, findings: &Findings| {
        findings.get(&trail.field().id).is_some_and(|found| found.change.is_some())
    };
    // The framework compares spellings when it reads and applies, and not when it plans.
    if subject.is_sdk() && host.refusal.is_none() && !is_giant {
        trails.retain(|trail| trail.field().has_type("string") && is_answered(trail, &findings));
        spelling::measure(&mut subject, &host.state.config, &trails, &mut findings);
    }
    let attributes: Vec<&Trail> = all
        .iter()
        .filter(|trail| trail.field().plain().is_some() && !is_sdks_own(subject.kind, trail))
        .collect();
    let answered = attributes.iter().filter(|trail| is_answered(trail, &findings)).count();
    Measured { kind: subject.kind, is_capped: is_giant, attributes: attributes.len(), answered, findings }
}

struct Walker<'s, 'p> {
    subject: Subject<'s, 'p>,
    settings: &'s Settings,
    is_giant: bool,
    walks: HashMap<usize, Walk>,
    findings: Findings,
}

impl<'s> Walker<'s, '_> {
    fn members(&mut self, host: &Host, block: &Trail<'s>) {
        for trail in block.members(self.subject.schema) {
            if is_sdks_own(self.subject.kind, &trail) || (self.is_giant && trail.field().nested().is_some()) {
                continue;
            }
            let finding = if trail.field().plain().is_some() {
                let known = self.walks.remove(&trail.field().id);
                let mut finding = attribute::measure(&mut self.subject, host, &trail, known);
                finding.default = host
                    .default_of(&trail)
                    .or(finding.default)
                    .filter(|value| !self.settings.is_echoed_in(value));
                // The value that was dropped may have been the default.
                finding.is_kept &= finding.default.is_none();
                finding
            } else {
                let inner = self.host_of(host, &trail);
                self.members(&inner, &trail);
                inner.measure(&mut self.subject, &trail)
            };
            self.findings.insert(trail.field().id, finding);
        }
    }

    fn host_of(&mut self, outer: &Host, block: &Trail<'s>) -> Host {
        let config = &outer.state.config;
        let config = match block.only(config) {
            Some(held) if !held.is_empty() => config.clone(),
            _ => self.subject.with(config, block, self.subject.samples.first(block.field())),
        };
        Host::new(&mut self.subject, config, block)
    }
}

fn descendants<'s>(schema: &'s Block, trail: &Trail<'s>) -> Vec<Trail<'s>> {
    let with_own = |member: Trail<'s>| [descendants(schema, &member), vec![member]].concat();
    trail.members(schema).into_iter().flat_map(with_own).collect()
}

/// The SDK adds `id` and `timeouts` to a type's schema, and leaves them out of its diff.
fn is_sdks_own(kind: Option<Kind>, trail: &Trail) -> bool {
    let top = trail.fields()[0];
    kind == Some(Kind::Sdk) && (top.name == "id" || (top.name == "timeouts" && top.nested().is_some()))
}
