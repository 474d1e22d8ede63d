//! Writes a full batch on a thread of its own, while the next one fills.

use std::panic::resume_unwind;
use std::thread::{self, JoinHandle};

use super::merge::OpenBatch;
use crate::store::Dataset;
use crate::store::error::Result;

/// Batches are written one at a time, in the order in which they are given.
#[derive(Default)]
pub struct Saver(Option<JoinHandle<Result<()>>>);

impl Saver {
    pub fn start(&mut self, dataset: &Dataset, mut batch: OpenBatch) -> Result<()> {
        self.finish()?;
        let dataset = dataset.clone();
        self.0 = Some(thread::spawn(move || batch.save(&dataset)));
        Ok(())
    }

    /// Waits until the last batch is on disk.
    pub fn finish(&mut self) -> Result<()> {
        let saved = self.0.take().map_or(Ok(Ok(())), JoinHandle::join);
        saved.unwrap_or_else(|panic| resume_unwind(panic))
    }
}

/// An import that fails must not give up its lock while a batch is being written.
impl Drop for Saver {
    fn drop(&mut self) {
        let _ = self.0.take().map(JoinHandle::join);
    }
}
