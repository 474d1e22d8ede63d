//! Advisory locks, which the system releases however a process ends.

use std::fs::{File, TryLockError};
use std::path::Path;

use super::file;
use super::root::Root;
use crate::store::Dataset;
use crate::store::error::{At, Result, StoreError, is_refusal};

type Take = fn(&File) -> std::result::Result<(), TryLockError>;

/// Held until dropped.
#[derive(Debug)]
pub struct Lock {
    _file: Option<File>,
}

/// A dataset that no other process is writing to.
#[derive(Debug)]
pub struct Exclusive {
    pub dataset: Dataset,
    _locks: Vec<Lock>,
}

/// The locks of a dataset, each known by a name.
pub struct Locks<'a>(pub &'a Dataset);

impl Locks<'_> {
    /// Takes the lock of this name, unless another process holds it.
    pub fn try_alone(&self, name: &str) -> Result<Option<Lock>> {
        self.take(name, File::try_lock)
    }

    /// Takes the lock of this name together with others, unless one process holds it alone. Shards
    /// are right without locks, so a shard goes on where the file system has none.
    pub fn try_shared(&self, name: &str) -> Result<Option<Lock>> {
        match self.take(name, File::try_lock_shared) {
            Err(_) if self.0.share.is_some() => Ok(Some(Lock { _file: None })),
            taken => taken,
        }
    }

    /// Takes a shared lock for a command that only reads, and so makes no file. Where the lock's
    /// file is absent, or the file system has no locks, it goes on without.
    pub fn try_to_read(&self, name: &str) -> Option<Lock> {
        let file = File::open(self.0.root.work("locks").join(name)).ok();
        match file.as_ref().map(File::try_lock_shared) {
            Some(Err(TryLockError::WouldBlock)) => None,
            _ => Some(Lock { _file: file }),
        }
    }

    /// Held by whatever writes to the dataset under neither the `import` nor the `logs` lock.
    pub fn try_writing(&self) -> Result<Option<Lock>> {
        self.try_shared("writing")
    }

    /// Shuts out every other writer, unless one is at work.
    pub fn try_all(&self) -> Result<Option<Exclusive>> {
        let locks = ["logs", "import", "writing"].into_iter().map(|name| self.try_alone(name));
        let locks = locks.collect::<Result<Option<Vec<Lock>>>>()?;
        Ok(locks.map(|_locks| Exclusive { dataset: self.0.clone(), _locks }))
    }

    /// Waits for a lock that is only ever held for an instant, or for one request to a site.
    pub(in crate::store) fn wait_for(&self, name: &str) -> Result<Option<Lock>> {
        self.take(name, |file| file.lock().map_err(TryLockError::Error))
    }

    /// Takes a lock together with others. It waits only for the instant that `is_held` takes.
    pub(in crate::store) fn wait_to_share(&self, name: &str) -> Result<Lock> {
        match self.take(name, |file| file.lock_shared().map_err(TryLockError::Error)) {
            Err(_) if self.0.share.is_some() => Ok(Lock { _file: None }),
            taken => Ok(taken?.unwrap_or(Lock { _file: None })),
        }
    }

    /// Whether any process has the lock. This makes no file, and without locks the answer is no.
    pub(in crate::store) fn is_held(&self, name: &str) -> bool {
        let path = self.0.root.work("locks").join(name);
        // NFS locks a file for one process only if it is open for writing.
        let file = File::options().append(true).open(&path).or_else(|_| File::open(&path));
        file.is_ok_and(|file| matches!(file.try_lock(), Err(TryLockError::WouldBlock)))
    }

    fn take(&self, name: &str, take: Take) -> Result<Option<Lock>> {
        Ok(locked(&self.0.root, &self.0.root.work("locks").join(name), take)?
            .map(|file| Lock { _file: Some(file) }))
    }
}

/// Opens or makes a file and locks it, unless another process has.
pub fn locked(root: &Root, path: &Path, take: Take) -> Result<Option<File>> {
    root.create_dir(file::parent(path))?;
    let file = File::options().create(true).read(true).append(true).open(path).at(path)?;
    match take(&file) {
        Ok(()) => Ok(Some(file)),
        Err(TryLockError::WouldBlock) => Ok(None),
        Err(TryLockError::Error(cause)) if is_refusal(&cause) => {
            Err(StoreError::NoLocks { path: path.to_owned(), cause })
        }
        Err(TryLockError::Error(error)) => Err(error).at(path),
    }
}
