//! What can go wrong with a dataset.

use std::fmt::Display;
use std::io;
use std::path::{Path, PathBuf};

use thiserror::Error;

pub type Result<T> = std::result::Result<T, StoreError>;

#[derive(Debug, Error)]
pub enum StoreError {
    #[error("{}: {cause}", path.display())]
    Io { path: PathBuf, cause: io::Error },
    #[error("{} is damaged: {cause}; `koga verify` says how to mend it", path.display())]
    Damaged { path: PathBuf, cause: String },
    #[error("{} is missing; `koga verify` says how to mend it", .0.display())]
    Missing(PathBuf),
    #[error("there is no dataset in {}; `koga run GAMES.pgn` makes one, and --dataset names another", .0.display())]
    NoDataset(PathBuf),
    #[error("{} has format version {found}, and this koga reads up to version {known}; upgrade koga", path.display())]
    NewerFormat { path: PathBuf, found: u32, known: u32 },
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
