//! Copies a dataset while other processes may be writing to it, and takes no lock.
//!
//! koga never changes a file of a table, but renames a new one over it. So a hard link keeps the
//! file as it was. The files are linked and then listed again, until a listing finds nothing
//! changed: the copy is then the dataset as it was at one instant.

use std::collections::{BTreeMap, BTreeSet};
use std::os::unix::fs::symlink;
use std::path::{self, Path, PathBuf};
use std::time::Duration;
use std::{fs, thread};

use chrono::{DateTime, Utc};
use serde::Serialize;

use super::listing::{FileVersions, Links, Listing};
use super::local_paths::remove_local_paths;
use super::verify::lost_or_damaged;
use crate::store::disk::file;
use crate::store::disk::root::Root;
use crate::store::error::{At, Result, StoreError, unless_damaged};
use crate::store::layout::{LEDGER, SNAPSHOT_CARD, SNAPSHOT_RECORD};
use crate::store::{Dataset, Runs, dataset_reserving};

/// A dataset that has changed between this many listings in a row is given up on.
const LISTINGS: usize = 500;
/// How long `classify` is given to commit the next of a batch's files.
const CLASSIFY_WAIT: Duration = Duration::from_secs(2);
const POLL: Duration = Duration::from_millis(100);

/// When a snapshot was made. It is kept in the snapshot's folder.
#[derive(Debug, Serialize)]
pub struct Snapshot {
    pub taken: DateTime<Utc>,
    pub koga_version: &'static str,
    pub files: u64,
    /// The bytes that had to be copied. The rest is shared with the source by hard links.
    pub bytes_copied: u64,
    /// What lies in the dataset's folder and is not koga's. The copy does not even name it.
    #[serde(skip)]
    pub left_out: Vec<PathBuf>,
}

/// The copy appears at `target` whole or not at all. `target` must be absent or an empty folder.
/// `card` describes the copy for its readers.
pub fn snapshot(
    dataset: &Dataset,
    target: &Path,
    card: impl Fn(&Dataset) -> Result<String>,
) -> Result<Snapshot> {
    let left_out = Listing::of(&dataset.root, Links::LeaveOut)?.foreign;
    let source = dataset.path().canonicalize().at(dataset.path())?;
    let partial = partial_folder(&source, target)?;
    file::remove(&partial)?;
    let copy = Root::create(&partial)?;
    let finish = || {
        let (files, bytes_copied) = copy_until_still(&dataset.root, &copy)?;
        let copied = Dataset::open(copy.path())?;
        if let Some(damage) = lost_or_damaged(&copied)?.into_iter().next() {
            let path = dataset.root.join(damage.file);
            return Err(StoreError::NotWhole { path, problem: damage.problem });
        }
        remove_local_paths(&copied)?;
        copy.write(&copy.join(SNAPSHOT_CARD), card(&copied)?.as_bytes())?;
        let koga_version = env!("CARGO_PKG_VERSION");
        let snapshot = Snapshot { taken: Utc::now(), koga_version, files, bytes_copied, left_out };
        copy.write_json(&copy.join(SNAPSHOT_RECORD), &snapshot)?;
        fs::rename(&partial, target).at(target)?;
        file::sync_dir(file::parent(target)).map(|()| snapshot)
    };
    finish().inspect_err(|_| drop(fs::remove_dir_all(&partial)))
}

/// The hidden folder beside `target` in which the copy is built.
fn partial_folder(source: &Path, target: &Path) -> Result<PathBuf> {
    let refuse = |why| StoreError::BadSnapshotTarget { path: target.to_owned(), why };
    if target.exists() && !fs::read_dir(target).is_ok_and(|mut entries| entries.next().is_none()) {
        return Err(refuse("it exists, and is not an empty folder"));
    }
    let absolute = path::absolute(target).at(target)?;
    let nearest = absolute.ancestors().find_map(|folder| folder.canonicalize().ok());
    if nearest.is_some_and(|folder| folder.starts_with(source)) {
        return Err(refuse("it lies inside the dataset"));
    }
    if dataset_reserving(target).is_some() {
        return Err(refuse("it lies among the files of another dataset"));
    }
    let name = target.file_name().ok_or_else(|| refuse("it does not end in a name"))?;
    Ok(target.with_file_name(format!(".{}.koga-partial", name.display())))
}

