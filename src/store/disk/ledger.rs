//! The files that the dataset should have, so that `verify` can tell when one has gone.
//!
//! An entry is an empty file under `ledger/`, at the path of the file that it stands for. It is
//! made after that file and removed before it. So a crash can lose an entry, but never leaves one
//! for a file that was deleted on purpose.

use std::collections::BTreeSet;
use std::fs::File;
use std::path::{Path, PathBuf};

use serde::Serialize;

use super::file;
use super::table::SCHEMA_FILE;
use crate::store::error::{At, Result};
use crate::store::layout::{self, LEDGER, LEDGER_BEGUN, PLAYER_RECORDS};
use crate::store::{Batch, Dataset, Imports, StoreError, catalog};

/// The ledger of a dataset.
pub struct Ledger<'a>(pub &'a Dataset);

impl Ledger<'_> {
    pub(in crate::store) fn enter(&self, file: &Path) -> Result<()> {
        self.touch(&self.folder().join(layout::entry_of_file(self.0.root.within(file))))
    }

    /// Writes a JSON file, and enters it. A lost record of players is not begun anew, which would
    /// hide its loss.
    pub(in crate::store) fn write_record(&self, path: &Path, value: &impl Serialize) -> Result<()> {
        if self.misses_record(path)? && PLAYER_RECORDS.iter().any(|name| path.ends_with(name)) {
            return Err(StoreError::Missing(path.to_owned()));
        }
        self.0.root.write_json(path, value)?;
        self.enter(path)
    }

    pub(in crate::store) fn remove_record(&self, path: &Path) -> Result<()> {
        self.strike_out(path)?;
        file::remove(path)
    }

    /// Forgets a file, or all the files of a folder.
    pub(in crate::store) fn strike_out(&self, path: &Path) -> Result<()> {
        let within = self.0.root.within(path);
        let entry = if path.is_dir() { within.to_owned() } else { layout::entry_of_file(within) };
        self.folders().iter().try_for_each(|ledger| file::remove(&ledger.join(&entry)))
    }

    /// Takes a folder out of the ledger, and then out of the dataset all at once.
    pub(in crate::store) fn discard_folder(&self, folder: &Path) -> Result<()> {
        self.strike_out(folder)?;
        self.0.root.discard_folder(folder)
    }

    /// In one folder of the dataset, and below it.
    pub(in crate::store) fn missing_files(&self, folder: &Path) -> Result<Vec<PathBuf>> {
        let batch = |file: &Path| Batch::of_name(file.file_name()?.to_str()?);
        let files = self.files_in(folder)?.into_iter();
        file::absent(files.filter(|file| batch(file).is_none_or(|batch| self.0.sees(batch))))
    }

    /// Whether the ledger lists this record, and it has gone.
    pub(in crate::store) fn misses_record(&self, path: &Path) -> Result<bool> {
        let entry = self.folder().join(layout::entry_of_file(self.0.root.within(path)));
        Ok(entry.try_exists().at(&entry)? && !path.try_exists().at(path)?)
    }

    pub(in crate::store) fn exists(&self) -> Result<bool> {
        let paths = [self.folder().join(LEDGER_BEGUN), self.0.root.work(LEDGER)];
        Ok(file::absent(paths.into_iter())?.len() < 2)
    }

    /// Enters every file that is there, and all that the ledger of an older format lists.
    pub(in crate::store) fn fill(&self) -> Result<()> {
        let root = &self.0.root;
        let mut files = self.files_in(root.path())?;
        let tables = catalog::folders(root)?.into_iter().map(|(_, folder)| folder);
        for folder in tables.chain([Imports(self.0).folder()]) {
            files.extend(file::files_under(&folder)?);
        }
        files.extend(PLAYER_RECORDS.iter().map(|name| root.join(name)).filter(|own| own.exists()));
        files.retain(|path| {
            layout::is_table_or_record(root.within(path)) && !path.ends_with(SCHEMA_FILE)
        });
        files.iter().try_for_each(|path| self.enter(path))?;
        self.touch(&self.folder().join(LEDGER_BEGUN))?;
        file::sync_dir(&self.folder())?;
        file::remove(&root.work(LEDGER))
    }

    fn files_in(&self, folder: &Path) -> Result<BTreeSet<PathBuf>> {
        let (root, mut files) = (&self.0.root, BTreeSet::new());
        for ledger in self.folders() {
            let entries = file::files_under(&ledger.join(root.within(folder)))?;
            let entries = entries.iter().filter_map(|entry| entry.strip_prefix(&ledger).ok());
            let listed = entries.map(layout::file_of_entry);
            let listed = listed.filter(|file| layout::is_table_or_record(file));
            files.extend(listed.map(|file| root.join(file)));
        }
        Ok(files)
    }

    fn touch(&self, entry: &Path) -> Result<()> {
        if !entry.exists() {
            self.0.root.create_dir(file::parent(entry))?;
            File::create(entry).at(entry)?;
        }
        Ok(())
    }

    pub(in crate::store) fn folder(&self) -> PathBuf {
        self.0.root.join(LEDGER)
    }

    /// Formats 1 and 2 have their ledger in `work/`.
    fn folders(&self) -> [PathBuf; 2] {
        [self.folder(), self.0.root.work(LEDGER)]
    }
}
