//! The choice of a hash function, and of the members that it reads.

use leptos::prelude::*;
use whyplan_report::{Hashing, Identity, Text};

/// The controls are built once and follow `identity`, so that they keep the focus.
pub fn view(
    identity: RwSignal<Identity>,
    original: Hashing,
    choose: impl Fn(Hashing) + Copy + Send + 'static,
) -> Option<AnyView> {
    let unhashed = identity
        .with_untracked(|identity| identity.unhashed().into_iter().cloned().collect::<Vec<_>>().join(", "));
    let Identity { functions, members, .. } = identity.get_untracked();
    if functions.is_empty() {
        return (!unhashed.is_empty())
            .then(|| view! { <p>"Not in the hash: " <code>{unhashed}</code></p> }.into_any());
    }
    let current = move || identity.with(|identity| identity.hashing.clone());
    let pick = move |event| {
        let picked = event_target_value(&event);
        let function = identity
            .with_untracked(|identity| identity.functions.iter().find(|name| **name == *picked).cloned());
        choose(Hashing { function, members: None });
    };
    let option = |name: Text| view! { <option value=name.to_string()>{name.to_string()}</option> };
    let member = move |name: Text| {
        let (label, checked) = (name.to_string(), name.clone());
        let flip = move |event| {
            let mut hashing = identity.with_untracked(|identity| identity.hashing.clone());
            let members = hashing.members.get_or_insert_default();
            members.retain(|other| *other != name);
            members.extend(event_target_checked(&event).then(|| name.clone()));
            choose(hashing);
        };
        let counts = move || current().members.is_some_and(|members| members.contains(&checked));
        view! { <label><input type="checkbox" prop:checked=counts on:change=flip /><code>{label}</code></label> }
    };
    let has_members = !members.is_empty();
    let none = original.function.is_none().then(|| view! { <option value="">"none"</option> });
    let view = view! {
        <div class="controls">
            <label>
                "Function "
                <select on:change=pick prop:value=move || current().function.unwrap_or_default().to_string()>{none}{functions.into_iter().map(option).collect_view()}</select>
            </label>
            <div role="group" aria-label="Members in the hash" hidden=move || !has_members || current().function.is_none()>
                <span>"In the hash:"</span>
                {members.into_iter().map(member).collect_view()}
            </div>
            <button class="button" hidden=move || current() == original on:click=move |_| choose(Hashing::default())>"Reset"</button>
        </div>
    };
    Some(view.into_any())
}
