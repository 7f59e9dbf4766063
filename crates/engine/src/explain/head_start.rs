//! A few reasons, ahead of the explanation of a whole large plan.
//!
//! Most of the time goes into parsing every change, which joins by value need. Here the same rules run on a few
//! changes without that, and a change counts only if no rule asked for it. So each reason is the final one.

use std::collections::HashSet;

use super::links::Links;
use super::{Context, Scene, explain, origins, resource};
use crate::vocabulary::{Action, Prose};

/// A plan with fewer changes is explained in a moment.
const FEWEST_CHANGES: usize = 500;
const MOST_TRIED: usize = 60;
const SCREENFUL: usize = 16;
/// With so many, no further action is tried.
const ENOUGH: usize = 4;

/// Instances with their reasons, the most destructive first.
pub(crate) fn reasons(scene: &Scene) -> Vec<(usize, Prose)> {
    let acting = || scene.ids().filter(|&id| scene.instance(id).acts() && !scene.instance(id).is_output());
    if !scene.plan.has_config() || acting().count() < FEWEST_CHANGES {
        return Vec::new();
    }
    let kind = |id: usize, action| (scene.instance(id).address.resource_type(), action);
    let kinds: HashSet<_> = acting().map(|id| kind(id, scene.instance(id).action)).collect();
    let may_be_renamed = |id: usize| {
        let halves = [Action::Create, Action::Delete];
        halves.contains(&scene.instance(id).action)
            && halves.iter().all(|half| kinds.contains(&kind(id, *half)))
    };
    // Each action gets its share, since all that has one may wait for a join by value.
    let with_action = |action| {
        acting()
            .filter(move |&id| scene.instance(id).action == action && !may_be_renamed(id))
            .take(MOST_TRIED)
    };
    let (mut found, mut links) = (Vec::new(), Links::by_reference_only(scene));
    for tried in Action::ALL
        .iter()
        .map(|&action| with_action(action).collect::<Vec<_>>())
        .filter(|tried| !tried.is_empty())
    {
        let patterns = resource::Patterns::without_renames(scene, &tried);
        let context =
            Context { links, rivals: origins::Rivals::new(scene, &tried), patterns, previous: None };
        let reason = |&id: &usize| {
            let change = explain(scene.subject(id), &context);
            (!context.links.take_miss()).then(|| (id, change.verdict().brief.clone()))
        };
        found.extend(tried.iter().filter_map(reason).take(SCREENFUL - found.len()));
        if found.len() >= ENOUGH {
            break;
        }
        links = context.links;
    }
    found
}
