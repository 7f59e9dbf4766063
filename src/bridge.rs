//! The page's one line to the engine.

use std::cell::RefCell;
use std::collections::VecDeque;
use std::rc::Rc;

use gloo::events::EventListener;
use js_sys::Array;
use wasm_bindgen::{JsCast, JsValue};
use web_sys::{Blob, MessageEvent, Worker};
use whyplan_web::{READY, Request, Response};

/// Trunk writes this beside the page.
const SCRIPT: &str = "./worker_loader.js";

type Callback = Box<dyn FnOnce(Response)>;

/// A worker and the questions that it still has to answer. Dropping this ends the worker.
pub struct Bridge {
    worker: Worker,
    queue: Rc<RefCell<Queue>>,
    _listeners: [EventListener; 2],
}

struct Queue {
    /// What was asked before the worker could listen. `None` once it can.
    unsent: Option<Vec<Array>>,
    waiting: VecDeque<Callback>,
}

impl Bridge {
    /// `on_failure` is told whether the worker had started. Nothing is answered after that.
    pub fn start(on_failure: impl Fn(bool) + Clone + 'static) -> Option<Self> {
        let worker = Worker::new(SCRIPT).ok()?;
        let queue = Rc::new(RefCell::new(Queue { unsent: Some(Vec::new()), waiting: VecDeque::new() }));
        let on_message = {
            let (sender, queue, on_failure) = (worker.clone(), Rc::clone(&queue), on_failure.clone());
            EventListener::new(&worker, "message", move |event| {
                let message = event.unchecked_ref::<MessageEvent>().data().as_string().unwrap_or_default();
                if message == READY {
                    return queue
                        .borrow_mut()
                        .unsent
                        .take()
                        .iter()
                        .flatten()
                        .for_each(|message| post(&sender, message));
                }
                let callback = queue.borrow_mut().waiting.pop_front();
                match callback.zip(serde_json::from_str(&message).ok()) {
                    Some((callback, response)) => callback(response),
                    None => on_failure(true),
                }
            })
        };
        let state = Rc::clone(&queue);
        let on_error = EventListener::new(&worker, "error", move |_| {
            let had_started = state.borrow().unsent.is_none();
            on_failure(had_started);
        });
        Some(Self { worker, queue, _listeners: [on_message, on_error] })
    }

    /// Answers come in the order of the questions, so a later one always wins.
    pub fn ask(&self, request: &Request, blobs: &[Blob], callback: Callback) {
        let json = serde_json::to_string(request).unwrap_or_default();
        let message: Array =
            [JsValue::from(json)].into_iter().chain(blobs.iter().map(JsValue::from)).collect();
        let mut queue = self.queue.borrow_mut();
        queue.waiting.push_back(callback);
        match &mut queue.unsent {
            Some(unsent) => unsent.push(message),
            None => post(&self.worker, &message),
        }
    }
}

fn post(worker: &Worker, message: &Array) {
    // Strings and blobs can always be posted.
    _ = worker.post_message(message);
}

impl Drop for Bridge {
    fn drop(&mut self) {
        self.worker.terminate();
    }
}
