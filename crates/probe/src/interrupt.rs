//! Turns Ctrl-C and its kin into an error. Providers ignore Ctrl-C, so the probe must live to end them.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, LazyLock};
use std::time::Duration;

use anyhow::{Result, ensure};
use signal_hook::consts::{SIGHUP, SIGINT, SIGQUIT, SIGTERM};

/// The longest that anything may wait without calling `check`.
pub const POLL: Duration = Duration::from_millis(100);

static RECEIVED: LazyLock<Arc<AtomicBool>> = LazyLock::new(Arc::default);

pub fn listen() -> Result<()> {
    for signal in [SIGHUP, SIGINT, SIGQUIT, SIGTERM] {
        signal_hook::flag::register(signal, Arc::clone(&RECEIVED))?;
    }
    Ok(())
}

pub fn check() -> Result<()> {
    ensure!(!RECEIVED.load(Ordering::Relaxed), "interrupted");
    Ok(())
}
