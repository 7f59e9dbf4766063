//! Runs the engine in a Web Worker. A plan's bytes come in here, and only rows and details go out.

mod intake;
mod reader;
mod warm_up;

use futures_channel::mpsc::{self, UnboundedReceiver};
use gloo::events::EventListener;
use js_sys::Array;
use wasm_bindgen::JsCast;
use web_sys::{Blob, DedicatedWorkerGlobalScope, MessageEvent};
use whyplan_engine::Analysis;
use whyplan_web::{Loaded, Message, Opened, Request, Response, pack, unpack};

/// More lines than this would freeze the page while it lists them.
const MAX_UNREAD: usize = 500;
/// In bytes. A smaller input is explained in less time than a catalog takes to come.
const MIN_LARGE_INPUT: f64 = 10e6;

#[cfg(target_family = "wasm")]
#[global_allocator]
static ALLOCATOR: talc::wasm::WasmDynamicTalc = talc::wasm::new_wasm_dynamic_allocator();

fn main() {
    std::panic::set_hook(Box::new(|_| send(&Message::Crashed)));
    let (sender, messages) = mpsc::unbounded();
    EventListener::new(&scope(), "message", move |event| {
        _ = sender.unbounded_send(event.unchecked_ref::<MessageEvent>().data().unchecked_into());
    })
    .forget();
    wasm_bindgen_futures::spawn_local(serve(messages));
    send(&Message::Ready);
}

/// Answers one request at a time, though more may come while it waits for a file.
async fn serve(mut messages: UnboundedReceiver<Array>) {
    let (mut analysis, mut warm_up) = (Analysis::new(), Some(warm_up::start()));
    while let Ok(message) = messages.recv().await {
        warm_up.take();
        let blobs: Vec<Blob> = message.iter().skip(1).map(JsCast::unchecked_into).collect();
        send(&match unpack(&message.get(0)) {
            Some(request) => Message::Answer(answer(&mut analysis, request, &blobs).await),
            None => Message::Crashed,
        });
    }
}

fn scope() -> DedicatedWorkerGlobalScope {
    js_sys::global().unchecked_into()
}

fn send(message: &Message) {
    // Posting bytes cannot fail.
    _ = scope().post_message(&pack(message));
}

async fn answer(analysis: &mut Analysis, request: Request, blobs: &[Blob]) -> Response {
    let mut outcomes = Vec::new();
    match request {
        Request::List(query) => return Response::Listing(analysis.list(&query)),
        Request::Detail { row } => return Response::Detail(analysis.detail(row).map(Opened::new)),
        Request::Rehash { row, identity, hashing } => {
            return Response::Identity(analysis.rehash(row, identity, &hashing).map(Box::new));
        }
        Request::Share(sharing) => return Response::Shared(analysis.share(&sharing)),
        Request::ToLab { row } => return Response::Scenario(analysis.to_lab(row)),
        Request::RunLab(scenario) => return Response::Run(scenario.run()),
        Request::ShareLab(scenario, sharing) => return Response::Shared(scenario.share(&sharing)),
        Request::Graph => return Response::Graph(analysis.graph()),
        Request::Survey => return Response::Survey(analysis.survey()),
        Request::Evaluate { expression, module } => {
            return Response::Evaluation(analysis.evaluate(&expression, &module));
        }
        Request::Unread => return Response::Unread(analysis.unread(MAX_UNREAD)),
        Request::LookUp(text) => return Response::Lookup(analysis.look_up(&text)),
        Request::Supply => {
            for catalog in blobs {
                outcomes.extend(intake::supply(analysis, catalog).await.err().map(Err));
            }
        }
        Request::Remove { ids } => ids.into_iter().for_each(|id| analysis.remove(id)),
        Request::SetPrevious { id } => analysis.set_previous(id),
        Request::Add { names, is_previous, is_found, replaces } => {
            let is_first = analysis.inputs().is_empty();
            replaces.inspect(|id| analysis.remove(*id));
            outcomes = intake::add_all(analysis, &names, blobs, is_found).await;
            if let Some(&last) = outcomes.iter().flatten().last().filter(|_| is_previous) {
                analysis.set_previous(Some(last));
            }
            if is_first && blobs.iter().map(Blob::size).sum::<f64>() >= MIN_LARGE_INPUT {
                intake::fetch_catalogs(analysis).await;
            }
        }
    }
    let wanted = analysis.wanted_catalogs().into_iter().map(String::from).collect();
    Response::Loaded(
        Box::new(Loaded { inputs: analysis.inputs(), overview: analysis.overview(), wanted }),
        outcomes,
    )
}
