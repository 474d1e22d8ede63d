//! What can go wrong with a dataset.

use std::fmt::Display;
use std::io;
use std::path::{Path, PathBuf};

use rustix::io::Errno;
use thiserror::Error;

pub type Result<T> = std::result::Result<T, StoreError>;

#[derive(Debug, Error)]
pub enum StoreError {
    /// The system could not read or write a file. That says nothing about what is in it.
    #[error("{}: {cause}", path.display())]
    Io { path: PathBuf, cause: io::Error },
    /// A file was read, and its bytes are wrong.
    #[error("{} is damaged: {cause}; `koga verify` says how to mend it", path.display())]
    Damaged { path: PathBuf, cause: String },
    #[error("{} is missing; `koga verify` says how to mend it", .0.display())]
    Missing(PathBuf),
    #[error("there is no dataset in {}; `koga run GAMES.pgn` makes one, and --dataset names another", .0.display())]
    NoDataset(PathBuf),
    #[error("{} has format version {found}, and this koga reads up to version {known}; upgrade koga", path.display())]
    NewerFormat { path: PathBuf, found: u32, known: u32 },
    #[error(
        "{} was written by an older koga, and a shard never migrates it; run `koga migrate` once, \
         while no shard is running, and then start the shards",
        .0.display()
    )]
    NotMigrated(PathBuf),
    #[error("cannot make a snapshot in {}: {why}; name a new folder outside the dataset", path.display())]
    BadSnapshotTarget { path: PathBuf, why: &'static str },
    #[error(
        "{} changes too quickly for a snapshot; try again when fewer commands are writing to it",
        .0.display()
    )]
    NeverStill(PathBuf),
    #[error(
        "{} is a symbolic link, and a snapshot follows none; put what it leads to in its place",
        .0.display()
    )]
    Linked(PathBuf),
    #[error("no snapshot was made. {}: {problem}; `koga verify` says how to mend it", path.display())]
    NotWhole { path: PathBuf, problem: String },
    #[error(
        "{} was moved, deleted or replaced while koga was using it; what was stored until then went \
         with the folder, and the same command with --dataset at its new place goes on from there",
        .0.display()
    )]
    Moved(PathBuf),
    #[error(
        "{}: this file system refuses to sync ({cause}), so a crash could lose what koga has stored; \
         keep the dataset on a local disk or NFS, and copy it here when it is finished",
        path.display()
    )]
    NoSync { path: PathBuf, cause: io::Error },
    #[error(
        "{}: this file system refuses locks ({cause}), so koga cannot keep two writers apart; mount \
         it with locks (`flock` on Lustre, no `nolock` on NFS), or keep the dataset on a local disk. \
         `analyze` and `classify` need no lock with --shard 1/1",
        path.display()
    )]
    NoLocks { path: PathBuf, cause: io::Error },
}

/// Adds the place to an error.
pub(super) trait At<T> {
    fn at(self, path: &Path) -> Result<T>;
}

impl<T> At<T> for io::Result<T> {
    fn at(self, path: &Path) -> Result<T> {
        self.map_err(|cause| StoreError::Io { path: path.to_owned(), cause })
    }
}

pub(super) fn damaged(path: &Path, cause: impl Display) -> StoreError {
    StoreError::Damaged { path: path.to_owned(), cause: cause.to_string() }
}

/// Turns damage into `None`, for a caller that can do without the file. Other errors stay errors.
pub(super) fn unless_damaged<T>(outcome: Result<T>) -> Result<Option<T>> {
    match outcome {
        Err(StoreError::Damaged { .. }) => Ok(None),
        outcome => outcome.map(Some),
    }
}

/// Whether the file system does not offer the operation at all.
pub(super) fn is_refusal(error: &io::Error) -> bool {
    let refusals =
        [Errno::NOTSUP, Errno::OPNOTSUPP, Errno::NOSYS, Errno::INVAL, Errno::NOTTY, Errno::NOLCK];
    Errno::from_io_error(error).is_some_and(|errno| refusals.contains(&errno))
}
