//! Explains an example over and over while the user looks for their file.
//!
//! Browsers compile WebAssembly as it is first called, and optimise it only once it has run a while. Without
//! this, a large plan is read at half the speed.

use gloo::timers::callback::Timeout;
use whyplan_engine::Analysis;
use whyplan_engine::report::Query;

const EXAMPLE: &[u8] = include_bytes!("../../../assets/examples/cascade-modules.json");
const ROUNDS: u32 = 30;
/// In milliseconds.
const PAUSE: u32 = 5;

/// Dropping the result ends it early.
pub fn start() -> Vec<Timeout> {
    (1..=ROUNDS).map(|round| Timeout::new(round * PAUSE, explain)).collect()
}

fn explain() {
    let mut analysis = Analysis::new();
    if analysis.add("", EXAMPLE.into()).is_ok() {
        std::hint::black_box(analysis.list(&Query::default()));
    }
}
