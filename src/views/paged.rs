//! Long lists, built a stretch at a time. A thousand entries at once would freeze the page.

use std::sync::Arc;

use leptos::prelude::*;

/// The fewest entries that one click adds.
const MIN_STEP_LENGTH: usize = 40;

/// The `first` so many of `items`, and a button for more that goes after their container.
pub fn list<T: Send + Sync + 'static>(
    items: Vec<T>,
    first: usize,
    view: impl Fn(&T) -> AnyView + Send + Sync + 'static,
) -> (AnyView, Option<AnyView>) {
    by_place(items.len(), first, Arc::new(move |at| view(&items[at])))
}

fn by_place(
    total: usize,
    first: usize,
    view: Arc<dyn Fn(usize) -> AnyView + Send + Sync>,
) -> (AnyView, Option<AnyView>) {
    if total <= first {
        return ((0..total).map(&*view).collect_view().into_any(), None);
    }
    let (shown, step) = (RwSignal::new(first), first.max(MIN_STEP_LENGTH));
    let label = move || match total - shown.get() {
        rest if rest > step => format!("Show {step} more of {rest}"),
        rest => format!("Show {rest} more"),
    };
    let more = view! {
        <p class="paging" hidden=move || shown.get() == total>
            <button class="button" on:click=move |_| shown.set(total.min(shown.get() + step))>{label}</button>
        </p>
    };
    let entries = view! { <For each=move || 0..shown.get() key=|at| *at children=move |at| view(at) /> };
    (entries.into_any(), Some(more.into_any()))
}
