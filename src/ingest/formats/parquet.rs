//! Lichess's Parquet edition of its games: a column for each tag, and `movetext`.

use std::fs::File;
use std::io::{self, Read};
use std::os::unix::fs::FileExt;
use std::panic::{self, AssertUnwindSafe};
use std::sync::Arc;

use arrow_array::RecordBatch;
use arrow_schema::{DataType, FieldRef, Schema};
use parquet::arrow::ProjectionMask;
use parquet::arrow::arrow_reader::{
    ArrowReaderMetadata, ArrowReaderOptions, ParquetRecordBatchReader,
    ParquetRecordBatchReaderBuilder,
};
use parquet::basic::{CompressionCodec, ConvertedType, Type};
use parquet::errors::ParquetError;
use parquet::file::FOOTER_SIZE;
use parquet::file::metadata::{FooterTail, ParquetMetaData, ParquetMetaDataReader};
use parquet::schema::types::ColumnDescriptor;

use super::parquet_row::{MOVETEXT, text_bytes, transcribe};
use super::pgn_builder::PgnBuilder;
use crate::ingest::container::Meter;
use crate::ingest::reject::GameFault;
use crate::ingest::{InputError, Record, limits};

/// Rows that are decoded at a time. They are few, since each can keep a large page in memory.
const BATCH_ROWS: usize = 16;

/// A record's line is its row, from 1.
pub struct ParquetGames {
    file: Arc<str>,
    reader: ParquetRecordBatchReader,
    /// The rows that are decoded but not yet returned.
    batch: RecordBatch,
    place_in_batch: usize,
    row: u64,
    meter: Meter,
    /// The bytes on disk that each row stands for, or 0 if the meter has counted them already.
    row_bytes: u64,
}

impl ParquetGames {
    pub fn in_place(file: &str, source: File, meter: &Meter) -> Result<Self, InputError> {
        let size = source.metadata().map_err(|cause| InputError::at(file, 1, cause))?.len();
        ParquetGames::open(file, source, size, meter)
    }

    /// Parquet is read from its end, so a stream goes to a temporary file first.
    pub fn spooled(file: &str, source: impl Read, meter: &Meter) -> Result<Self, InputError> {
        let unreadable = |cause| InputError::Unreadable { file: file.into(), cause };
        let mut copy = tempfile::tempfile().map_err(unreadable)?;
        let size = io::copy(&mut source.take(limits::SPOOL_BYTES + 1), &mut copy)
            .map_err(|cause| InputError::without_line(file, cause))?;
        if size > limits::SPOOL_BYTES {
            let (format, advice) = ("a very large stream of Parquet", "give it as a plain file");
            return Err(InputError::Unsupported { file: file.into(), format, advice });
        }
        Ok(ParquetGames { row_bytes: 0, ..ParquetGames::open(file, copy, size, meter)? })
    }

    fn open(file: &str, source: File, size: u64, meter: &Meter) -> Result<Self, InputError> {
        let damaged = |cause| InputError::without_line(file, cause);
        let metadata = read_footer(&source, size).map_err(damaged)?;
        check_readable(file, &metadata, size)?;
        let rows = metadata.file_metadata().num_rows().unsigned_abs();
        Ok(ParquetGames {
            file: file.into(),
            reader: guarded(|| arrow_reader(source, metadata)).map_err(damaged)?,
            batch: RecordBatch::new_empty(Arc::new(Schema::empty())),
            place_in_batch: 0,
            row: 0,
            meter: meter.clone(),
            row_bytes: size / rows.max(1),
        })
    }

    pub fn read(&mut self) -> Result<Option<Record>, InputError> {
        self.row += 1;
        self.read_row().map_err(|cause| InputError::at(&self.file, self.row, cause))
    }

    fn read_row(&mut self) -> io::Result<Option<Record>> {
        while self.place_in_batch == self.batch.num_rows() {
            let Some(batch) = guarded(|| Ok(self.reader.next().transpose()?))? else {
                return Ok(None);
            };
            (self.batch, self.place_in_batch) = (batch, 0);
        }
        let (file, place) = (Arc::clone(&self.file), self.place_in_batch);
        self.place_in_batch += 1;
        let bytes = text_bytes(&self.batch, place);
        self.meter.add_packed(self.row_bytes);
        self.meter.add_unpacked(bytes).map_err(io::Error::other)?;
        if bytes > limits::GAME_BYTES {
            return Ok(Some(Record::refused(file, self.row, &[], GameFault::too_large())));
        }
        let mut pgn = PgnBuilder::default();
        Ok(Some(match transcribe(&self.batch, place, &mut pgn) {
            Ok(()) => Record::transcribed(file, self.row, pgn.finish()),
            Err(fault) => Record::refused(file, self.row, pgn.finish().as_bytes(), fault),
        }))
    }
}

