//! Reading and writing one Parquet file of rows.

use std::fs::File;
use std::io::{self, BufReader, Read, Seek, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use arrow_array::RecordBatch;
use arrow_schema::{ArrowError, DataType};
use parquet::arrow::arrow_reader::{
    ArrowPredicateFn, ParquetRecordBatchReader, ParquetRecordBatchReaderBuilder, RowFilter,
};
use parquet::arrow::{ArrowWriter, ProjectionMask};
use parquet::basic::{Compression, ZstdLevel};
use parquet::errors::ParquetError;
use parquet::file::metadata::{KeyValue, ParquetMetaDataReader};
use parquet::file::properties::{EnabledStatistics, WriterProperties};
use parquet::schema::types::SchemaDescriptor;
use tempfile::NamedTempFile;
use xxhash_rust::xxh3::Xxh3;

use super::file::{self, Scratch};
use super::row::Decoded;
use crate::store::Row;
use crate::store::error::{At, Result, damaged};

const ROWS_AT_ONCE: usize = 2048;
const ROW_GROUP_ROWS: usize = 1 << 17;
const ROW_GROUP_BYTES: usize = 16 << 20;
const CHECKSUM_KEY: &str = "koga.checksum";
const NOTE_KEY: &str = "koga.note";

/// What a file says about itself without its rows being read.
#[derive(Debug, Clone)]
pub struct Footer {
    pub rows: u64,
    /// The length and hash of all that precedes the footer. It changes when the rows do.
    pub checksum: String,
    pub note: String,
}

impl Footer {
    /// `None` when there is no such file.
    pub fn read(path: &Path) -> Result<Option<Footer>> {
        file::if_exists(File::open(path), path)?.map(|file| Footer::of(&file, path)).transpose()
    }

    fn of(file: &File, path: &Path) -> Result<Footer> {
        let metadata =
            ParquetMetaDataReader::new().parse_and_finish(file).map_err(|e| damaged(path, e))?;
        let metadata = metadata.file_metadata();
        let value = |key: &str| {
            let mut pairs = metadata.key_value_metadata().into_iter().flatten();
            pairs
                .find(|pair| pair.key == key)
                .and_then(|pair| pair.value.clone())
                .unwrap_or_default()
        };
        let rows = metadata.num_rows().unsigned_abs();
        Ok(Footer { rows, checksum: value(CHECKSUM_KEY), note: value(NOTE_KEY) })
    }
}

/// Compares a file's bytes with the checksum in its footer.
fn check(mut file: &File, path: &Path) -> Result<()> {
    let noted = Footer::of(file, path)?.checksum;
    let length = noted.split_once(':').and_then(|(length, _)| length.parse().ok());
    let length = length.ok_or_else(|| damaged(path, "koga did not write it"))?;
    file.rewind().at(path)?;
    let mut sum = Hashing::new(io::sink());
    io::copy(&mut BufReader::with_capacity(1 << 16, file.take(length)), &mut sum).at(path)?;
    if sum.checksum() == noted { Ok(()) } else { Err(damaged(path, "its checksum is wrong")) }
}

/// Checks a file's checksum, and that all of its rows can be decoded. Returns their number.
pub fn check_whole(path: &Path) -> Result<u64> {
    let file = File::open(path).at(path)?;
    check(&file, path)?;
    let reader = ParquetRecordBatchReaderBuilder::try_new(file).and_then(|builder| builder.build());
    let batches = reader.map_err(|error| damaged(path, error))?;
    batches.map(|batch| Ok(batch.map_err(|error| damaged(path, error))?.num_rows() as u64)).sum()
}

/// Writes a file in scratch space. Nothing shows at its path until `commit`.
pub struct Writer<R> {
    path: PathBuf,
    inner: ArrowWriter<Hashing<NamedTempFile>>,
    waiting: Vec<R>,
}

impl<R: Row> Writer<R> {
    pub fn create(scratch: &Scratch, path: PathBuf) -> Result<Writer<R>> {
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
        let sink = Hashing::new(scratch.file()?);
        let inner = ArrowWriter::try_new(sink, schema, Some(properties.build()));
        Ok(Writer { inner: inner.map_err(io_error).at(&path)?, path, waiting: Vec::new() })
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

    fn encode(&mut self) -> Result<()> {
        let schema = R::schema();
        let columns = schema.fields().iter().zip(R::columns(&self.waiting));
        let batch = RecordBatch::try_from_iter_with_nullable(
            columns.map(|(field, column)| (field.name(), column, field.is_nullable())),
        );
        self.waiting.clear();
        let batch = batch.map_err(io::Error::other).at(&self.path)?;
        self.inner.write(&batch).map_err(io_error).at(&self.path)
    }

    /// Renames the finished file over its path, with `note` in its footer.
    pub fn commit(mut self, note: &str) -> Result<()> {
        self.encode()?;
        self.inner.flush().map_err(io_error).and_then(|()| self.inner.sync()).at(&self.path)?;
        let checksum = self.inner.inner().checksum();
        self.inner.append_key_value_metadata(KeyValue::new(CHECKSUM_KEY.into(), checksum));
        self.inner.append_key_value_metadata(KeyValue::new(NOTE_KEY.into(), note.to_owned()));
        let sink = self.inner.into_inner().map_err(io_error).at(&self.path)?;
        file::commit(sink.file, &self.path)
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
        format!("{}:{:016x}", self.length, self.hash.digest())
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

/// The rows of a file, a few thousand in memory at a time. A missing file has none.
pub struct Reader<R> {
    path: PathBuf,
    batches: Option<ParquetRecordBatchReader>,
    decode: fn(&RecordBatch) -> Decoded<Vec<R>>,
    rows: std::vec::IntoIter<R>,
}

impl<R: Row> Reader<R> {
    pub(in crate::store) fn open(path: PathBuf) -> Result<Reader<R>> {
        Reader::of(file::if_exists(File::open(&path), &path)?, path, |_| None)
    }

    /// The rows whose columns `K` are `wanted`. The other columns of the rest are not decoded.
    pub(in crate::store) fn filtered<K: Row>(
        path: PathBuf,
        wanted: impl Fn(&K) -> bool + Send + 'static,
    ) -> Result<Reader<R>> {
        let test = move |batch: RecordBatch| match K::from_batch(&batch) {
            Ok(keys) => Ok(keys.iter().map(|key| Some(wanted(key))).collect()),
            Err(column) => Err(ArrowError::SchemaError(unreadable(column))),
        };
        Reader::of(file::if_exists(File::open(&path), &path)?, path, |stored| {
            Some(RowFilter::new(vec![Box::new(ArrowPredicateFn::new(mask::<K>(stored), test))]))
        })
    }

    /// Checks every byte first, so that damage is never copied into a new file.
    pub(in crate::store) fn checked(path: PathBuf) -> Result<Reader<R>> {
        let file = file::if_exists(File::open(&path), &path)?;
        file.iter().try_for_each(|file| check(file, &path))?;
        Reader::of(file, path, |_| None)
    }

    fn of(
        file: Option<File>,
        path: PathBuf,
        filter: impl FnOnce(&SchemaDescriptor) -> Option<RowFilter>,
    ) -> Result<Reader<R>> {
        let batches = file.map(|file| {
            let mut builder = ParquetRecordBatchReaderBuilder::try_new(file)?;
            if let Some(filter) = filter(builder.parquet_schema()) {
                builder = builder.with_row_filter(filter);
            }
            let projection = mask::<R>(builder.parquet_schema());
            builder.with_projection(projection).with_batch_size(ROWS_AT_ONCE).build()
        });
        let batches = batches.transpose().map_err(|error| damaged(&path, error))?;
        Ok(Reader { path, batches, decode: R::from_batch, rows: Vec::new().into_iter() })
    }

    /// Reads the same columns as something other than one item a row.
    pub(in crate::store) fn decoded_by<T>(
        self,
        decode: fn(&RecordBatch) -> Decoded<Vec<T>>,
    ) -> Reader<T> {
        Reader { path: self.path, batches: self.batches, decode, rows: Vec::new().into_iter() }
    }

    /// The first run of adjacent rows that are `wanted`.
    pub(in crate::store) fn run_of(self, wanted: impl Fn(&R) -> bool) -> Result<Vec<R>> {
        let is_other = |row: &Result<R>| row.as_ref().is_ok_and(|row| !wanted(row));
        self.skip_while(is_other).take_while(|row| !is_other(row)).collect()
    }
}

fn mask<R: Row>(stored: &SchemaDescriptor) -> ProjectionMask {
    ProjectionMask::columns(stored, R::schema().fields().iter().map(|field| field.name().as_str()))
}

fn unreadable(column: &str) -> String {
    format!("cannot read column `{column}`")
}

impl<R> Iterator for Reader<R> {
    type Item = Result<R>;

    fn next(&mut self) -> Option<Result<R>> {
        loop {
            if let Some(row) = self.rows.next() {
                return Some(Ok(row));
            }
            let batch = self.batches.as_mut()?.next()?.map_err(|error| error.to_string());
            let rows = batch.and_then(|batch| (self.decode)(&batch).map_err(unreadable));
            match rows {
                Ok(rows) => self.rows = rows.into_iter(),
                Err(cause) => {
                    self.batches = None;
                    return Some(Err(damaged(&self.path, cause)));
                }
            }
        }
    }
}
