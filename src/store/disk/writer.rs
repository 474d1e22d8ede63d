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
use parquet::file::writer::SerializedFileWriter;
use tempfile::NamedTempFile;
use xxhash_rust::xxh3::Xxh3;

use super::footer::{CHECKSUM_KEY, Footer, NOTE_KEY, REVISION_KEY, checksum};
use super::root::Root;
use super::row::{ROWS_AT_ONCE, Row};
use super::seal;
use crate::store::error::{At, Result};

const ROW_GROUP_ROWS: usize = 1 << 17;
const ROW_GROUP_BYTES: usize = 16 << 20;

/// Writes a file in scratch space. Nothing shows at its path until `commit`.
pub struct Writer<R> {
    root: Root,
    path: PathBuf,
    inner: ArrowWriter<Sink>,
    waiting: Vec<R>,
    /// The rows since the last `end_section`.
    section_rows: u64,
}

impl<R: Row> Writer<R> {
    pub fn create(root: &Root, path: &Path) -> Result<Writer<R>> {
        let inner = arrow_writer::<R, _>(Sink::new(root)?).map_err(io_error).at(path)?;
        let (root, path) = (root.clone(), path.to_owned());
        Ok(Writer { root, path, inner, waiting: Vec::new(), section_rows: 0 })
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

    /// Ends the row group, so that a [`Splicer`](super::splice::Splicer) can copy the rows since the
    /// last call as they are. Returns their number.
    pub fn end_section(&mut self) -> Result<u64> {
        self.encode()?;
        self.inner.flush().map_err(io_error).at(&self.path)?;
        Ok(std::mem::take(&mut self.section_rows))
    }

    fn encode(&mut self) -> Result<()> {
        let batch = record_batch(&self.waiting);
        self.section_rows += self.waiting.len() as u64;
        self.waiting.clear();
        batch.and_then(|batch| self.inner.write(&batch)).map_err(io_error).at(&self.path)
    }

    /// Commits the file as the same rows that the file with the footer `old` has.
    pub fn commit_as(mut self, old: &Footer) -> Result<()> {
        let revision = KeyValue::new(REVISION_KEY.into(), old.revision.clone());
        self.inner.append_key_value_metadata(revision);
        self.commit(&old.note)
    }

    /// Commits the file with no note, and returns its revision.
    pub fn commit_with_revision(mut self) -> Result<String> {
        self.end_section()?;
        let (mut file, _) = self.inner.into_serialized_writer().map_err(io_error).at(&self.path)?;
        file.flush().at(&self.path)?;
        let revision = file.inner().checksum();
        commit_file(&self.root, file, &self.path, "").map(|()| revision)
    }

    /// Renames the finished file over its path, with `note` in its footer.
    pub fn commit(mut self, note: &str) -> Result<()> {
        self.encode()?;
        let (file, _) = self.inner.into_serialized_writer().map_err(io_error).at(&self.path)?;
        commit_file(&self.root, file, &self.path, note)
    }
}

pub(super) fn arrow_writer<R: Row, W: Write + Send>(
    sink: W,
) -> std::result::Result<ArrowWriter<W>, ParquetError> {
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
    // Positions hardly ever repeat.
    properties = properties.set_column_dictionary_enabled("fen".into(), false);
    ArrowWriter::try_new(sink, schema, Some(properties.build()))
}

pub(super) fn record_batch<R: Row>(rows: &[R]) -> std::result::Result<RecordBatch, ParquetError> {
    let schema = R::schema();
    let columns = schema.fields().iter().zip(R::columns(rows, |row| row));
    let columns = columns.map(|(field, column)| (field.name(), column, field.is_nullable()));
    Ok(RecordBatch::try_from_iter_with_nullable(columns)?)
}

/// Writes the footer, with the checksums and `note`, and renames the file over `path`.
pub(super) fn commit_file(
    root: &Root,
    mut file: SerializedFileWriter<Sink>,
    path: &Path,
    note: &str,
) -> Result<()> {
    file.flush().at(path)?;
    let (checksum, rows_end) = (file.inner().checksum(), file.inner().length);
    file.append_key_value_metadata(KeyValue::new(CHECKSUM_KEY.into(), checksum));
    file.append_key_value_metadata(KeyValue::new(NOTE_KEY.into(), note.to_owned()));
    file.append_key_value_metadata(KeyValue::new(seal::KEY.into(), seal::blank(rows_end)));
    let finished = file.into_inner().map_err(io_error).at(path)?.file;
    seal::fill_in(finished.as_file(), rows_end).at(path)?;
    root.commit(finished, path)
}

/// Keeps the system's own error, such as a full disk, in view.
pub(super) fn io_error(error: ParquetError) -> io::Error {
    match error {
        ParquetError::External(cause) => cause.downcast().map_or_else(io::Error::other, |own| *own),
        other => io::Error::other(other),
    }
}

/// A scratch file that hashes what is written to it.
pub(super) struct Sink {
    file: NamedTempFile,
    hash: Box<Xxh3>,
    length: u64,
}

impl Sink {
    pub fn new(root: &Root) -> Result<Sink> {
        Ok(Sink { file: root.scratch_file()?, hash: Box::default(), length: 0 })
    }

    fn checksum(&self) -> String {
        checksum(self.length, self.hash.digest())
    }
}

impl Write for Sink {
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
