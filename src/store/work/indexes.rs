//! Where the runs' indexes lie. `report/index` fills and reads them.

use std::fs;
use std::os::unix::fs::MetadataExt;
use std::path::PathBuf;

use crate::store::disk::file;
use crate::store::error::{At, Result};
use crate::store::{Dataset, RunName};

pub struct IndexFiles<'a>(pub &'a Dataset);

impl IndexFiles<'_> {
    /// `key` stands for all that would call for a new index, such as the run's rules.
    pub fn file(&self, run: &RunName, key: u64) -> PathBuf {
        self.folder().join(&run.0).join(format!("{key:016x}.sqlite"))
    }

    /// Why this process should write no index into the dataset, although it may be able to.
    pub fn objection(&self) -> Result<Option<&'static str>> {
        let games = self.0.games_folder();
        let owner = fs::metadata(&games).at(&games)?.uid();
        Ok(if self.0.needs_migration() {
            // An older koga can still remove a player there, and knows of no index.
            Some("the dataset has an older format, which `koga migrate` upgrades")
        } else if rustix::process::geteuid().as_raw() != owner {
            // The owner must be able to delete it in a removal.
            Some("the dataset belongs to another user")
        } else {
            None
        })
    }

    /// Makes the folder for a new index, and deletes the run's other indexes.
    pub fn make_room(&self, run: &RunName, key: u64) -> Result<()> {
        let folder = self.folder().join(&run.0);
        self.0.root.create_dir(&folder)?;
        let (names, own) = (file::names_in(&folder)?, format!("{key:016x}"));
        let mut others = names.iter().filter(|name| !name.starts_with(&own));
        others.try_for_each(|name| file::remove(&folder.join(name)))
    }

    /// The runs that have an index.
    pub fn runs(&self) -> Result<Vec<RunName>> {
        Ok(file::names_in(&self.folder())?.iter().filter_map(|name| name.parse().ok()).collect())
    }

    pub fn discard(&self, run: &RunName) -> Result<()> {
        file::remove(&self.folder().join(&run.0))
    }

    /// The folder itself stays, since a service may have it mounted.
    pub(in crate::store) fn discard_all(&self) -> Result<()> {
        let names = file::names_in(&self.folder())?;
        names.iter().try_for_each(|name| file::remove(&self.folder().join(name)))
    }

    fn folder(&self) -> PathBuf {
        self.0.root.work("index")
    }
}
