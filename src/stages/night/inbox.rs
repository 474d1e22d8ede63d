//! Imports the files of an inbox folder that are new or have changed.
//!
//! No file is moved or deleted, so none can be lost. A file is remembered only once all its games
//! are stored, and as it was before they were read: one that was still being written is read again.

use std::collections::{BTreeSet, HashSet};
use std::fs::{self, Metadata};
use std::io;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use xxhash_rust::xxh3::xxh3_64;

use crate::ingest::{self, Input, is_hidden};
use crate::stages::Stop;
use crate::stages::import::{ImportSettings, Imported, import};
use crate::store::{Cursors, Dataset};

/// What was read is kept like a site's cursor, which `verify --mend` forgets when games are lost.
const CURSOR_SITE: &str = "inbox";

/// Returns the number of files that were read, and what came of them. Each is read as if it were
/// named to `import`, whatever its name, except for the night's `own_files`. One that cannot be read
/// to its end is among the `failed_inputs`, and is tried again next time.
pub fn import_inbox(
    dataset: &Dataset,
    folder: &Path,
    own_files: &[&Path],
    settings: &ImportSettings,
    stop: &Stop,
) -> Result<(u64, Imported)> {
    let unreadable = || format!("the inbox {} cannot be read", folder.display());
    let real = folder.canonicalize().with_context(unreadable)?;
    let handle = format!("{:016x}", xxh3_64(real.as_os_str().as_encoded_bytes()));
    let no_input = own_files.iter().copied().chain([dataset.path()]);
    let mut walk = Walk {
        inbox: folder,
        read_before: Cursors(dataset).read(CURSOR_SITE, &handle)?.unwrap_or_default(),
        seen: no_input.filter_map(|path| path.canonicalize().ok()).chain([real]).collect(),
        done: BTreeSet::new(),
        new: Vec::new(),
        errors: Vec::new(),
    };
    walk.folder(folder).with_context(unreadable)?;

    let Walk { mut done, new, errors, .. } = walk;
    let inputs: Vec<Input> = new.iter().map(|(input, _)| input.clone()).collect();
    let mut imported = Imported::default();
    if !inputs.is_empty() {
        imported = import(dataset, &inputs, settings, stop)?;
    }
    for name in std::mem::take(&mut imported.truncated) {
        let error = format!("{name}: a game in it breaks off; get a whole copy, or take it out");
        if imported.unfinished.insert(name) {
            imported.failed_inputs.push(error);
        }
    }
    let whole = new.iter().filter(|(input, _)| !imported.unfinished.contains(input.name()));
    done.extend(whole.map(|(_, stamp)| *stamp));
    Cursors(dataset).save(CURSOR_SITE, &handle, &done)?;
    imported.failed_inputs.extend(errors);
    Ok((inputs.len() as u64, imported))
}

struct Walk<'a> {
    inbox: &'a Path,
    read_before: BTreeSet<u64>,
    /// The real paths so far, so that a symbolic link cannot cause a loop.
    seen: HashSet<PathBuf>,
    /// The stamps of the files that were read before and are still there.
    done: BTreeSet<u64>,
    new: Vec<(Input, u64)>,
    errors: Vec<String>,
}

impl Walk<'_> {
    fn folder(&mut self, folder: &Path) -> io::Result<()> {
        let entries = fs::read_dir(folder)?.map(|entry| Ok(entry?.path()));
        for path in entries.collect::<io::Result<BTreeSet<PathBuf>>>()? {
            if let Err(error) = self.entry(&path) {
                self.errors.push(format!("{}: cannot be read: {error}", path.display()));
            }
        }
        Ok(())
    }

    fn entry(&mut self, path: &Path) -> io::Result<()> {
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        if is_hidden(&name) {
            return Ok(());
        }
        let metadata = fs::metadata(path)?;
        let stamp = self.stamp(path, &metadata);
        if !self.seen.insert(path.canonicalize()?) {
            return Ok(());
        }
        let refuse = |why| format!("{}: {why}", path.display());
        if Dataset::is_at(path) {
            self.errors
                .push(refuse("this is a dataset; merge it with `koga import`, and take it out"));
        } else if metadata.is_dir() {
            self.folder(path)?;
        } else if self.read_before.contains(&stamp) {
            self.done.insert(stamp);
        } else if metadata.is_file() {
            let inputs = ingest::inputs(&[path.to_owned()]).map_err(io::Error::other)?;
            self.new.extend(inputs.into_iter().map(|input| (input, stamp)));
        } else {
            self.errors.push(refuse("this is neither a file nor a folder; take it out"));
        }
        Ok(())
    }

    /// A hash of a file's place in the inbox, its length, and the time at which it was written.
    fn stamp(&self, path: &Path, file: &Metadata) -> u64 {
        let place = path.strip_prefix(self.inbox).unwrap_or(path).as_os_str().as_encoded_bytes();
        let version = format!("/{}/{}/{}", file.len(), file.mtime(), file.mtime_nsec());
        xxh3_64(&[place, version.as_bytes()].concat())
    }
}
