//! Stopping on Ctrl-C or SIGTERM with the work saved.

use std::io;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread;
use std::time::Duration;

use signal_hook::consts::{SIGINT, SIGTERM};
use signal_hook::flag;
use thiserror::Error;

use super::note;
use crate::store::{Dataset, Lock, Locks, StoreError};

pub(super) const GIVING_WAY: &str = "Pausing while another koga does a new member's games. If that one is suspended, resume or end it.";

#[derive(Debug, Error)]
#[error("interrupted; the work so far is saved, and the same command goes on from there")]
pub struct Interrupted;

/// Whether the user has asked koga to stop. The stages look at it between steps.
#[derive(Debug, Clone, Default)]
pub struct Stop(Arc<AtomicBool>);

impl Stop {
    /// How long a stage may wait before it looks again.
    pub const POLL: Duration = Duration::from_millis(50);

    /// The first signal asks for a stop. A second Ctrl-C ends the process at once.
    pub fn on_signals() -> io::Result<Stop> {
        let stop = Stop::default();
        flag::register_conditional_shutdown(SIGINT, 130, stop.0.clone())?;
        flag::register(SIGINT, stop.0.clone())?;
        flag::register(SIGTERM, stop.0.clone())?;
        Ok(stop)
    }

    pub fn is_requested(&self) -> bool {
        self.0.load(Ordering::Relaxed)
    }

    pub fn check(&self) -> Result<(), Interrupted> {
        if self.is_requested() { Err(Interrupted) } else { Ok(()) }
    }

    /// Waits while work with priority goes on, or until a stop. Hold no lock that such work needs.
    pub(super) fn give_way(&self, dataset: &Dataset) {
        if dataset.must_give_way() {
            note(GIVING_WAY);
            while dataset.must_give_way() && !self.is_requested() {
                thread::sleep(Stop::POLL);
            }
        }
    }

    /// Waits for the dataset's `writing` lock, which a stage holds while it writes.
    pub(super) fn wait_to_write(&self, dataset: &Dataset) -> anyhow::Result<Lock> {
        self.wait_for("another koga", || Locks(dataset).try_writing())
    }

    /// Waits for a lock, and says once whom it is waiting for.
    pub fn wait_for<L>(
        &self,
        holder: &str,
        try_lock: impl Fn() -> Result<Option<L>, StoreError>,
    ) -> anyhow::Result<L> {
        let mut told = false;
        loop {
            if let Some(lock) = try_lock()? {
                return Ok(lock);
            }
            if !std::mem::replace(&mut told, true) {
                note(&format!("Waiting for {holder} to finish with this dataset."));
            }
            self.check()?;
            thread::sleep(Stop::POLL);
        }
    }
}
