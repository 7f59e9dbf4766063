//! The editor of a variant's schema: one row for each attribute.

use leptos::prelude::*;
use whyplan_base::scenario::{Attribute, Variant};
use whyplan_base::{Holds, Nesting, Rules};

use super::fields::{self, words};
use crate::state::lab::LabState;

pub fn view(lab: LabState, variant: &Variant) -> AnyView {
    let rows = variant.schema.iter().enumerate().map(|(at, attribute)| row(lab, at, attribute));
    let add = move || {
        lab.reshape(|variant| {
            let mut attribute = Attribute::default();
            (attribute.path, attribute.optional) = (format!("attribute_{}", variant.schema.len() + 1), true);
            variant.schema.push(attribute);
        })
    };
    view! { <ul class="card rows">{rows.collect_view()}</ul>{fields::button("button", "+ attribute", "Add an attribute".into(), Box::new(add))} }.into_any()
}

fn row(lab: LabState, at: usize, first: &Attribute) -> AnyView {
    let name = &first.path;
    let edit =
        move |change: &dyn Fn(&mut Attribute)| lab.edit(|variant| _ = variant.schema.get_mut(at).map(change));
    let flag = |label, first, of: fn(&mut Attribute) -> &mut bool| {
        fields::flag(label, name, first, Box::new(move |is_on| edit(&|attribute| *of(attribute) = is_on)))
    };
    let setter = |of: fn(&mut Attribute) -> &mut String| {
        Box::new(move |text: String| edit(&|attribute| of(attribute).clone_from(&text)))
    };
    // A control is there only while it has a bearing.
    let only = |has_bearing: fn(&Variant, &Attribute) -> bool, control: AnyView| {
        let is_shown = move || {
            lab.scenario.with(|scenario| {
                let variant = scenario.variants.get(lab.selected.get());
                variant.is_some_and(|variant| {
                    variant.schema.get(at).is_some_and(|attribute| has_bearing(variant, attribute))
                })
            })
        };
        view! { <span hidden=move || !is_shown()>{control}</span> }.into_any()
    };
    let named = |lead: &str, none: &str, names: &[&str]| {
        let others = names.iter().map(|name| (name.to_string(), format!("{lead} {name}")));
        [(String::new(), none.to_owned())].into_iter().chain(others).collect()
    };
    let functions = named("hash:", "hash: default", &whyplan_engine::lab::hash_functions()[1..]);
    let controls = [
        fields::text(format!("Name: {name}"), "block.member", name, setter(|attribute| &mut attribute.path)),
        words!(Nesting, format!("List or set: {name}"), first.nesting, move |word| edit(&|attribute| {
            attribute.nesting = word
        })),
        words!(Holds, format!("Type: {name}"), first.holds, move |word| edit(
            &|attribute| attribute.holds = word
        )),
        fields::button(
            "remove",
            "×",
            format!("Remove {name}"),
            Box::new(move || lab.reshape(|variant| drop(variant.schema.remove(at)))),
        ),
    ];
    let flags = [
        flag("Optional", first.optional, |attribute| &mut attribute.optional),
        flag("Computed", first.computed, |attribute| &mut attribute.computed),
        flag("ForceNew", first.force_new, |attribute| &mut attribute.force_new),
        flag("Not read back", first.unread, |attribute| &mut attribute.unread),
        only(
            is_in_default_hash,
            flag("Not in the hash", first.unhashed, |attribute| &mut attribute.unhashed),
        ),
        only(
            |variant, attribute| {
                attribute.computed && variant.rules == Rules::Framework || attribute.recomputed
            },
            flag("Unknown on update", first.recomputed, |attribute| &mut attribute.recomputed),
        ),
        only(
            |variant, attribute| is_sdk(variant) && attribute.nesting == Nesting::Set,
            fields::choice(
                format!("Hash function: {name}"),
                functions,
                &first.function,
                setter(|attribute| &mut attribute.function),
            ),
        ),
        only(
            |variant, attribute| is_sdk(variant) && attribute.holds == Holds::String,
            fields::choice(
                format!("Suppression: {name}"),
                named("ignores", "no suppression", Attribute::SUPPRESSIONS),
                &first.suppress,
                setter(|attribute| &mut attribute.suppress),
            ),
        ),
        only(
            |_, attribute| attribute.optional && !attribute.has_members(),
            fields::text(
                format!("Default: {name}"),
                "default",
                &first.default,
                setter(|attribute| &mut attribute.default),
            ),
        ),
    ];
    view! { <li class:member=name.contains('.')><div class="main">{controls}</div><div class="flags">{flags}</div></li> }.into_any()
}

fn is_sdk(variant: &Variant) -> bool {
    variant.rules != Rules::Framework
}

fn is_in_default_hash(variant: &Variant, member: &Attribute) -> bool {
    let outer = member
        .path
        .rsplit_once('.')
        .and_then(|(outer, _)| variant.schema.iter().find(|other| other.path == outer));
    is_sdk(variant)
        && outer
            .is_some_and(|outer| outer.nesting == Nesting::Set && ["", "default"].contains(&&*outer.function))
}
