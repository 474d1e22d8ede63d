//! How work that somebody is waiting for goes ahead of the rest.
//!
//! Such work holds a lock, and `import`, `analyze` and `classify` stand aside while it is held. The
//! system releases the lock however its process ends, so nothing stays paused.

use std::sync::Arc;
use std::thread;
use std::time::Duration;

use crate::store::error::Result;
use crate::store::{Dataset, Locks};

const LOCK: &str = "priority";

impl Dataset {
    /// A view to which other work gives way, until it and all its clones are dropped.
    pub fn with_priority(&self) -> Result<Dataset> {
        let mut view = self.clone();
        view.priority = Some(Arc::new(Locks(self).wait_to_share(LOCK)?));
        Ok(view)
    }

    pub fn has_priority(&self) -> bool {
        self.priority.is_some()
    }

    /// Whether work with priority is going on elsewhere. A shard has a machine to itself.
    pub fn must_give_way(&self) -> bool {
        let is_held = || Locks(self).is_held(LOCK);
        if self.has_priority() || self.share.is_some() || !is_held() {
            return false;
        }
        // Whoever else asks this holds the lock for an instant.
        thread::sleep(Duration::from_millis(1));
        is_held()
    }
}
