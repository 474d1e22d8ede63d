//! Reads one Parquet file of rows.
//!
//! The wanted columns are read into memory, still compressed, before any row is decoded. So a file
//! that is replaced meanwhile does not disturb the reader, and an I/O error never looks like damage.

use std::fs::File;
use std::ops::Range;
use std::os::unix::fs::FileExt;
use std::path::{Path, PathBuf};

use arrow_array::RecordBatch;
use arrow_schema::{ArrowError, Schema};
use bytes::Bytes;
use parquet::arrow::ProjectionMask;
use parquet::arrow::arrow_reader::{
    ArrowPredicateFn, ArrowReaderMetadata, ParquetRecordBatchReader,
    ParquetRecordBatchReaderBuilder, RowFilter,
};
use parquet::file::metadata::ParquetMetaData;

use super::decoding::decoded;
use super::file;
use super::footer::{Footer, read_metadata};
use super::row::{Decoded, ROWS_AT_ONCE, Row};
use crate::store::error::{At, Result, damaged};

/// A file in memory, of which only some columns may have been read.
pub struct LoadedFile {
    pub footer: Footer,
    path: PathBuf,
    bytes: Bytes,
    metadata: ArrowReaderMetadata,
    builder: ParquetRecordBatchReaderBuilder<Bytes>,
}

impl LoadedFile {
    /// Reads and checks every byte, so that damage is never copied into a new file.
    pub fn checked(path: &Path) -> Result<Option<LoadedFile>> {
        file::read_with(path, |file| LoadedFile::read(&file, path, None))
    }

    fn columns(path: &Path, schemas: &[Schema]) -> Result<Option<LoadedFile>> {
        file::read_with(path, |file| LoadedFile::read(&file, path, Some(schemas)))
    }

    fn read(file: &File, path: &Path, only: Option<&[Schema]>) -> Result<LoadedFile> {
        let metadata = read_metadata(file, path)?;
        let footer = Footer::of(&metadata);
        let mut bytes = vec![0; file.metadata().at(path)?.len() as usize];
        if let Some(schemas) = only {
            for chunk in metadata.row_groups().iter().flat_map(|group| group.columns()) {
                let name = &chunk.column_path().parts()[0];
                if schemas.iter().any(|schema| schema.column_with_name(name).is_some()) {
                    let start = chunk.dictionary_page_offset().unwrap_or(chunk.data_page_offset());
                    let place = bytes.get_mut(start as usize..);
                    let place =
                        place.and_then(|rest| rest.get_mut(..chunk.compressed_size() as usize));
                    let place = place.ok_or_else(|| damaged(path, "a column lies outside it"))?;
                    file.read_exact_at(place, start as u64).at(path)?;
                }
            }
        } else {
            file.read_exact_at(&mut bytes, 0).at(path)?;
            footer.check(&bytes, path)?;
        }
        let metadata =
            decoded(path, || ArrowReaderMetadata::try_new(metadata.into(), Default::default()))?;
        Ok(LoadedFile::new(footer, path.to_owned(), bytes.into(), metadata))
    }

