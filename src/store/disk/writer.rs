//! Writes one Parquet file of rows.

use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use arrow_array::RecordBatch;
use arrow_schema::DataType;
use parquet::arrow::ArrowWriter;
use parquet::basic::{Compression, ZstdLevel};
use parquet::errors::ParquetError;
use parquet::file::metadata::KeyValue;
use parquet::file::properties::{EnabledStatistics, WriterProperties};
use tempfile::NamedTempFile;
use xxhash_rust::xxh3::Xxh3;

use super::footer::{CHECKSUM_KEY, Footer, NOTE_KEY, REVISION_KEY, checksum};
use super::root::Root;
use super::row::{ROWS_AT_ONCE, Row};
use crate::store::error::{At, Result};

const ROW_GROUP_ROWS: usize = 1 << 17;
const ROW_GROUP_BYTES: usize = 16 << 20;

/// Writes a file in scratch space. Nothing shows at its path until `commit`.
pub struct Writer<R> {
    root: Root,
    path: PathBuf,
    inner: ArrowWriter<Hashing<NamedTempFile>>,
    waiting: Vec<R>,
}

impl<R: Row> Writer<R> {
    pub fn create(root: &Root, path: &Path) -> Result<Writer<R>> {
        let schema = Arc::new(R::schema());
        let mut properties = WriterProperties::builder()
            .set_compression(Compression::ZSTD(ZstdLevel::default()))
            .set_statistics_enabled(EnabledStatistics::Chunk)
            .set_max_row_group_row_count(Some(ROW_GROUP_ROWS))
            .set_max_row_group_bytes(Some(ROW_GROUP_BYTES));
        // No table is sorted by a text, so its least and greatest would spare readers little.
        for text in schema.fields().iter().filter(|field| *field.data_type() == DataType::Utf8) {
            let column = text.name().as_str().into();
            properties = properties.set_column_statistics_enabled(column, EnabledStatistics::None);
        }
        let sink = Hashing::new(root.scratch_file()?);
        let inner = ArrowWriter::try_new(sink, schema, Some(properties.build()));
        let inner = inner.map_err(io_error).at(path)?;
        Ok(Writer { root: root.clone(), path: path.to_owned(), inner, waiting: Vec::new() })
    }

    pub fn extend(&mut self, rows: impl IntoIterator<Item = R>) -> Result<()> {
        for row in rows {
            self.waiting.push(row);
            if self.waiting.len() == ROWS_AT_ONCE {
                self.encode()?;
            }
        }
        Ok(())
    }

    /// Adds rows that are read from another file.
    pub fn copy(&mut self, mut rows: impl Iterator<Item = Result<R>>) -> Result<()> {
        rows.try_for_each(|row| self.extend([row?]))
    }

    fn encode(&mut self) -> Result<()> {
        let schema = R::schema();
        let columns = schema.fields().iter().zip(R::columns(&self.waiting, |row| row));
        let batch = RecordBatch::try_from_iter_with_nullable(
            columns.map(|(field, column)| (field.name(), column, field.is_nullable())),
        );
        self.waiting.clear();
        let batch = batch.map_err(io::Error::other).at(&self.path)?;
        self.inner.write(&batch).map_err(io_error).at(&self.path)
    }

    /// Commits the file as the same rows that the file with the footer `old` has.
    pub fn commit_as(mut self, old: &Footer) -> Result<()> {
        let revision = KeyValue::new(REVISION_KEY.into(), old.revision.clone());
        self.inner.append_key_value_metadata(revision);
        self.commit(&old.note)
    }

    /// Renames the finished file over its path, with `note` in its footer.
    pub fn commit(mut self, note: &str) -> Result<()> {
        self.encode()?;
        self.inner.flush().map_err(io_error).and_then(|()| self.inner.sync()).at(&self.path)?;
        let checksum = self.inner.inner().checksum();
        self.inner.append_key_value_metadata(KeyValue::new(CHECKSUM_KEY.into(), checksum));
        self.inner.append_key_value_metadata(KeyValue::new(NOTE_KEY.into(), note.to_owned()));
        let sink = self.inner.into_inner().map_err(io_error).at(&self.path)?;
        self.root.commit(sink.file, &self.path)
    }
}

/// Keeps the system's own error, such as a full disk, in view.
fn io_error(error: ParquetError) -> io::Error {
    match error {
        ParquetError::External(cause) => io::Error::other(cause),
        other => io::Error::other(other),
    }
}

struct Hashing<W> {
    file: W,
    hash: Box<Xxh3>,
    length: u64,
}

impl<W> Hashing<W> {
    fn new(file: W) -> Hashing<W> {
        Hashing { file, hash: Box::default(), length: 0 }
    }

    fn checksum(&self) -> String {
        checksum(self.length, self.hash.digest())
    }
}

impl<W: Write> Write for Hashing<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let written = self.file.write(bytes)?;
        self.hash.update(&bytes[..written]);
        self.length += written as u64;
        Ok(written)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.file.flush()
    }
}
