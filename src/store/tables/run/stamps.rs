//! Tells cheaply whether the files of a run, and those of its games, have changed.

use std::collections::BTreeMap;
use std::fs::{self, Metadata};
use std::hash::{Hash, Hasher};
use std::os::unix::fs::MetadataExt;
use std::path::PathBuf;
use std::time::Duration;

use xxhash_rust::xxh3::{Xxh3, xxh3_64_with_seed};

use crate::store::disk::file::if_exists;
use crate::store::disk::footer::Footer;
use crate::store::disk::table::Owner;
use crate::store::error::{At, Result, unless_damaged};
use crate::store::{Batch, EvalsTable, GamesTable, Run, catalog};

/// No file system counts time in larger steps.
const COARSEST_CLOCK: Duration = Duration::from_secs(2);

/// Mixes into `earlier` what the system says of a file without opening it.
fn stamp(earlier: u64, file: &Metadata) -> u64 {
    let facts = [file.ino(), file.len(), file.mtime() as u64, file.mtime_nsec() as u64];
    xxh3_64_with_seed(facts.map(u64::to_le_bytes).as_flattened(), earlier)
}

impl Run {
    /// For each batch, a number that changes when a file of its games or rows is written or copied.
    pub fn stamps(&self) -> Result<BTreeMap<Batch, u64>> {
        let mut stamps = BTreeMap::<Batch, u64>::new();
        for folder in self.folders() {
            for entry in if_exists(fs::read_dir(&folder), &folder)?.into_iter().flatten() {
                let entry = entry.at(&folder)?;
                let Some(batch) = entry.file_name().to_str().and_then(Batch::of_name) else {
                    continue;
                };
                let is_link = entry.file_type().at(&folder)?.is_symlink();
                let file = if is_link { fs::metadata(entry.path()) } else { entry.metadata() };
                if let Some(file) = if_exists(file, &folder)? {
                    let own = stamps.entry(batch).or_default();
                    *own = stamp(*own, &file);
                }
            }
        }
        Ok(stamps)
    }

    /// A number that changes when a file comes into one of those folders, as all of koga's do by a
    /// rename. `None` while a folder's time is so recent that a second change might not alter it.
    pub fn stamp_of_folders(&self) -> Option<u64> {
        self.folders().try_fold(0, |earlier, folder| {
            let folder = fs::metadata(folder).ok()?;
            (folder.modified().ok()?.elapsed().ok()? > COARSEST_CLOCK)
                .then(|| stamp(earlier, &folder))
        })
    }

    fn folders(&self) -> impl Iterator<Item = PathBuf> {
        let tables = catalog::folders_in(&self.folder, Owner::Run).map(|(_, folder)| folder);
        tables.chain([self.dataset.games_folder()])
    }

    /// Like `stamps`, for a batch's evals under some analyses.
    pub fn stamp_of_evals(&self, batch: Batch, analyses: &[String]) -> Result<u64> {
        analyses.iter().try_fold(0, |earlier, analysis| {
            let path = EvalsTable(&self.dataset).file(analysis, batch);
            let file = if_exists(fs::metadata(&path), &path)?;
            Ok(file.map_or(earlier, |file| stamp(earlier, &file)))
        })
    }

    /// A number that changes only when the batch's games or rows do. It reads the footers.
    pub fn revision(&self, batch: Batch) -> Result<u64> {
        let mut hash = Xxh3::new();
        GamesTable(&self.dataset).revision(batch)?.hash(&mut hash);
        for (_, folder) in catalog::folders_in(&self.folder, Owner::Run) {
            let footer = unless_damaged(Footer::read(&batch.file_in(&folder)))?.flatten();
            footer.map(|footer| (footer.revision, footer.note)).hash(&mut hash);
        }
        Ok(hash.finish())
    }
}