    fn new(footer: Footer, path: PathBuf, bytes: Bytes, metadata: ArrowReaderMetadata) -> Self {
        let builder =
            ParquetRecordBatchReaderBuilder::new_with_metadata(bytes.clone(), metadata.clone());
        LoadedFile { footer, path, bytes, metadata, builder }
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    pub fn bytes(&self) -> &Bytes {
        &self.bytes
    }

    pub fn metadata(&self) -> &ParquetMetaData {
        self.metadata.metadata()
    }

    /// Some of the file's row groups, without any filter. The bytes are shared.
    pub fn only_groups(&self, groups: Range<usize>) -> LoadedFile {
        let LoadedFile { footer, path, bytes, metadata, .. } = self;
        let all = LoadedFile::new(footer.clone(), path.clone(), bytes.clone(), metadata.clone());
        LoadedFile { builder: all.builder.with_row_groups(groups.collect()), ..all }
    }

    /// Keeps the rows whose columns `K` are `wanted`. The other columns of the rest are not decoded.
    pub fn filter<K: Row>(self, wanted: impl Fn(&K) -> bool + Send + 'static) -> LoadedFile {
        let test = move |batch: RecordBatch| match K::from_batch(&batch) {
            Ok(keys) => Ok(keys.iter().map(|key| Some(wanted(key))).collect()),
            Err(column) => Err(ArrowError::SchemaError(unreadable(column))),
        };
        let filter = RowFilter::new(vec![Box::new(ArrowPredicateFn::new(self.mask::<K>(), test))]);
        LoadedFile { builder: self.builder.with_row_filter(filter), ..self }
    }

    pub fn rows<R: Row>(self) -> Result<Reader<R>> {
        let mask = self.mask::<R>();
        let builder = self.builder.with_projection(mask).with_batch_size(ROWS_AT_ONCE);
        let batches = Some(decoded(&self.path, || builder.build())?);
        Ok(Reader { path: self.path, batches, ..Reader::empty() })
    }

    /// Decodes every column, and returns the number of rows.
    pub fn count_rows(self) -> Result<u64> {
        let count = || -> std::result::Result<u64, ArrowError> {
            self.builder.build()?.map(|batch| Ok(batch?.num_rows() as u64)).sum()
        };
        match decoded(&self.path, count)? {
            rows if rows == self.footer.rows => Ok(rows),
            _ => Err(damaged(&self.path, "its footer gives another number of rows")),
        }
    }

    fn mask<R: Row>(&self) -> ProjectionMask {
        let schema = R::schema();
        let names = schema.fields().iter().map(|field| field.name().as_str());
        ProjectionMask::columns(self.builder.parquet_schema(), names)
    }
}

/// The rows of a file, decoded a few thousand at a time. A missing file has none.
pub struct Reader<R> {
    path: PathBuf,
    batches: Option<ParquetRecordBatchReader>,
    decode: fn(&RecordBatch) -> Decoded<Vec<R>>,
    rows: std::vec::IntoIter<R>,
}

impl<R: Row> Reader<R> {
    pub fn open(path: &Path) -> Result<Reader<R>> {
        Reader::of(LoadedFile::columns(path, &[R::schema()])?)
    }

    /// See [`LoadedFile::filter`].
    pub fn filtered<K: Row>(
        path: &Path,
        wanted: impl Fn(&K) -> bool + Send + 'static,
    ) -> Result<Reader<R>> {
        let loaded = LoadedFile::columns(path, &[R::schema(), K::schema()])?;
        Reader::of(loaded.map(|loaded| loaded.filter(wanted)))
    }

    /// See [`LoadedFile::checked`].
    pub fn checked(path: &Path) -> Result<Reader<R>> {
        Reader::of(LoadedFile::checked(path)?)
    }

    pub fn of(loaded: Option<LoadedFile>) -> Result<Reader<R>> {
        loaded.map_or_else(|| Ok(Reader::empty()), LoadedFile::rows)
    }

    fn empty() -> Reader<R> {
        let rows = Vec::new().into_iter();
        Reader { path: PathBuf::new(), batches: None, decode: R::from_batch, rows }
    }

    /// Reads the same columns as something other than one item a row.
    pub fn decoded_by<T>(self, decode: fn(&RecordBatch) -> Decoded<Vec<T>>) -> Reader<T> {
        Reader { path: self.path, batches: self.batches, decode, rows: Vec::new().into_iter() }
    }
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
            let batches = self.batches.as_mut()?;
            let batch = decoded(&self.path, || batches.next().transpose()).transpose()?;
            let unreadable = |column| damaged(&self.path, unreadable(column));
            match batch.and_then(|batch| (self.decode)(&batch).map_err(unreadable)) {
                Ok(rows) => self.rows = rows.into_iter(),
                Err(error) => {
                    self.batches = None;
                    return Some(Err(error));
                }
            }
        }
    }
}
