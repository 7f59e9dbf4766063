//! What the page knows, and everything that changes it.

use leptos::prelude::*;
use web_sys::Blob;
use whyplan_engine::report::{Action, Detail, Listing, Query};
use whyplan_web::{Loaded, Request, Response};

use crate::bridge::Bridge;
use crate::route::Route;

/// Something that went wrong, to be shown as an alert.
#[derive(Clone, Default, PartialEq)]
pub struct Problem {
    pub title: String,
    pub text: String,
    pub command: Option<String>,
}

#[derive(Clone, Default, PartialEq)]
pub struct Filter {
    pub search: String,
    pub actions: Vec<Action>,
    pub only_returning: bool,
}

/// A loaded input, kept so that it can be given to a new worker. A file's blob is only a handle.
#[derive(Clone)]
struct Kept {
    id: usize,
    name: String,
    blob: Blob,
}

#[derive(Clone, Copy)]
pub struct Page {
    pub loaded: RwSignal<Loaded>,
    /// The names of the inputs that are being read.
    pub reading: RwSignal<Vec<String>>,
    pub problems: RwSignal<Vec<Problem>>,
    pub route: RwSignal<Route>,
    pub filter: RwSignal<Filter>,
    /// The top row of the list, which is shown until one is chosen.
    pub first_row: RwSignal<Option<usize>>,
    bridge: StoredValue<Option<Bridge>, LocalStorage>,
    kept: StoredValue<Vec<Kept>, LocalStorage>,
}

impl Page {
    pub fn new() -> Self {
        let page = Self {
            loaded: RwSignal::default(),
            reading: RwSignal::default(),
            problems: RwSignal::default(),
            route: RwSignal::new(Route::current()),
            filter: RwSignal::default(),
            first_row: RwSignal::default(),
            bridge: StoredValue::new_local(None),
            kept: StoredValue::new_local(Vec::new()),
        };
        page.start_engine();
        page
    }

    pub fn get() -> Self {
        expect_context()
    }

    pub fn selected(self) -> Option<usize> {
        self.route.get().row.or_else(|| self.first_row.get())
    }

    /// Goes to `route` without adding a step to the history.
    pub fn jump(self, route: Route) {
        route.replace_current();
        self.route.set(route);
    }

    pub fn report(self, title: String, text: &str) {
        self.problems.update(|problems| problems.push(Problem { title, text: text.into(), command: None }));
    }

    pub fn add(self, inputs: Vec<(String, Blob)>) {
        self.problems.set(Vec::new());
        if self.bridge.with_value(Option::is_none) {
            self.start_engine();
        }
        inputs.into_iter().for_each(|(name, blob)| self.add_one(name, blob));
    }

    fn add_one(self, name: String, blob: Blob) {
        self.reading.update(|names| names.push(name.clone()));
        self.ask(&Request::Add { name: name.clone() }, Some(&blob.clone()), move |response| {
            self.reading.update(|names| drop(names.drain(..names.len().min(1))));
            let title = format!("{name} was not loaded");
            match response {
                Response::Loaded(loaded) => {
                    self.kept.update_value(|kept| {
                        kept.extend(loaded.inputs.last().map(|input| Kept { id: input.id, name, blob }))
                    });
                    self.show(loaded);
                }
                Response::Refused(refusal) => {
                    let text = format!("{} {}", refusal.problem, refusal.advice);
                    self.problems.update(|problems| {
                        problems.push(Problem { title, text, command: Some(refusal.command) })
                    });
                }
                _ => self.report(
                    title,
                    "The browser could not read it. It may be a folder, be too large, or have just changed.",
                ),
            }
        });
    }

    pub fn remove(self, id: usize) {
        self.kept.update_value(|kept| kept.retain(|input| input.id != id));
        self.ask(&Request::Remove { id }, None, move |response| {
            if let Response::Loaded(loaded) = response {
                self.show(loaded);
            }
        });
    }

    pub fn list(self, query: Query, then: impl FnOnce(Listing) + 'static) {
        self.ask(&Request::List(query), None, move |response| {
            if let Response::Listing(listing) = response {
                then(listing);
            }
        });
    }

    pub fn detail(self, row: usize, then: impl FnOnce(Option<Detail>) + 'static) {
        self.ask(&Request::Detail { row }, None, move |response| {
            if let Response::Detail(detail) = response {
                then(detail.map(|detail| *detail));
            }
        });
    }

    /// Rows and filters belong to one plan, so they start afresh when another is shown.
    fn show(self, loaded: Loaded) {
        let shown = |loaded: &Loaded| loaded.inputs.iter().find(|input| input.is_used).map(|input| input.id);
        if shown(&loaded) != self.loaded.with_untracked(shown) {
            self.filter.set(Filter::default());
            self.first_row.set(None);
            self.jump(Route::default());
        }
        self.loaded.set(loaded);
    }

    fn ask(self, request: &Request, attachment: Option<&Blob>, then: impl FnOnce(Response) + 'static) {
        if let Some(bridge) = &*self.bridge.read_value() {
            bridge.ask(request, attachment, Box::new(then));
        }
    }

    fn start_engine(self) {
        // The failing bridge is dropped from a task of its own, not from inside its listener.
        let bridge = Bridge::start(move |had_started| {
            leptos::task::spawn_local(async move { self.recover(had_started) })
        });
        if bridge.is_none() {
            self.recover(false);
        }
        self.bridge.set_value(bridge);
    }

    /// Starts a new worker, and gives it what was loaded before the input that the old one died on.
    fn recover(self, had_started: bool) {
        self.bridge.set_value(None);
        let reading = self.reading.try_update(std::mem::take).unwrap_or_default();
        if !had_started {
            return self.report(
                "whyplan's engine did not start".into(),
                "Reload the page. It must be served over HTTP, with all of its files.",
            );
        }
        let title = if reading.is_empty() {
            "whyplan's engine stopped".into()
        } else {
            format!("{} was not loaded", reading.join(", "))
        };
        self.report(title, "The engine ran out of memory or hit a bug, and was started again. The command line takes larger plans.");
        let mut kept = self.kept.try_update_value(std::mem::take).unwrap_or_default();
        // With nothing being read, it died on the plan that is shown, and would again.
        if reading.is_empty() {
            kept.pop();
        }
        self.loaded.set(Loaded::default());
        self.start_engine();
        kept.into_iter().for_each(|input| self.add_one(input.name, input.blob));
    }
}
