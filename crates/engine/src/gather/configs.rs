//! Which of the loaded folders is each plan's configuration. With no plan or state, it is explained alone.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::sync::Arc;

use super::{Loaded, Unit};
use crate::config::{self, Configuration, Declarations, File, Folders, Readable, Role, paths};
use crate::plan::{Address, Plan, segments};
use crate::read::Content;
use crate::vocabulary::{InputKind, Usage, code, prose};

pub(super) fn join(inputs: &[Loaded], readable: &Arc<Readable>, units: &mut Vec<Unit>, usages: &mut [Usage]) {
    let files = counted(inputs, usages);
    let folders = Folders::new(files.iter().map(|(_, file)| Arc::clone(file)).collect());
    let roots = folders.roots();
    if units.is_empty() && !roots.is_empty() {
        units.push(Unit {
            name: None,
            source: String::new(),
            kind: InputKind::Config,
            plan: Arc::default(),
            previous: None,
        });
    }
    let (mut used, mut unused) = (HashSet::new(), Usage::Unrelated);
    for unit in units.iter_mut().filter(|_| !files.is_empty() || !readable.is_empty()) {
        let found = match &unit.plan.sources {
            Some(recorded) => {
                let mut sources = Configuration::clone(recorded);
                sources.take_values(&folders);
                unused = Usage::Repeat;
                Some(sources)
            }
            None => root_of(unit, &roots).map(|root| folders.configuration(root, Vec::new())),
        };
        let Some(sources) = found else { continue };
        used.extend(sources.files.iter().map(Arc::as_ptr));
        let plan = Arc::make_mut(&mut unit.plan);
        if plan.providers.is_empty() {
            plan.providers = sources.locked_providers();
        }
        plan.sources = Some(Arc::new(Configuration { readable: Arc::clone(readable), ..sources }));
    }
    for (at, file) in files {
        let is_used = used.contains(&Arc::as_ptr(file)) || (file.role == Role::Manifest && !used.is_empty());
        usages[at] = if is_used { Usage::Used } else { unused };
    }
}

/// Of two files of one name, the later. One that Terraform would not read, such as `main.tf.bak`, counts
/// only in a folder that has no other.
fn counted<'a>(inputs: &'a [Loaded], usages: &mut [Usage]) -> Vec<(usize, &'a Arc<File>)> {
    let file = |(at, input): (usize, &'a Loaded)| {
        if let Content::Source(file) = &input.content { Some((at, file)) } else { None }
    };
    let mut files: Vec<(usize, &Arc<File>)> = inputs.iter().enumerate().filter_map(file).collect();
    let named = || files.iter().filter(|(_, file)| config::role_of(file.name()).is_some());
    let latest: HashMap<&str, usize> = named().map(|(at, file)| (file.name(), *at)).collect();
    let folders: HashSet<&str> = named().map(|(_, file)| paths::split(file.name()).0).collect();
    files.retain(|(at, file)| {
        let (folder, name) = paths::split(file.name());
        usages[*at] = Usage::Replaced;
        latest.get(file.name()).map_or(!(name.contains('.') && folders.contains(folder)), |last| last == at)
    });
    files
}

/// The one that declares the most of the plan's addresses, and then the one that the plan lies in.
fn root_of<'a>(unit: &mut Unit, roots: &[(&'a str, &Declarations)]) -> Option<&'a str> {
    let tops = tops(&unit.plan);
    let source = paths::normal(&unit.source);
    let score = |(folder, declared): &(&str, &Declarations)| {
        let is_declared = |top: &&String| {
            top.strip_prefix("module.")
                .map_or(declared.resources.contains_key(*top), |call| declared.calls.contains_key(call))
        };
        let is_named = unit.name.as_deref().is_some_and(|name| folder.ends_with(&paths::normal(name)));
        (tops.iter().filter(is_declared).count(), is_named, *folder == paths::split(&source).0)
    };
    let best = roots.iter().map(score).max()?;
    let mut equals = roots.iter().filter(|root| score(root) == best);
    let (first, declared) = equals.next()?;
    if best.0 > 0 && equals.next().is_some() {
        let remark = prose!(
            "Several folders fit this plan. {} is taken to be its config.",
            code(paths::split(first).1)
        );
        Arc::make_mut(&mut unit.plan).remarks.push(remark);
    }
    (best.0 > 0 || tops.is_empty() || declared.is_partial).then_some(first)
}

/// What the root module must declare: `type.name` or `module.name`.
fn tops(plan: &Plan) -> BTreeSet<String> {
    let addresses =
        plan.instances.iter().filter(|instance| !instance.is_output()).map(|instance| &instance.address);
    let top = |address: &Address| {
        segments(address.module())
            .get(1)
            .map_or(address.local().into(), |call| format!("module.{}", call.name))
    };
    addresses.filter(|address| address.as_str() != Address::NONE).map(top).collect()
}
