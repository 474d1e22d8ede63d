//! What each import read, and under which filters.

use std::path::PathBuf;

use chrono::{DateTime, Utc};
use serde::{Deserialize, Serialize};
use serde_json::{Value as Json, json};
use xxhash_rust::xxh3::xxh3_64;

use crate::store::disk::file;
use crate::store::error::Result;
use crate::store::{Dataset, Ledger, RemovedPlayers};

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct ImportRecord {
    pub koga_version: String,
    /// When an import like this one first ran.
    pub time: DateTime<Utc>,
    pub inputs: Vec<InputRecord>,
    /// The conditions that were set, with a sample's share and seed.
    pub filter: Json,
    pub limit: Option<u64>,
    pub keep_legal_prefix: bool,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct InputRecord {
    /// A file's or a dataset's name without its folder, or a site.
    pub name: String,
    pub bytes: Option<u64>,
    /// Of a file as it is on disk. For a dataset it is a hash of its files of games.
    pub sha256: Option<String>,
    pub read_to_end: bool,
}

impl ImportRecord {
    fn without(&self, removed: &RemovedPlayers) -> ImportRecord {
        let mut record = self.clone();
        if let Some(Json::Array(players)) = record.filter.get_mut("players") {
            players.retain(|name| !name.as_str().is_some_and(|name| removed.has(&name.into())));
        }
        for input in &mut record.inputs {
            removed.scrub_file_name(&mut input.name);
        }
        record
    }
}

/// The records of a dataset's imports.
pub struct Imports<'a>(pub &'a Dataset);

impl Imports<'_> {
    /// The oldest first.
    pub fn all(&self) -> Result<Vec<ImportRecord>> {
        let mut records: Vec<ImportRecord> = file::read_json_folder(&self.folder())?;
        records.sort_by_key(|record| record.time);
        Ok(records)
    }

    /// Adds a record, unless one that differs only in its time is there.
    pub fn record(&self, record: &ImportRecord) -> Result<()> {
        let record = &record.without(&RemovedPlayers::read(self.0)?);
        let path = self.file(record);
        if path.exists() {
            Ledger(self.0).enter(&path)
        } else {
            Ledger(self.0).write_record(&path, record)
        }
    }

    /// Takes the removed players' names out of the stored records.
    pub(in crate::store) fn scrub(&self) -> Result<()> {
        let removed = RemovedPlayers::read(self.0)?;
        for old in self.all()?.iter().filter(|&old| old.without(&removed) != *old) {
            self.record(old)?;
            Ledger(self.0).remove_record(&self.file(old))?;
        }
        Ok(())
    }

    pub(in crate::store) fn folder(&self) -> PathBuf {
        self.0.root.join("imports")
    }

    fn file(&self, record: &ImportRecord) -> PathBuf {
        let timeless = json!(ImportRecord { time: DateTime::UNIX_EPOCH, ..record.clone() });
        self.folder().join(format!("{:016x}.json", xxh3_64(timeless.to_string().as_bytes())))
    }
}
