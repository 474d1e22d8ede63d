//! Rewrites a Parquet file in which only some row groups change. The others are copied without
//! being decoded.

use std::marker::PhantomData;
use std::ops::Range;
use std::path::PathBuf;

use bytes::Bytes;
use parquet::arrow::ArrowWriter;
use parquet::column::writer::ColumnCloseResult;
use parquet::errors::ParquetError;
use parquet::file::metadata::{ParquetMetaDataReader, RowGroupMetaData};
use parquet::file::writer::SerializedFileWriter;

use super::reader::{LoadedFile, Reader};
use super::root::Root;
use super::row::{ROWS_AT_ONCE, Row};
use super::writer::{Sink, arrow_writer, commit_file, io_error, record_batch};
use crate::store::error::{At, Result};

pub struct Splicer<R> {
    root: Root,
    path: PathBuf,
    old: LoadedFile,
    /// The row groups of each section of the old file.
    sections: Vec<Range<usize>>,
    new: SerializedFileWriter<Sink>,
    /// The rows in each section that has been written.
    section_rows: Vec<u64>,
    row: PhantomData<R>,
}

impl<R: Row> Splicer<R> {
    /// `None` unless `old` has today's columns, and its row groups end where its sections do.
    pub fn new(root: &Root, old: LoadedFile, section_rows: &[u64]) -> Result<Option<Splicer<R>>> {
        let path = old.path().to_owned();
        let new =
            arrow_writer::<R, _>(Sink::new(root)?).and_then(ArrowWriter::into_serialized_writer);
        let (new, _) = new.map_err(io_error).at(&path)?;
        let metadata = old.metadata();
        let is_current =
            metadata.file_metadata().schema_descr().columns() == new.schema_descr().columns();
        let sections =
            groups_by_section(metadata.row_groups(), section_rows).filter(|_| is_current);
        Ok(sections.map(|sections| Splicer {
            root: root.clone(),
            path,
            old,
            sections,
            new,
            section_rows: Vec::new(),
            row: PhantomData,
        }))
    }

    /// The old file's row groups for the section that is written next.
    fn next_groups(&self) -> Range<usize> {
        self.sections.get(self.section_rows.len()).cloned().unwrap_or_default()
    }

    /// The old rows of the section that is written next.
    pub fn old_rows(&self) -> Result<Reader<R>> {
        self.old.only_groups(self.next_groups()).rows()
    }

    pub fn keep_section(&mut self) -> Result<()> {
        let groups = &self.old.metadata().row_groups()[self.next_groups()];
        let rows = append(&mut self.new, self.old.bytes(), groups);
        self.section_rows.push(rows.map_err(io_error).at(&self.path)?);
        Ok(())
    }

    pub fn replace_section(&mut self, rows: &[R]) -> Result<()> {
        let mut write = || {
            let mut section = arrow_writer::<R, _>(Vec::new())?;
            rows.chunks(ROWS_AT_ONCE).try_for_each(|rows| section.write(&record_batch(rows)?))?;
            let bytes = Bytes::from(section.into_inner()?);
            let metadata = ParquetMetaDataReader::new().parse_and_finish(&bytes)?;
            append(&mut self.new, &bytes, metadata.row_groups())
        };
        let rows = write().map_err(io_error).at(&self.path)?;
        self.section_rows.push(rows);
        Ok(())
    }

    /// Renames the new file over the old one. `note` is given the rows in each section.
    pub fn commit(self, note: impl FnOnce(Vec<u64>) -> String) -> Result<()> {
        commit_file(&self.root, self.new, &self.path, &note(self.section_rows))
    }
}

fn groups_by_section(
    groups: &[RowGroupMetaData],
    section_rows: &[u64],
) -> Option<Vec<Range<usize>>> {
    let (mut sections, mut end) = (Vec::new(), 0);
    for &rows in section_rows {
        let (start, mut left) = (end, rows);
        while left > 0 {
            left = left.checked_sub(groups.get(end)?.num_rows().unsigned_abs())?;
            end += 1;
        }
        sections.push(start..end);
    }
    (end == groups.len()).then_some(sections)
}

/// Copies row groups of the file `from`, and returns the number of their rows.
fn append(
    to: &mut SerializedFileWriter<Sink>,
    from: &Bytes,
    groups: &[RowGroupMetaData],
) -> std::result::Result<u64, ParquetError> {
    let mut rows = 0;
    for group in groups {
        let (mut copy, rows_written) = (to.next_row_group()?, group.num_rows().unsigned_abs());
        for column in group.columns() {
            let written = ColumnCloseResult {
                bytes_written: column.compressed_size().unsigned_abs(),
                rows_written,
                metadata: column.clone(),
                bloom_filter: None,
                column_index: None,
                offset_index: None,
            };
            copy.append_column(from, written)?;
        }
        copy.close()?;
        rows += rows_written;
    }
    Ok(rows)
}
