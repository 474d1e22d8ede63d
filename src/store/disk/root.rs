//! The root folder of a dataset. Every file and folder in it is created through this module.
//!
//! Everything is written in `work/scratch`, synced and renamed, so it appears whole or not at all.

use std::fs::{self, File, Metadata, Permissions};
use std::io::{self, ErrorKind, Write};
use std::os::unix::fs::{MetadataExt, PermissionsExt};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde::Serialize;
use tempfile::{NamedTempFile, TempDir};

use super::file::{self, parent, sync_dir};
use crate::store::error::{At, Result, StoreError};

#[derive(Debug, Clone)]
pub struct Root {
    path: PathBuf,
    /// The folder that was at the path when it was opened.
    opened: Arc<File>,
    scratch: PathBuf,
}

impl Root {
    /// `None` when there is no such folder.
    pub fn open(path: &Path) -> Result<Option<Root>> {
        let opened = file::if_exists(File::open(path), path)?;
        Ok(opened.map(|opened| Root::of(path, opened)))
    }

    pub fn create(path: &Path) -> Result<Root> {
        fs::create_dir_all(path).at(path)?;
        sync_dir(parent(path))?;
        Ok(Root::of(path, File::open(path).at(path)?))
    }

    fn of(path: &Path, opened: File) -> Root {
        Root { path: path.to_owned(), opened: Arc::new(opened), scratch: path.join("work/scratch") }
    }

    /// The same folder, for a writer that keeps its unfinished files in a place of their own.
    pub fn with_scratch(self, scratch: PathBuf) -> Root {
        Root { scratch, ..self }
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    pub fn join(&self, name: impl AsRef<Path>) -> PathBuf {
        self.path.join(name)
    }

    /// A folder for koga's own bookkeeping.
    pub fn work(&self, name: &str) -> PathBuf {
        self.path.join("work").join(name)
    }

    /// A path as seen from this folder.
    pub fn within<'a>(&self, path: &'a Path) -> &'a Path {
        path.strip_prefix(&self.path).unwrap_or(path)
    }

    /// Fails if the folder has been moved, deleted or replaced. Its files would then look absent.
    pub fn check_in_place(&self) -> Result<()> {
        let identity = |folder: Metadata| (folder.dev(), folder.ino());
        match file::if_exists(fs::metadata(&self.path), &self.path)?.map(identity) {
            Some(now) if self.opened.metadata().is_ok_and(|own| identity(own) == now) => Ok(()),
            _ => Err(StoreError::Moved(self.path.clone())),
        }
    }

    /// Makes a folder and its parents so that they outlive a power cut. It never makes the root.
    pub fn create_dir(&self, path: &Path) -> Result<()> {
        self.check_in_place()?;
        if path == self.path || path.is_dir() {
            return Ok(());
        }
        self.create_dir(parent(path))?;
        match fs::create_dir(path) {
            Err(error) if error.kind() == ErrorKind::AlreadyExists && path.is_dir() => Ok(()),
            made => made.at(path).and_then(|()| sync_dir(parent(path))),
        }
    }

    pub fn scratch_file(&self) -> Result<NamedTempFile> {
        let (scratch, mut builder) = (&self.scratch, tempfile::Builder::new());
        self.create_dir(scratch)?;
        builder.permissions(Permissions::from_mode(0o666)).tempfile_in(scratch).at(scratch)
    }

    pub fn scratch_folder(&self) -> Result<TempDir> {
        self.create_dir(&self.scratch)?;
        tempfile::tempdir_in(&self.scratch).at(&self.scratch)
    }

    pub fn write(&self, path: &Path, bytes: &[u8]) -> Result<()> {
        let mut file = self.scratch_file()?;
        file.write_all(bytes).at(path)?;
        self.commit(file, path)
    }

    pub fn write_json(&self, path: &Path, value: &impl Serialize) -> Result<()> {
        let text = serde_json::to_string_pretty(value).map_err(io::Error::other).at(path)?;
        self.write(path, (text + "\n").as_bytes())
    }

    /// Syncs a scratch file and renames it over `path`.
    pub fn commit(&self, file: NamedTempFile, path: &Path) -> Result<()> {
        file::synced(file.as_file().sync_all(), path)?;
        self.create_dir(parent(path))?;
        file.persist(path).map_err(|failure| failure.error).at(path)?;
        sync_dir(parent(path))
    }

    pub fn copy(&self, source: &Path, path: &Path) -> Result<()> {
        let (mut from, mut copy) = (File::open(source).at(source)?, self.scratch_file()?);
        io::copy(&mut from, copy.as_file_mut()).at(path)?;
        self.commit(copy, path)
    }

    /// Puts a file at `path` as a hard link to `source` or, where links cannot be made, as a copy.
    /// Returns whether it is a link. The caller syncs the folder.
    pub fn link_or_copy(&self, source: &Path, path: &Path) -> Result<bool> {
        self.create_dir(parent(path))?;
        file::remove(path)?;
        let is_linked = fs::canonicalize(source).and_then(|real| fs::hard_link(real, path)).is_ok();
        if !is_linked {
            self.copy(source, path)?;
        }
        Ok(is_linked)
    }

    /// Puts the folder `new` at `path`. Whatever was there ends up at `new`.
    pub fn swap_folder(&self, new: &Path, path: &Path) -> Result<()> {
        use rustix::fs::{CWD, RenameFlags, renameat_with};
        self.create_dir(parent(path))?;
        if !path.exists() {
            fs::rename(new, path).at(path)?;
        } else if renameat_with(CWD, new, CWD, path, RenameFlags::EXCHANGE).is_err() {
            // Network file systems cannot exchange. There the folder is absent for an instant.
            let aside = aside_of(new);
            file::remove(&aside)?;
            fs::rename(path, &aside).at(path)?;
            fs::rename(new, path).at(path)?;
            fs::rename(&aside, new).at(new)?;
        }
        sync_dir(parent(path))
    }

    /// Completes a `swap_folder` that was killed in the instant in which `path` is absent.
    pub fn finish_swap(&self, new: &Path, path: &Path) -> Result<()> {
        if aside_of(new).exists() && !path.exists() { self.swap_folder(new, path) } else { Ok(()) }
    }

    /// Takes a folder out of the dataset all at once.
    pub fn discard_folder(&self, folder: &Path) -> Result<()> {
        let bin = self.scratch_folder()?;
        let moved = file::if_exists(fs::rename(folder, bin.path().join("gone")), folder)?;
        moved.map_or(Ok(()), |()| sync_dir(parent(folder)))
    }
}

fn aside_of(folder: &Path) -> PathBuf {
    folder.with_added_extension("~old")
}
