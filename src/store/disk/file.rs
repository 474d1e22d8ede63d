//! Files that change all at once or not at all.

use std::fs::{self, File, Permissions};
use std::io::{self, ErrorKind, Write};
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use serde::Serialize;
use serde::de::DeserializeOwned;
use tempfile::{NamedTempFile, TempDir};

use crate::store::error::{At, Result, damaged};

/// A folder outside the tables where files are written before they are renamed into place.
#[derive(Debug, Clone)]
pub struct Scratch(pub PathBuf);

impl Scratch {
    pub fn file(&self) -> Result<NamedTempFile> {
        create_dir(&self.0)?;
        let mut builder = tempfile::Builder::new();
        builder.permissions(Permissions::from_mode(0o666)).tempfile_in(&self.0).at(&self.0)
    }

    pub fn folder(&self) -> Result<TempDir> {
        create_dir(&self.0)?;
        tempfile::tempdir_in(&self.0).at(&self.0)
    }

    pub fn write(&self, path: &Path, bytes: &[u8]) -> Result<()> {
        let mut file = self.file()?;
        file.write_all(bytes).at(path)?;
        commit(file, path)
    }

    pub fn write_json(&self, path: &Path, value: &impl Serialize) -> Result<()> {
        let text = serde_json::to_string_pretty(value).map_err(io::Error::other).at(path)?;
        self.write(path, (text + "\n").as_bytes())
    }
}

/// Syncs a scratch file and renames it over `path`.
pub fn commit(file: NamedTempFile, path: &Path) -> Result<()> {
    file.as_file().sync_all().at(path)?;
    create_dir(parent(path))?;
    file.persist(path).map_err(|failure| failure.error).at(path)?;
    sync_dir(parent(path))
}

/// Puts the folder `new` at `path`. Whatever was there ends up at `new`.
pub fn swap_folder(new: &Path, path: &Path) -> Result<()> {
    use rustix::fs::{CWD, RenameFlags, renameat_with};
    create_dir(parent(path))?;
    if !path.exists() {
        fs::rename(new, path).at(path)?;
    } else if renameat_with(CWD, new, CWD, path, RenameFlags::EXCHANGE).is_err() {
        // Network file systems cannot exchange. There the folder is absent for an instant.
        let aside = new.with_extension("old");
        fs::rename(path, &aside).at(path)?;
        fs::rename(new, path).at(path)?;
        fs::rename(&aside, new).at(new)?;
    }
    sync_dir(parent(path))
}

/// Makes a folder and its parents so that they outlive a power cut.
pub fn create_dir(path: &Path) -> Result<()> {
    if path.is_dir() {
        return Ok(());
    }
    create_dir(parent(path))?;
    match fs::create_dir(path) {
        Err(error) if error.kind() == ErrorKind::AlreadyExists && path.is_dir() => Ok(()),
        made => made.at(path).and_then(|()| sync_dir(parent(path))),
    }
}

pub fn sync_dir(path: &Path) -> Result<()> {
    File::open(path).and_then(|folder| folder.sync_all()).at(path)
}

pub fn parent(path: &Path) -> &Path {
    path.parent().filter(|parent| !parent.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// Turns "no such file" into `None`.
pub fn if_exists<T>(outcome: io::Result<T>, path: &Path) -> Result<Option<T>> {
    match outcome {
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
        outcome => outcome.map(Some).at(path),
    }
}

/// Removes a file or a folder, if it is there.
pub fn remove(path: &Path) -> Result<()> {
    let outcome = if path.is_dir() { fs::remove_dir_all(path) } else { fs::remove_file(path) };
    if_exists(outcome, path)?.map_or(Ok(()), |()| sync_dir(parent(path)))
}

/// The names in a folder, sorted, without hidden files. A missing folder is empty.
pub fn names_in(folder: &Path) -> Result<Vec<String>> {
    let mut names = Vec::new();
    for entry in if_exists(fs::read_dir(folder), folder)?.into_iter().flatten() {
        let name = entry.at(folder)?.file_name().into_string().ok();
        names.extend(name.filter(|name| !name.starts_with('.')));
    }
    names.sort();
    Ok(names)
}

/// Every file in a folder and below it, hidden ones too, sorted.
pub fn files_under(folder: &Path) -> Result<Vec<PathBuf>> {
    let mut files = Vec::new();
    for entry in if_exists(fs::read_dir(folder), folder)?.into_iter().flatten() {
        let entry = entry.at(folder)?;
        if entry.file_type().at(folder)?.is_dir() {
            files.extend(files_under(&entry.path())?);
        } else {
            files.push(entry.path());
        }
    }
    files.sort();
    Ok(files)
}

pub fn read_json<T: DeserializeOwned>(path: &Path) -> Result<Option<T>> {
    let bytes = if_exists(fs::read(path), path)?;
    bytes.map(|bytes| serde_json::from_slice(&bytes).map_err(|e| damaged(path, e))).transpose()
}

/// Every JSON file of a folder, in the order of their names.
pub fn read_json_folder<T: DeserializeOwned>(folder: &Path) -> Result<Vec<T>> {
    let names = names_in(folder)?.into_iter().filter(|name| name.ends_with(".json"));
    names.filter_map(|name| read_json(&folder.join(name)).transpose()).collect()
}