/// A file that does not end as Parquet does is taken for a download that was cut short.
fn read_footer(source: &File, size: u64) -> io::Result<ParquetMetaData> {
    let mut tail = [0; FOOTER_SIZE];
    source.read_exact_at(&mut tail, size.saturating_sub(FOOTER_SIZE as u64))?;
    let tail = FooterTail::try_new(&tail).map_err(|_| io::ErrorKind::UnexpectedEof)?;
    if tail.metadata_length() > limits::PARQUET_FOOTER_BYTES {
        let most = limits::PARQUET_FOOTER_BYTES >> 20;
        return Err(io::Error::other(format!("its footer is larger than {most} MiB")));
    }
    guarded(|| ParquetMetaDataReader::new().parse_and_finish(source))
}

/// Refuses, from its footer alone, a file that has no games or that koga cannot unpack.
fn check_readable(file: &str, metadata: &ParquetMetaData, size: u64) -> Result<(), InputError> {
    use CompressionCodec::{SNAPPY, UNCOMPRESSED, ZSTD};
    let file = file.to_owned();
    let columns = metadata.file_metadata().schema_descr().columns();
    if !columns.iter().any(|column| is_tag(column) && column.name().eq_ignore_ascii_case(MOVETEXT))
    {
        let what = "Parquet with no `movetext` column, so it is not Lichess's games";
        return Err(InputError::NotGames { file, what });
    }
    for group in metadata.row_groups() {
        let chunks = || group.columns().iter();
        if !chunks().all(|chunk| matches!(chunk.compression_codec(), UNCOMPRESSED | SNAPPY | ZSTD))
        {
            let format = "Parquet in a rare compression";
            let advice = "write it with Snappy or zstd";
            return Err(InputError::Unsupported { file, format, advice });
        }
        let unpacked = chunks().map(|chunk| chunk.uncompressed_size().unsigned_abs());
        if unpacked.fold(0, u64::saturating_add) > limits::most_unpacked_bytes(size) {
            return Err(InputError::Bomb { file });
        }
    }
    Ok(())
}

/// Whether a column has one plain value a row, and a name that a tag may have.
fn is_tag(column: &ColumnDescriptor) -> bool {
    let name = column.name();
    column.path().parts().len() == 1
        && column.max_rep_level() == 0
        && !matches!(column.physical_type(), Type::INT96 | Type::FIXED_LEN_BYTE_ARRAY)
        && column.converted_type() != ConvertedType::DECIMAL
        && name.len() <= 256
        && name.starts_with(|c: char| c.is_ascii_alphabetic())
        && name.bytes().all(|b| b.is_ascii_alphanumeric() || b == b'_')
}

/// Text is read as views into the file's pages, so a huge value that a dictionary repeats in every
/// row is not copied for each.
fn arrow_reader(
    source: File,
    metadata: ParquetMetaData,
) -> Result<ParquetRecordBatchReader, ParquetError> {
    let as_view = |field: &FieldRef| {
        field.as_ref().clone().with_data_type(match field.data_type() {
            DataType::Utf8 => DataType::Utf8View,
            DataType::Binary => DataType::BinaryView,
            other => other.clone(),
        })
    };
    let (metadata, options) = (Arc::new(metadata), ArrowReaderOptions::new());
    let plain_types = options.clone().with_skip_arrow_metadata(true);
    let stored = ArrowReaderMetadata::try_new(Arc::clone(&metadata), plain_types)?;
    let schema = Schema::new(stored.schema().fields().iter().map(as_view).collect::<Vec<_>>());
    let wanted = ArrowReaderMetadata::try_new(metadata, options.with_schema(Arc::new(schema)))?;

    let columns = stored.parquet_schema();
    let tags = (0..columns.num_columns()).filter(|&index| is_tag(&columns.column(index)));
    // One tag more than the limit is kept, so that the game is rejected for having too many.
    let projection = ProjectionMask::leaves(columns, tags.take(limits::TAGS + 2));
    let builder = ParquetRecordBatchReaderBuilder::new_with_metadata(source, wanted);
    builder.with_projection(projection).with_batch_size(BATCH_ROWS).build()
}

/// The parquet crate panics on some damaged files.
fn guarded<T>(read: impl FnOnce() -> Result<T, ParquetError>) -> io::Result<T> {
    match panic::catch_unwind(AssertUnwindSafe(read)) {
        Ok(Ok(value)) => Ok(value),
        Ok(Err(ParquetError::General(why))) => Err(io::Error::other(why)),
        Ok(Err(ParquetError::External(cause))) => Err(io::Error::other(cause)),
        Ok(Err(error)) => Err(io::Error::other(error)),
        Err(_) => Err(io::Error::other("the Parquet data is malformed")),
    }
}
