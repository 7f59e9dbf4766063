//! Runs the engine in a Web Worker. A plan's bytes come in here, and only rows and details go out.

mod reader;
mod warm_up;

use gloo::events::EventListener;
use js_sys::Array;
use reader::Reader;
use wasm_bindgen::JsCast;
use web_sys::{Blob, DedicatedWorkerGlobalScope, MessageEvent};
use whyplan_engine::Analysis;
use whyplan_web::{Failure, Loaded, Message, Request, Response, pack, unpack};

/// More lines than this would freeze the page while it lists them.
const MOST_UNREAD: usize = 500;

#[cfg(target_family = "wasm")]
#[global_allocator]
static ALLOCATOR: talc::wasm::WasmDynamicTalc = talc::wasm::new_wasm_dynamic_allocator();

fn main() {
    std::panic::set_hook(Box::new(|_| send(&Message::Crashed)));
    let (mut analysis, mut warm_up) = (Analysis::new(), Some(warm_up::start()));
    EventListener::new(&scope(), "message", move |event| {
        warm_up.take();
        let message: Array = event.unchecked_ref::<MessageEvent>().data().unchecked_into();
        let blobs: Vec<Blob> = message.iter().skip(1).map(JsCast::unchecked_into).collect();
        let response = unpack(&message.get(0)).map(|request| answer(&mut analysis, request, &blobs));
        send(&response.map_or(Message::Crashed, Message::Answer));
    })
    .forget();
    send(&Message::Ready);
}

fn scope() -> DedicatedWorkerGlobalScope {
    js_sys::global().unchecked_into()
}

fn send(message: &Message) {
    // Posting bytes cannot fail.
    _ = scope().post_message(&pack(message));
}

fn answer(analysis: &mut Analysis, request: Request, blobs: &[Blob]) -> Response {
    let (mut outcomes, mut reader) = (Vec::new(), Reader::new(blobs));
    match request {
        Request::List(query) => return Response::Listing(analysis.list(&query)),
        Request::Detail { row } => return Response::Detail(analysis.detail(row).map(Box::new)),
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
        Request::Unread => return Response::Unread(analysis.unread(MOST_UNREAD)),
        Request::LookUp(text) => return Response::Lookup(analysis.look_up(&text)),
        Request::Supply => {
            let bytes = blobs.first().and_then(|blob| reader.read(blob)).ok_or(Failure::Unreadable);
            outcomes.extend(
                bytes
                    .and_then(|bytes| analysis.supply_catalog(bytes).map_err(Failure::Refused))
                    .err()
                    .map(Err),
            );
        }
        Request::Remove { ids } => ids.into_iter().for_each(|id| analysis.remove(id)),
        Request::SetPrevious { id } => analysis.set_previous(id),
        Request::Add { names, is_previous, replaces } => {
            let is_first = analysis.inputs().is_empty();
            replaces.inspect(|id| analysis.remove(*id));
            let mut ids = Vec::new();
            for (name, blob) in names.iter().zip(blobs) {
                let outcome = add(analysis, ids.first().copied(), name, blob, &mut reader);
                ids.extend(outcome.as_ref().ok());
                outcomes.push(outcome);
            }
            for (_, outcome) in names
                .iter()
                .zip(&mut outcomes)
                .filter(|(name, outcome)| matches!(outcome, Err(Failure::Refused(_))) && analysis.reads(name))
            {
                *outcome = Err(Failure::PartOfConfig);
            }
            if is_previous && !ids.is_empty() {
                analysis.set_previous(ids.pop());
            }
            if is_first {
                send(&Message::FirstRows(analysis.first_rows()));
            }
        }
    }
    let wanted = analysis.wanted_catalogs().into_iter().map(String::from).collect();
    Response::Loaded(
        Box::new(Loaded { inputs: analysis.inputs(), overview: analysis.overview(), wanted }),
        outcomes,
    )
}

fn add(
    analysis: &mut Analysis,
    first: Option<usize>,
    name: &str,
    blob: &Blob,
    reader: &mut Reader,
) -> Result<usize, Failure> {
    Analysis::check_size(blob.size() as u64).map_err(Failure::Refused)?;
    let bytes = reader.read(blob).ok_or(Failure::Unreadable)?;
    let added = match first {
        Some(first) => analysis.add_beside(first, name, bytes),
        None => analysis.add(name, bytes),
    };
    let id = added.map_err(Failure::Refused)?;
    let Some(scenario) = analysis.scenario().cloned() else { return Ok(id) };
    analysis.remove(id);
    Err(Failure::Lab(scenario))
}
