//! Reads an example over and over while the user looks for their file.
//!
//! Browsers compile WebAssembly as it is first called, and optimise it only once it has run a while. What explains
//! is run just once: optimising all of that would still take a core when the file comes.

use std::hint::black_box;

use gloo::timers::callback::Timeout;
use whyplan_engine::Analysis;
use whyplan_engine::report::Query;

const EXAMPLE: &[u8] = include_bytes!("../../assets/examples/cascade-modules.json");
const ROUNDS: u32 = 12;
const READS_IN_ROUND: usize = 10;
/// In milliseconds. A request that comes meanwhile waits for one round at most.
const PAUSE: u32 = 5;

/// Dropping the result ends it early.
pub fn start() -> Vec<Timeout> {
    let explain = || _ = black_box(example().list(&Query::default()));
    let read = || (0..READS_IN_ROUND).for_each(|_| _ = black_box(example()));
    (1..=ROUNDS).map(|round| Timeout::new(round * PAUSE, read)).chain([Timeout::new(0, explain)]).collect()
}

fn example() -> Analysis {
    let mut analysis = Analysis::new();
    _ = analysis.add("", EXAMPLE.into());
    analysis
}
