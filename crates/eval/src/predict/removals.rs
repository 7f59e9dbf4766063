//! Whether an object that a `removed` block names is destroyed or only forgotten.

use whyplan_base::{Action, Prose, code, prose};
use whyplan_model::config::syntax::Block;
use whyplan_model::config::{Configuration, Tool};
use whyplan_model::plan::{Address, segments};

use super::endpoint::{Endpoint, statements};
use super::shortfalls::Shortfalls;

pub(super) struct Removal {
    from: Endpoint,
    /// `None` when the block does not say, and we do not know whose default holds.
    action: Option<Action>,
}

pub(super) fn find(config: &Configuration, shortfalls: &mut Shortfalls) -> Vec<Removal> {
    let mut removals = Vec::new();
    for (module, block) in statements(config, "removed") {
        let Some(from) = Endpoint::written(&module, block, "from").filter(|from| !from.has_key()) else {
            shortfalls
                .refuse(&block.place, prose!("It needs the address of a resource or a module, with no key."));
            continue;
        };
        if from.block(config).is_some() {
            shortfalls.refuse(&block.place, prose!("It removes something that is still declared."));
            continue;
        }
        let steps = from.len();
        removals.push(Removal { from: from.with_any_keys(steps), action: action_of(block, config.tool) });
    }
    removals
}

fn action_of(block: &Block, tool: Option<Tool>) -> Option<Action> {
    let destroys =
        |flag| block.body.blocks_of("lifecycle").any(|inner| inner.body.is_set_to("destroy", flag));
    match (block.lifecycle("destroy"), tool) {
        (Some(_), _) if destroys(true) => Some(Action::Delete),
        (Some(_), _) if destroys(false) => Some(Action::Forget),
        (None, Some(Tool::Terraform)) => Some(Action::Delete),
        (None, Some(Tool::OpenTofu)) => Some(Action::Forget),
        _ => None,
    }
}

pub(super) fn names(removals: &[Removal], address: &Address) -> bool {
    let steps = segments(address.as_str());
    removals.iter().any(|removal| removal.from.selects(&steps))
}

/// For an object that the configuration no longer has. Fails with the reason why that cannot be told.
pub(super) fn action(removals: &[Removal], address: &Address) -> Result<Action, Prose> {
    let steps = segments(address.as_str());
    let mut actions =
        removals.iter().filter(|removal| removal.from.selects(&steps)).map(|removal| removal.action);
    match actions.next() {
        None => Ok(Action::Delete),
        Some(Some(action)) if actions.all(|other| other == Some(action)) => Ok(action),
        Some(Some(_)) => {
            Err(prose!("It may be destroyed or forgotten: two {} blocks disagree.", code("removed")))
        }
        Some(None) => Err(prose!(
            "Its {} block does not set {} to true or false, so Terraform would destroy it and OpenTofu \
             would forget it.",
            code("removed"),
            code("destroy")
        )),
    }
}
