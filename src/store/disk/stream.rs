//! Writes rows as one Parquet file to any stream, outside a dataset.

use std::io::{self, Write};

use parquet::arrow::ArrowWriter;

use super::row::{ROWS_AT_ONCE, Row};
use super::writer::{arrow_writer, io_error, record_batch};

/// It holds one row group at a time.
pub struct ParquetStream<R, W: Write + Send> {
    inner: ArrowWriter<W>,
    waiting: Vec<R>,
}

impl<R: Row, W: Write + Send> ParquetStream<R, W> {
    pub fn new(out: W) -> io::Result<Self> {
        Ok(ParquetStream {
            inner: arrow_writer::<R, W>(out).map_err(io_error)?,
            waiting: Vec::new(),
        })
    }

    pub fn add(&mut self, row: R) -> io::Result<()> {
        self.waiting.push(row);
        if self.waiting.len() == ROWS_AT_ONCE { self.encode() } else { Ok(()) }
    }

    pub fn finish(mut self) -> io::Result<()> {
        self.encode()?;
        self.inner.close().map(drop).map_err(io_error)
    }

    fn encode(&mut self) -> io::Result<()> {
        let batch = record_batch(&self.waiting);
        self.waiting.clear();
        batch.and_then(|batch| self.inner.write(&batch)).map_err(io_error)
    }
}
