//! The `rejects` table: one file for each input that had a game which could not be used.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use xxhash_rust::xxh3::{xxh3_64, xxh3_64_with_seed};

use crate::store::disk::file;
use crate::store::disk::reader::Reader;
use crate::store::disk::row::row;
use crate::store::disk::writer::Writer;
use crate::store::error::Result;
use crate::store::{Dataset, Ledger};

row! {
    pub struct RejectRow {
        pub file: String,
        pub line: i64,
        pub kind: String,
        pub reason: String,
        pub text: String,
    }
}

impl RejectRow {
    fn identity(&self) -> u64 {
        xxh3_64_with_seed(self.text.as_bytes(), self.line.unsigned_abs())
    }
}

/// Adds one input's rejects to those from earlier imports of it, without storing any twice.
pub struct RejectWriter {
    dataset: Dataset,
    path: PathBuf,
    writer: Option<Writer<RejectRow>>,
    seen: HashSet<u64>,
}

impl RejectWriter {
    pub fn new(dataset: &Dataset, input: &str) -> RejectWriter {
        let source = Path::new(input).canonicalize().unwrap_or_else(|_| input.into());
        let name = format!("{:016x}.parquet", xxh3_64(source.as_os_str().as_encoded_bytes()));
        let path = dataset.rejects_folder().join(name);
        RejectWriter { dataset: dataset.clone(), path, writer: None, seen: HashSet::new() }
    }

    pub fn add(&mut self, row: RejectRow) -> Result<()> {
        let is_new = self.seen.insert(row.identity());
        self.writer()?.extend(is_new.then_some(row))
    }

    fn writer(&mut self) -> Result<&mut Writer<RejectRow>> {
        Ok(match &mut self.writer {
            Some(writer) => writer,
            empty => empty.insert(Writer::create(&self.dataset.root, &self.path)?),
        })
    }

    /// Writes the file. An earlier reject for which `stale` is true is dropped, unless this import
    /// has added it again.
    pub fn commit(mut self, stale: impl Fn(&RejectRow) -> bool) -> Result<()> {
        let earlier = Reader::<RejectRow>::checked;
        if self.writer.is_none()
            && !earlier(&self.path)?.any(|old| old.is_ok_and(|old| stale(&old)))
        {
            return Ok(());
        }
        self.writer()?;
        for old in earlier(&self.path)? {
            Some(old?).filter(|old| !stale(old)).map_or(Ok(()), |old| self.add(old))?;
        }
        self.writer.map_or(Ok(()), |writer| writer.commit(""))?;
        Ledger(&self.dataset).enter(&self.path)
    }
}

pub fn reject_files(dataset: &Dataset) -> Result<Vec<PathBuf>> {
    let files = file::files_under(&dataset.rejects_folder())?;
    Ok(files.into_iter().filter(|path| file::is_parquet(path)).collect())
}

/// Replaces each reject with what `change` returns for it, or drops it if that is `None`.
pub fn change_rejects(
    dataset: &Dataset,
    change: impl Fn(RejectRow) -> Option<RejectRow>,
) -> Result<()> {
    for path in reject_files(dataset)? {
        let (mut writer, mut is_changed) = (Writer::create(&dataset.root, &path)?, false);
        for old in Reader::<RejectRow>::checked(&path)? {
            let old = old?;
            let new = change(old.clone());
            is_changed |= new != Some(old);
            writer.extend(new)?;
        }
        if is_changed {
            writer.commit("")?;
        }
    }
    Ok(())
}
