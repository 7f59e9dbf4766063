//! Which new instances an `import` block gives a real object.

use std::collections::HashSet;
use std::sync::{Mutex, PoisonError};

use whyplan_base::code;
use whyplan_model::config::Configuration;
use whyplan_model::config::syntax::Block;
use whyplan_model::plan::{Address, segments};

use super::endpoint::{Endpoint, statements};
use super::shortfalls::Shortfalls;
use crate::evaluate::Evaluator;

pub(super) struct Import {
    block: Block,
    /// With any key where one is computed.
    to: Endpoint,
    targets: Mutex<Targets>,
}

enum Targets {
    NotYetEvaluated,
    Known(HashSet<String>),
    Unknown,
}

pub(super) fn find(config: &Configuration, shortfalls: &mut Shortfalls) -> Vec<Import> {
    let mut imports = Vec::new();
    for (module, block) in statements(config, "import") {
        let Some(to) = Endpoint::written(&module, block, "to") else {
            shortfalls
                .unmodelled(&block.place, format!("an {} block whose target is no address", code("import")));
            continue;
        };
        let targets = if module.is_empty() { Targets::NotYetEvaluated } else { Targets::Unknown };
        if !module.is_empty() {
            shortfalls
                .unmodelled(&block.place, format!("an {} block outside the root module", code("import")));
        }
        imports.push(Import { block: block.clone(), to, targets: Mutex::new(targets) });
    }
    imports
}

/// `None` when one may name it, and its targets cannot be told.
pub(super) fn is_imported(imports: &[Import], evaluator: &Evaluator, address: &Address) -> Option<bool> {
    let (steps, mut answer) = (segments(address.as_str()), Some(false));
    for import in imports.iter().filter(|import| import.to.selects(&steps)) {
        match import.with_targets(evaluator, |targets| targets.contains(address.as_str())) {
            Some(true) => return Some(true),
            Some(false) => {}
            None => answer = None,
        }
    }
    answer
}

/// The blocks that name an instance for which `may_exist` does not hold.
pub(super) fn strays<'a>(
    imports: &'a [Import],
    evaluator: &Evaluator,
    may_exist: impl Fn(&str) -> bool,
) -> Vec<&'a Block> {
    let is_stray = |import: &&Import| {
        import.with_targets(evaluator, |targets| targets.iter().all(|target| may_exist(target)))
            == Some(false)
    };
    imports.iter().filter(is_stray).map(|import| &import.block).collect()
}

impl Import {
    /// They are evaluated when first needed, since a `for_each` may refer to resources.
    fn with_targets<T>(&self, evaluator: &Evaluator, ask: impl FnOnce(&HashSet<String>) -> T) -> Option<T> {
        let targets = || self.targets.lock().unwrap_or_else(PoisonError::into_inner);
        if matches!(*targets(), Targets::NotYetEvaluated) {
            *targets() = Targets::Unknown;
            if let Some(all) = evaluator.imported(&self.block) {
                *targets() = Targets::Known(all.into_iter().collect());
            }
        }
        if let Targets::Known(all) = &*targets() { Some(ask(all)) } else { None }
    }
}
