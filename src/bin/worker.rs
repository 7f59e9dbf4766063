//! Runs the engine in a Web Worker. A plan's bytes come in here, and only rows and details go out.

use gloo::events::EventListener;
use js_sys::{Array, Uint8Array};
use wasm_bindgen::JsCast;
use web_sys::{Blob, DedicatedWorkerGlobalScope, FileReaderSync, MessageEvent};
use whyplan_engine::Analysis;
use whyplan_web::{CRASHED, Failure, Loaded, READY, Request, Response};

/// A file is copied in pieces of this size, so that it is never in memory twice.
const CHUNK: usize = 8 << 20;
/// More lines than this would freeze the page while it lists them.
const MOST_UNREAD: usize = 500;

fn main() {
    std::panic::set_hook(Box::new(|_| send(CRASHED)));
    let mut analysis = Analysis::new();
    EventListener::new(&scope(), "message", move |event| {
        let message: Array = event.unchecked_ref::<MessageEvent>().data().unchecked_into();
        let request = message.get(0).as_string().and_then(|json| serde_json::from_str(&json).ok());
        let response =
            request.map(|request| answer(&mut analysis, request, &message.slice(1, message.length())));
        send(
            response.and_then(|response| serde_json::to_string(&response).ok()).as_deref().unwrap_or(CRASHED),
        );
    })
    .forget();
    send(READY);
}

fn scope() -> DedicatedWorkerGlobalScope {
    js_sys::global().unchecked_into()
}

fn send(message: &str) {
    // Posting a string cannot fail.
    _ = scope().post_message(&message.into());
}

fn answer(analysis: &mut Analysis, request: Request, blobs: &Array) -> Response {
    let mut outcomes = Vec::new();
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
            let bytes = read(blobs.get(0).unchecked_ref()).ok_or(Failure::Unreadable);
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
            replaces.inspect(|id| analysis.remove(*id));
            let mut ids = Vec::new();
            for (name, blob) in names.iter().zip(blobs.iter()) {
                let outcome = add(analysis, ids.first().copied(), name, blob.unchecked_ref());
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
        }
    }
    let wanted = analysis.wanted_catalogs().into_iter().map(String::from).collect();
    Response::Loaded(
        Box::new(Loaded { inputs: analysis.inputs(), overview: analysis.overview(), wanted }),
        outcomes,
    )
}

fn add(analysis: &mut Analysis, first: Option<usize>, name: &str, blob: &Blob) -> Result<usize, Failure> {
    Analysis::check_size(blob.size() as u64).map_err(Failure::Refused)?;
    let bytes = read(blob).ok_or(Failure::Unreadable)?;
    let added = match first {
        Some(first) => analysis.add_beside(first, name, bytes),
        None => analysis.add(name, bytes),
    };
    let id = added.map_err(Failure::Refused)?;
    let Some(scenario) = analysis.scenario().cloned() else { return Ok(id) };
    analysis.remove(id);
    Err(Failure::Lab(scenario))
}

fn read(blob: &Blob) -> Option<Vec<u8>> {
    let (reader, size) = (FileReaderSync::new().ok()?, blob.size() as usize);
    let mut bytes = Vec::new();
    bytes.try_reserve_exact(size).ok()?;
    // A dropped folder has a size of 0 on some systems, and fails only when it is read.
    for start in (0..size.max(1)).step_by(CHUNK) {
        let piece = if size == 0 {
            blob.clone()
        } else {
            blob.slice_with_f64_and_f64(start as f64, (start + CHUNK) as f64).ok()?
        };
        let piece = Uint8Array::new(&reader.read_as_array_buffer(&piece).ok()?.into());
        bytes.resize(start + piece.length() as usize, 0);
        piece.copy_to(&mut bytes[start..]);
    }
    Some(bytes)
}
