//! The files that the dataset should have, so that `verify` can tell when one has gone.
//!
//! An entry is an empty file under `work/ledger`, at the path of the file that it stands for. It is
//! made after that file and removed before it, so a crash can lose an entry but never leave one over.

use std::fs::File;
use std::path::{Path, PathBuf};

use super::file;
use crate::store::error::{At, Result};
use crate::store::{Batch, Dataset, StoreError};

impl Dataset {
    pub(in crate::store) fn enter(&self, parquet_file: &Path) -> Result<()> {
        let entry = self.entry(parquet_file);
        if !entry.exists() {
            self.root.create_dir(file::parent(&entry))?;
            File::create(&entry).at(&entry)?;
        }
        Ok(())
    }

    /// Forgets a file, or all the files of a folder.
    pub(in crate::store) fn strike_out(&self, path: &Path) -> Result<()> {
        file::remove(&self.entry(path))
    }

    /// In one folder of the dataset, and below it.
    pub(in crate::store) fn missing_files(&self, folder: &Path) -> Result<Vec<PathBuf>> {
        let ledger = self.root.work("ledger");
        let entries = file::files_under(&ledger.join(self.root.within(folder)))?;
        let files = entries.iter().filter_map(|entry| entry.strip_prefix(&ledger).ok());
        let batch = |file: &Path| Batch::of_name(file.file_name()?.to_str()?);
        let files = files.filter(|file| batch(file).is_none_or(|batch| self.sees(batch)));
        let files = files.map(|file| self.root.join(file).with_extension("parquet"));
        Ok(files.filter(|file| !file.exists()).collect())
    }

    /// Work must not go on without a file of games or evals: it would write over what rests on the
    /// file, which a backup could then no longer bring back. Runs can always be made again.
    pub fn check_present(&self) -> Result<()> {
        let mut missing = self.missing_files(&self.evals_folder())?;
        missing.extend(self.missing_files(&self.games_folder())?);
        for name in self.eval_names()? {
            let batches = self.batches_in(&self.evals_folder().join(name))?;
            missing.extend(
                batches
                    .into_iter()
                    .map(|batch| self.games_file(batch))
                    .filter(|path| !path.exists()),
            );
        }
        missing.into_iter().next().map_or(Ok(()), |path| Err(StoreError::Missing(path)))
    }

    /// Without the extension, so that no glob for Parquet files finds it.
    fn entry(&self, path: &Path) -> PathBuf {
        let mut entry = self.root.work("ledger").join(self.root.within(path));
        if entry.extension().is_some_and(|extension| extension == "parquet") && !path.is_dir() {
            entry.set_extension("");
        }
        entry
    }
}
