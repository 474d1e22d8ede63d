//! The files of evals and probes that processes are writing for one batch, and have not yet renamed.
//!
//! They all lie in one folder of `work/scratch`, and each is made before the batch's old files are
//! read. To delete that folder therefore cancels every draft that began from older files: its rename
//! fails, and its writer starts again. That needs no lock, and a killed writer holds nobody up.

use std::fs::{self, File};
use std::io::ErrorKind;
use std::os::unix::fs::MetadataExt;
use std::path::PathBuf;

use crate::chess::GameEvals;
use crate::store::disk::file;
use crate::store::error::{At, Result, StoreError};
use crate::store::{Batch, Dataset, EvalsTable, GameKey, Locks};

/// A new draft can come into the folder while it is being emptied, so that is tried this often.
const DELETIONS: usize = 5;

/// A file's inode, and when it was written.
type FileVersion = (u64, i64, i64);

pub struct Drafts<'a> {
    pub dataset: &'a Dataset,
    pub analysis: &'a str,
    pub batch: Batch,
}

impl Drafts<'_> {
    /// [`EvalsTable::rewrite`], as a draft that another process may cancel.
    pub fn rewrite(
        &self,
        evals_of: impl FnMut(&GameKey, Option<GameEvals>) -> Result<Option<GameEvals>>,
    ) -> Result<()> {
        let mut dataset = self.dataset.clone();
        dataset.root = dataset.root.with_scratch(self.folder());
        EvalsTable(&dataset).rewrite(self.analysis, self.batch, evals_of)
    }

    /// Returns whether it is certain that no earlier draft will be renamed. A network file system
    /// may keep the folder while one of its files is open.
    pub fn cancel(&self) -> Result<bool> {
        // `import` takes replaced games out of the files under these locks, and cannot start again.
        for table in ["evals", "probes"] {
            Locks(self.dataset).wait_to_share(table)?;
        }
        let folder = self.folder();
        Ok((0..DELETIONS).any(|_| file::if_exists(fs::remove_dir_all(&folder), &folder).is_ok()))
    }

    /// The versions of the files, which change whenever a draft is renamed into place.
    pub fn file_versions(&self) -> Result<Vec<Option<FileVersion>>> {
        let version = |path: &PathBuf| {
            // NFS asks its server when a file is opened, and may answer a `stat` from memory.
            let found = file::read_with(path, |file: File| file.metadata().at(path))?;
            Ok(found.map(|own| (own.ino(), own.mtime(), own.mtime_nsec())))
        };
        self.files().iter().map(version).collect()
    }

    /// Makes the renames outlive a power cut, even if their writer has not got that far.
    pub fn sync_folders(&self) -> Result<()> {
        let files = self.files();
        let folders = files.iter().map(|path| file::parent(path));
        folders.filter(|folder| folder.is_dir()).try_for_each(file::sync_dir)
    }

    fn files(&self) -> [PathBuf; 2] {
        let table = EvalsTable(self.dataset);
        [table.file(self.analysis, self.batch), table.probes_file(self.analysis, self.batch)]
    }

    fn folder(&self) -> PathBuf {
        self.dataset.root.work("scratch").join(format!("{}.{}", self.analysis, self.batch))
    }
}

/// Whether this is what a writer meets when its draft, the drafts' folder or a log is deleted under it.
pub fn may_be_cancelled(error: &StoreError) -> bool {
    use ErrorKind::{AlreadyExists, NotFound, StaleNetworkFileHandle};
    matches!(error, StoreError::Io { cause, .. }
        if [NotFound, StaleNetworkFileHandle, AlreadyExists].contains(&cause.kind()))
}
