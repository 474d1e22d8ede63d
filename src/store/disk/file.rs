//! Reading, listing and removing plain files.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Read};
use std::path::{Path, PathBuf};

use serde::de::DeserializeOwned;

use crate::store::error::{At, Result, StoreError, damaged, is_refusal};

/// How often a file is opened before koga gives up on reading it between two replacements.
const OPENINGS: usize = 20;

/// Opens a file and hands it to `read`; `None` when there is no such file.
///
/// On NFS, an open file that another machine replaces can no longer be read. It is then opened
/// again, and `read` starts over.
pub fn read_with<T>(path: &Path, mut read: impl FnMut(File) -> Result<T>) -> Result<Option<T>> {
    let mut openings = 0;
    loop {
        openings += 1;
        match if_exists(File::open(path), path).and_then(|file| file.map(&mut read).transpose()) {
            Err(StoreError::Io { cause, .. })
                if cause.kind() == ErrorKind::StaleNetworkFileHandle && openings < OPENINGS => {}
            outcome => return outcome,
        }
    }
}

pub fn read(path: &Path) -> Result<Option<Vec<u8>>> {
    read_with(path, |mut file| {
        let mut bytes = Vec::new();
        file.read_to_end(&mut bytes).at(path).map(|_| bytes)
    })
}

pub fn read_json<T: DeserializeOwned>(path: &Path) -> Result<Option<T>> {
    let parse = |bytes: Vec<u8>| serde_json::from_slice(&bytes).map_err(|e| damaged(path, e));
    read(path)?.map(parse).transpose()
}

/// Every JSON file of a folder, in the order of their names.
pub fn read_json_folder<T: DeserializeOwned>(folder: &Path) -> Result<Vec<T>> {
    let names = names_in(folder)?.into_iter().filter(|name| name.ends_with(".json"));
    names.filter_map(|name| read_json(&folder.join(name)).transpose()).collect()
}

pub fn sync_dir(path: &Path) -> Result<()> {
    synced(File::open(path).at(path)?.sync_all(), path)
}

/// Tells a file system that cannot sync at all from one on which this sync failed.
pub fn synced(outcome: io::Result<()>, path: &Path) -> Result<()> {
    match outcome {
        Err(cause) if is_refusal(&cause) => Err(StoreError::NoSync { path: path.into(), cause }),
        outcome => outcome.at(path),
    }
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

/// The paths at which there is nothing. One that cannot be looked at is an error, and not absent.
pub fn absent(paths: impl Iterator<Item = PathBuf>) -> Result<Vec<PathBuf>> {
    let keep = |path: PathBuf| Ok((!path.try_exists().at(&path)?).then_some(path));
    paths.filter_map(|path| keep(path).transpose()).collect()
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

pub fn is_parquet(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension == "parquet")
}