/// Returns the number of files, and the bytes of those that could not be linked.
fn copy_until_still(source: &Root, copy: &Root) -> Result<(u64, u64)> {
    let (mut copied, mut bytes) = (FileVersions::new(), BTreeMap::new());
    for _ in 0..LISTINGS {
        let mut now = list(source)?;
        if now == copied && !(has_half_written_run(copy)? && changes_soon(source, &now)?) {
            let folders: BTreeSet<&Path> = now.keys().map(|path| file::parent(path)).collect();
            folders.into_iter().try_for_each(|folder| file::sync_dir(&copy.join(folder)))?;
            return Ok((now.len() as u64, now.keys().filter_map(|path| bytes.get(path)).sum()));
        }
        for path in copied.keys().filter(|path| !now.contains_key(*path)) {
            file::remove(&copy.join(path))?;
            // An empty folder would pass for an analysis or a run.
            let mut folders = path.ancestors().skip(1).filter(|up| up.file_name().is_some());
            folders.all(|folder| fs::remove_dir(copy.join(folder)).is_ok());
        }
        for (path, version) in now.iter_mut().filter(|(path, new)| copied.get(*path) != Some(new)) {
            match copy_file(source, copy, path) {
                Ok(size) => drop(bytes.insert(path.clone(), size)),
                // The file was replaced or deleted meanwhile, and the next listing will differ.
                Err(_) if list(source)?.get(path) != Some(version) => *version = Default::default(),
                Err(error) => return Err(error),
            }
        }
        copied = now;
    }
    Err(StoreError::NeverStill(source.path().to_owned()))
}

/// Returns the bytes that were copied. A log grows in place, and a person may edit a file of
/// settings in place, so those two kinds are never linked.
fn copy_file(source: &Root, copy: &Root, path: &Path) -> Result<u64> {
    let (from, to) = (source.join(path), copy.join(path));
    let is_bookkeeping = path.starts_with("work") || path.starts_with(LEDGER);
    if path.starts_with("work/logs") || !(file::is_parquet(path) || is_bookkeeping) {
        copy.copy(&from, &to)?;
    } else if copy.link_or_copy(&from, &to)? {
        return Ok(0);
    }
    Ok(fs::metadata(&to).at(&to)?.len())
}

fn list(root: &Root) -> Result<FileVersions> {
    Ok(Listing::of(root, Links::LeaveOut)?.files)
}

/// Whether the copy was made between the commits of one batch's files.
fn has_half_written_run(copy: &Root) -> Result<bool> {
    let dataset = Dataset::open(copy.path())?;
    for name in Runs(&dataset).names()? {
        if let Some(run) = unless_damaged(Runs(&dataset).open(&name))?.flatten()
            && !run.is_fully_written()?
        {
            return Ok(true);
        }
    }
    Ok(false)
}

/// Tells a `classify` that is under way from one that was killed.
fn changes_soon(root: &Root, listing: &FileVersions) -> Result<bool> {
    let runs = |listing: &FileVersions| {
        FileVersions::from_iter(
            listing.clone().into_iter().filter(|(path, _)| path.starts_with("runs")),
        )
    };
    for _ in 0..CLASSIFY_WAIT.as_millis() / POLL.as_millis() {
        thread::sleep(POLL);
        if runs(&list(root)?) != runs(listing) {
            return Ok(true);
        }
    }
    Ok(false)
}

/// Makes `folder` a dataset of symbolic links to the files of `dataset`, for a trial. What is written
/// there replaces links, and leaves the files themselves alone.
pub fn trial_copy(dataset: &Dataset, folder: &Path) -> Result<Dataset> {
    let source = dataset.path().canonicalize().at(dataset.path())?;
    let copy = Root::create(folder)?;
    for path in Listing::of(&dataset.root, Links::Follow)?.files.keys() {
        let link = copy.join(path);
        copy.create_dir(file::parent(&link))?;
        symlink(source.join(path), &link).at(&link)?;
    }
    Dataset::open(folder)
}
