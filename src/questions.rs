//! What the views ask the engine. None of it changes what is loaded.

use whyplan_engine::lab::{Run, Scenario};
use whyplan_engine::report::{
    Evaluation, Graph, Hashing, Identity, Listing, Lookup, Query, Survey, UnreadLine,
};
use whyplan_engine::{Refusal, Shared, Sharing};
use whyplan_web::{Opened, Request, Response};

use crate::state::Page;

/// Declares a method that sends a request, and hands the answer to its last argument.
macro_rules! questions {
    ($($name:ident($($argument:ident: $type:ty),*): $request:expr => $response:ident($answer:ty);)*) => {
        impl Page {$(
            pub fn $name(self, $($argument: $type,)* then: impl FnOnce($answer) + 'static) {
                self.ask(&$request, &[], move |response| {
                    if let Response::$response(answer) = response {
                        then(answer);
                    }
                });
            }
        )*}
    };
}

questions! {
    unread(): Request::Unread => Unread(Vec<UnreadLine>);
    list(query: Query): Request::List(query) => Listing(Listing);
    detail(row: usize): Request::Detail { row } => Detail(Option<Box<Opened>>);
    rehash(row: usize, identity: usize, hashing: Hashing): Request::Rehash { row, identity, hashing } => Identity(Option<Box<Identity>>);
    share(sharing: Sharing): Request::Share(sharing) => Shared(Result<Shared, Refusal>);
    look_up(text: String): Request::LookUp(text) => Lookup(Lookup);
    to_lab(row: usize): Request::ToLab { row } => Scenario(Option<Scenario>);
    run_lab(scenario: Scenario): Request::RunLab(scenario) => Run(Run);
    share_lab(scenario: Scenario, sharing: Sharing): Request::ShareLab(scenario, sharing) => Shared(Result<Shared, Refusal>);
    graph(): Request::Graph => Graph(Graph);
    survey(): Request::Survey => Survey(Option<Survey>);
    evaluate(expression: String, module: String): Request::Evaluate { expression, module } => Evaluation(Option<Evaluation>);
}
