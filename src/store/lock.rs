//! Advisory locks, which the system releases however a process ends.

use std::fs::{File, TryLockError};

use super::error::{At, Result};
use super::{Dataset, file};

/// Held until dropped.
#[derive(Debug)]
pub struct Lock {
    _file: File,
}

impl Dataset {
    /// Takes the lock of this name, unless another process holds it.
    pub fn try_lock(&self, name: &str) -> Result<Option<Lock>> {
        self.try_lock_with(name, File::try_lock)
    }

    /// Takes the lock of this name together with others, unless one process holds it alone.
    pub fn try_lock_shared(&self, name: &str) -> Result<Option<Lock>> {
        self.try_lock_with(name, File::try_lock_shared)
    }

    /// Waits for a lock that is only ever held for an instant.
    pub(super) fn lock(&self, name: &str) -> Result<Option<Lock>> {
        self.try_lock_with(name, |file| file.lock().map_err(TryLockError::Error))
    }

    fn try_lock_with(
        &self,
        name: &str,
        take: fn(&File) -> std::result::Result<(), TryLockError>,
    ) -> Result<Option<Lock>> {
        let folder = self.work_folder("locks");
        file::create_dir(&folder)?;
        let path = folder.join(name);
        let file = File::options().create(true).read(true).append(true).open(&path).at(&path)?;
        match take(&file) {
            Ok(()) => Ok(Some(Lock { _file: file })),
            Err(TryLockError::WouldBlock) => Ok(None),
            Err(TryLockError::Error(error)) => Err(error).at(&path),
        }
    }
}
