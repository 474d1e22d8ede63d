//! What koga keeps in the footer of a Parquet file, and the checksum that guards its bytes.

use std::fs::File;
use std::io;
use std::path::Path;

use parquet::errors::ParquetError;
use parquet::file::metadata::{ParquetMetaData, ParquetMetaDataReader};
use xxhash_rust::xxh3::xxh3_64;

use super::file;
use crate::store::error::{Result, StoreError, damaged};

pub const CHECKSUM_KEY: &str = "koga.checksum";
pub const REVISION_KEY: &str = "koga.revision";
pub const NOTE_KEY: &str = "koga.note";

/// What a file says about itself without its rows being read.
#[derive(Debug, Clone)]
pub struct Footer {
    pub rows: u64,
    pub columns: Vec<String>,
    /// The length and hash of all that precedes the footer.
    checksum: String,
    /// Changes when the rows do. Files that are made from this one record it in their notes. It is
    /// the checksum that the file had when its rows were first written: a migration keeps it.
    pub revision: String,
    /// Each table decides what its notes say.
    pub note: String,
}

impl Footer {
    /// `None` when there is no such file.
    pub fn read(path: &Path) -> Result<Option<Footer>> {
        file::read_with(path, |file| Ok(Footer::of(&read_metadata(&file, path)?)))
    }

    pub fn of(metadata: &ParquetMetaData) -> Footer {
        let metadata = metadata.file_metadata();
        let value = |key: &str| {
            let mut pairs = metadata.key_value_metadata().into_iter().flatten();
            pairs.find(|pair| pair.key == key).and_then(|pair| pair.value.clone())
        };
        let checksum = value(CHECKSUM_KEY).unwrap_or_default();
        let columns = metadata.schema().get_fields().iter();
        Footer {
            rows: metadata.num_rows().unsigned_abs(),
            columns: columns.map(|column| column.name().to_owned()).collect(),
            revision: value(REVISION_KEY).unwrap_or_else(|| checksum.clone()),
            note: value(NOTE_KEY).unwrap_or_default(),
            checksum,
        }
    }

    /// Compares the bytes of the whole file with the checksum.
    pub fn check(&self, bytes: &[u8], path: &Path) -> Result<()> {
        let length = self.checksum.split_once(':').and_then(|(length, _)| length.parse().ok());
        let length: usize = length.ok_or_else(|| damaged(path, "koga did not write it"))?;
        let found = bytes.get(..length).map(|bytes| checksum(length as u64, xxh3_64(bytes)));
        if found.as_ref() == Some(&self.checksum) {
            Ok(())
        } else {
            Err(damaged(path, "its checksum is wrong"))
        }
    }
}

pub fn checksum(length: u64, hash: u64) -> String {
    format!("{length}:{hash:016x}")
}

pub fn read_metadata(file: &File, path: &Path) -> Result<ParquetMetaData> {
    let system_error = |error: &ParquetError| match error {
        ParquetError::External(cause) => cause.downcast_ref::<io::Error>()?.raw_os_error(),
        _ => None,
    };
    // The parquet crate takes a file whose length it cannot learn for an empty one.
    let unreadable = |cause| StoreError::Io { path: path.to_owned(), cause };
    file.metadata().map_err(unreadable)?;
    ParquetMetaDataReader::new().parse_and_finish(file).map_err(|error| {
        match system_error(&error) {
            Some(code) => unreadable(io::Error::from_raw_os_error(code)),
            None => damaged(path, error),
        }
    })
}
