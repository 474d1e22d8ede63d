//! The files that the dataset should have, so that `verify` can tell when one has gone.
//!
//! An entry is an empty file under `work/ledger`, at the path of the file that it stands for. It is
//! made after that file and removed before it, so a crash can lose an entry but never leave one over.

use std::fs::File;
use std::path::{Path, PathBuf};

use super::file;
use crate::store::error::{At, Result};
use crate::store::{Batch, Dataset};

/// The ledger of a dataset.
pub struct Ledger<'a>(pub &'a Dataset);

impl Ledger<'_> {
    pub(in crate::store) fn enter(&self, parquet_file: &Path) -> Result<()> {
        let entry = self.entry(parquet_file);
        if !entry.exists() {
            self.0.root.create_dir(file::parent(&entry))?;
            File::create(&entry).at(&entry)?;
        }
        Ok(())
    }

    /// Forgets a file, or all the files of a folder.
    pub(in crate::store) fn strike_out(&self, path: &Path) -> Result<()> {
        file::remove(&self.entry(path))
    }

    /// Takes a folder out of the ledger, and then out of the dataset all at once.
    pub(in crate::store) fn discard_folder(&self, folder: &Path) -> Result<()> {
        self.strike_out(folder)?;
        self.0.root.discard_folder(folder)
    }

    /// In one folder of the dataset, and below it.
    pub(in crate::store) fn missing_files(&self, folder: &Path) -> Result<Vec<PathBuf>> {
        let ledger = self.0.root.work("ledger");
        let entries = file::files_under(&ledger.join(self.0.root.within(folder)))?;
        let files = entries.iter().filter_map(|entry| entry.strip_prefix(&ledger).ok());
        let batch = |file: &Path| Batch::of_name(file.file_name()?.to_str()?);
        let files = files.filter(|file| batch(file).is_none_or(|batch| self.0.sees(batch)));
        let files = files.map(|file| self.0.root.join(file).with_extension("parquet"));
        file::absent(files)
    }

    /// Without the extension, so that no glob for Parquet files finds it.
    fn entry(&self, path: &Path) -> PathBuf {
        let mut entry = self.0.root.work("ledger").join(self.0.root.within(path));
        if entry.extension().is_some_and(|extension| extension == "parquet") && !path.is_dir() {
            entry.set_extension("");
        }
        entry
    }
}
