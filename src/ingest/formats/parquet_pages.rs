//! The pages of a row group's columns, refused before they are unpacked if they claim too much.

use std::fs::File;
use std::io::BufReader;
use std::os::unix::fs::FileExt;
use std::sync::Arc;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use bytes::Bytes;
use parquet::column::page::{Page, PageMetadata, PageReader};
use parquet::errors::{ParquetError, Result};
use parquet::file::metadata::ColumnChunkMetaData;
use parquet::file::reader::{ChunkReader, Length};
use parquet::file::serialized_reader::SerializedPageReader;

use crate::ingest::limits;

/// Bytes of memory that each value of a dictionary takes, beside its text.
const ENTRY_BYTES: u64 = 32;

#[derive(Clone)]
pub struct Pages {
    source: Arc<File>,
    /// The sum of each column's largest page and its dictionary's entries.
    held: Arc<AtomicU64>,
}

impl Pages {
    pub fn new(source: Arc<File>) -> Pages {
        Pages { source, held: Arc::default() }
    }

    pub fn of(&self, chunk: &ColumnChunkMetaData) -> Result<Box<dyn PageReader>> {
        let source = Arc::new(ColumnBytes { pages: self.clone(), largest: AtomicU64::new(0) });
        let rows = usize::try_from(chunk.num_values())?;
        let reader = SerializedPageReader::new(source, chunk, rows, None)?;
        Ok(Box::new(ColumnPages { reader, pages: self.clone() }))
    }

    fn hold(&self, bytes: u64) -> Result<()> {
        if self.held.fetch_add(bytes, Relaxed) + bytes > limits::PARQUET_PAGE_BYTES {
            let most = limits::PARQUET_PAGE_BYTES >> 20;
            return Err(ParquetError::General(format!(
                "its pages unpack to more than the limit of {most} MiB"
            )));
        }
        Ok(())
    }
}

struct ColumnBytes {
    pages: Pages,
    largest: AtomicU64,
}

impl ColumnBytes {
    fn make_room(&self, bytes: u64) -> Result<()> {
        self.pages.hold(bytes.saturating_sub(self.largest.fetch_max(bytes, Relaxed)))
    }
}

impl Length for ColumnBytes {
    fn len(&self) -> u64 {
        self.pages.source.len()
    }
}

impl ChunkReader for ColumnBytes {
    type T = BufReader<File>;

    /// A reader of flat columns asks for this only at a page's header.
    fn get_read(&self, start: u64) -> Result<Self::T> {
        let mut header = [0; 8];
        self.pages.source.read_exact_at(&mut header, start)?;
        let size = unpacked_size(header);
        self.make_room(size.ok_or(ParquetError::General("a page's header is damaged".into()))?)?;
        self.pages.source.get_read(start)
    }

    fn get_bytes(&self, start: u64, length: usize) -> Result<Bytes> {
        self.make_room(length as u64)?;
        self.pages.source.get_bytes(start, length)
    }
}

/// The second field of a page's header, in Thrift's compact form: a zigzag of 7 bits a byte.
fn unpacked_size(header: [u8; 8]) -> Option<u64> {
    const NEXT_I32: u8 = 0x15;
    let [NEXT_I32, _page_type, NEXT_I32, digits @ ..] = header else { return None };
    let last = digits.iter().position(|&digit| digit < 0x80)?;
    Some(digits[..=last].iter().rev().fold(0, |n, &digit| n << 7 | u64::from(digit & 0x7f)) >> 1)
}

struct ColumnPages {
    reader: SerializedPageReader<ColumnBytes>,
    pages: Pages,
}

impl PageReader for ColumnPages {
    fn get_next_page(&mut self) -> Result<Option<Page>> {
        let page = self.reader.get_next_page()?;
        if let Some(Page::DictionaryPage { num_values, .. }) = &page {
            self.pages.hold(u64::from(*num_values) * ENTRY_BYTES)?;
        }
        Ok(page)
    }

    fn peek_next_page(&mut self) -> Result<Option<PageMetadata>> {
        self.reader.peek_next_page()
    }

    fn skip_next_page(&mut self) -> Result<()> {
        self.reader.skip_next_page()
    }

    /// In a flat column every value is a whole row.
    fn at_record_boundary(&mut self) -> Result<bool> {
        Ok(true)
    }
}

impl Iterator for ColumnPages {
    type Item = Result<Page>;

    fn next(&mut self) -> Option<Self::Item> {
        self.get_next_page().transpose()
    }
}
