//! What koga keeps in the footer of a Parquet file, and the checksum that guards its rows.

use std::fs::File;
use std::os::unix::fs::FileExt;
use std::path::Path;

use parquet::file::metadata::{ParquetMetaData, ParquetMetaDataReader};
use xxhash_rust::xxh3::xxh3_64;

use super::decoding::decoded;
use super::{file, seal};
use crate::store::error::{At, Result, damaged};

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
    /// Whether the footer has a checksum of its own, as it has from format 3 on.
    pub is_sealed: bool,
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
            is_sealed: value(seal::KEY).is_some(),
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

/// The footer is checked against its seal before it is decoded.
pub fn read_metadata(file: &File, path: &Path) -> Result<ParquetMetaData> {
    let length = file.metadata().at(path)?.len();
    let last_bytes = |count: u64| {
        let start = length.checked_sub(count).ok_or_else(|| damaged(path, "it is too short"))?;
        let mut bytes = vec![0; count as usize];
        file.read_exact_at(&mut bytes, start).at(path).map(|()| bytes)
    };
    // A Parquet file ends with its footer, the footer's length, and the format's name.
    let &[a, b, c, d, b'P', b'A', b'R', b'1'] = &last_bytes(8)?[..] else {
        return Err(damaged(path, "it does not end as a Parquet file does"));
    };
    let footer_length = u32::from_le_bytes([a, b, c, d]);
    let footer = last_bytes(u64::from(footer_length) + 8)?;
    if let Some(start) = seal::start(&footer)
        && !seal::is_intact(last_bytes(length.saturating_sub(start))?)
    {
        return Err(damaged(path, "the checksum of its footer is wrong"));
    }
    let footer = &footer[..footer_length as usize];
    let metadata = decoded(path, || ParquetMetaDataReader::decode_metadata(footer))?;
    // A reader stops at the file's own number of rows, and would lose the rest without an error.
    let rows = metadata.row_groups().iter().map(|group| i128::from(group.num_rows()));
    if rows.sum::<i128>() != metadata.file_metadata().num_rows().into() {
        return Err(damaged(path, "its footer gives two numbers of rows"));
    }
    Ok(metadata)
}
