//! Lets only one process at a time send requests to Lichess or chess.com, and makes all of them
//! wait after a site has asked for a pause.

use std::path::PathBuf;

use chrono::{DateTime, Utc};

use crate::chess::Site;
use crate::store::disk::file;
use crate::store::error::Result;
use crate::store::{Dataset, Lock, Locks};

pub struct SiteTurns {
    pub dataset: Dataset,
    pub site: Site,
}

impl SiteTurns {
    /// Waits until no other request is open. The one who waits holds a second lock meanwhile, so a
    /// process that has just had its turn cannot take the next one too.
    pub fn take(&self) -> Result<Option<Lock>> {
        let _next = Locks(&self.dataset).wait_for(&format!("{}-next", self.site))?;
        Locks(&self.dataset).wait_for(self.site.into())
    }

    /// A note that cannot be read counts as none, since the site would only ask for a pause again.
    pub fn paused_until(&self) -> Option<DateTime<Utc>> {
        file::read_json(&self.pause_file()).ok()?
    }

    pub fn pause_until(&self, end: DateTime<Utc>) -> Result<()> {
        self.dataset.root.write_json(&self.pause_file(), &end)
    }

    fn pause_file(&self) -> PathBuf {
        self.dataset.root.work("locks").join(format!("{}-pause", self.site))
    }
}
