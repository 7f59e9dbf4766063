//! An instance's configuration, from the sources. Files that were edited after the plan are not believed.
//!
//! Only some edits show: a constant that differs from the plan's record, or an argument that still asks for
//! the value which the plan is about to leave.

use whyplan_eval::diff::{alike, spelling};
use whyplan_eval::evaluate::Configured;
use whyplan_eval::redact::Sides;
use whyplan_model::plan::Instance;
use whyplan_model::plan::config::{Block, Expr};

use crate::PlanContext;

/// Why the sources give no configuration for an instance.
pub(super) enum Unavailable {
    NotDeclared,
    EditedSincePlan,
}

pub(super) fn of(
    context: &PlanContext,
    instance: &Instance,
    recorded: Option<&Block>,
    sides: &Sides,
) -> Result<(Configured, Block), Unavailable> {
    if instance.deposed.is_some() {
        return Err(Unavailable::NotDeclared);
    }
    let configured = context.evaluator.instance(&instance.address).ok_or(Unavailable::NotDeclared)?;
    let is_checked = !context.evaluator.config.is_recorded && !instance.is_output();
    if is_checked
        && (recorded.is_some_and(|recorded| contradicts(recorded.body(), &configured.written))
            || asks_for_the_old(&configured, sides))
    {
        return Err(Unavailable::EditedSincePlan);
    }
    let mut block = Block::complete(configured.written.clone());
    block.depends_on = configured.block.depends_on();
    Ok((configured, block))
}

fn contradicts(recorded: &Expr, ours: &Expr) -> bool {
    let plain =
        |expr: &Expr| matches!(expr, Expr::Constant(value) if !value.is_collection() && !value.is_null());
    let has_other = |one: &Expr, other: &Expr, is_ours: bool| {
        let Expr::Body(arguments) = one else { return false };
        arguments.iter().filter(|(_, argument)| plain(argument)).any(|(name, argument)| {
            match (argument, other.argument(name)) {
                (Expr::Constant(a), Some(Expr::Constant(b))) => a != b,
                // Terraform records any expression that needs no variable as a constant.
                (_, Some(Expr::Computed(_, references))) => !references.is_empty(),
                (_, other) => other.is_none() || is_ours,
            }
        })
    };
    has_other(recorded, ours, false) || has_other(ours, recorded, true)
}

fn asks_for_the_old(configured: &Configured, sides: &Sides) -> bool {
    configured.value.entries().iter().any(|(name, value)| {
        let (old, new) = (sides.refreshed.get(name), sides.planned.get(name));
        let is_plain = value.as_str().is_some() && new.as_str().is_some();
        is_plain && value.as_str() == old.as_str() && !alike(old, new) && spelling::form(old, new).is_none()
    })
}
