//! What a process keeps between two openings of an index.

use std::collections::{BTreeMap, HashMap};
use std::path::PathBuf;
use std::sync::Mutex;
use std::sync::atomic::AtomicU64;
use std::time::{Duration, Instant};

use super::{Database, lock};
use crate::store::{Batch, Run, StoreError};

/// Another program may overwrite a file in place, which its folder does not show. So the files
/// themselves are looked at again after this time.
const FOLDERS_TRUSTED_FOR: Duration = Duration::from_secs(5);

type Stamps = BTreeMap<Batch, u64>;

#[derive(Default)]
pub struct IndexMemory {
    /// Stands in for an index that cannot be written, whose path it has.
    pub(super) temporary: Mutex<Option<(PathBuf, Database)>>,
    /// A hash of the stamps under which an index that cannot be written was last found to fit.
    pub(super) verified: AtomicU64,
    /// The number of cards that pass a filter, so that a list is counted once for all its pages.
    pub(super) totals: Mutex<HashMap<String, u64>>,
    /// The stamp of the run's folders, and when the stamps of their files were taken.
    listing: Mutex<Option<(u64, Instant, Stamps)>>,
}

impl IndexMemory {
    /// The same as `Run::stamps`, but the folders are not listed for every request.
    pub(super) fn stamps(&self, run: &Run) -> Result<Stamps, StoreError> {
        let folders = run.stamp_of_folders();
        if let Some((known, taken, stamps)) = &*lock(&self.listing)
            && folders == Some(*known)
            && taken.elapsed() < FOLDERS_TRUSTED_FOR
        {
            return Ok(stamps.clone());
        }
        let (taken, stamps) = (Instant::now(), run.stamps()?);
        *lock(&self.listing) = folders.map(|folders| (folders, taken, stamps.clone()));
        Ok(stamps)
    }
}
