//! Lichess's Parquet edition of its games: a column for each tag, and `movetext`.

use std::fs::File;
use std::io::{self, Read};
use std::os::unix::fs::FileExt;
use std::panic::{self, AssertUnwindSafe};
use std::sync::Arc;

use parquet::basic::CompressionCodec;
use parquet::errors::{ParquetError, Result as ParquetResult};
use parquet::file::metadata::{ParquetMetaData, ParquetMetaDataReader};

use super::parquet_column::Column;
use super::parquet_pages::Pages;
use super::transcript::{Transcript, unreadable};
use crate::ingest::container::{Meter, PARQUET_MAGIC};
use crate::ingest::pgn::result_suffix;
use crate::ingest::reject::Fault;
use crate::ingest::{InputError, Record, limits};

const MOVETEXT: &str = "movetext";

/// A record's line is its row, from 1.
pub struct ParquetGames {
    file: Arc<str>,
    source: Arc<File>,
    metadata: Box<ParquetMetaData>,
    meter: Meter,
    /// The bytes on disk that each row stands for, unless they were counted on the way in.
    row_bytes: u64,
    next_group: usize,
    columns: Vec<Column>,
    left_in_group: i64,
    row: u64,
}

impl ParquetGames {
    pub fn in_place(file: &str, source: File, meter: &Meter) -> Result<Self, InputError> {
        let size = source.metadata().map_err(|cause| InputError::at(file, 1, cause))?.len();
        let games = ParquetGames::open(file, source, size, meter)?;
        let groups = games.metadata.row_groups().iter();
        let rows = groups.map(|group| group.num_rows().unsigned_abs()).fold(0, u64::saturating_add);
        Ok(ParquetGames { row_bytes: size / rows.max(1), ..games })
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
        ParquetGames::open(file, copy, size, meter)
    }

    fn open(file: &str, source: File, size: u64, meter: &Meter) -> Result<Self, InputError> {
        let metadata =
            read_footer(&source, size).map_err(|cause| InputError::without_line(file, cause))?;
        let columns = metadata.file_metadata().schema_descr().columns();
        let mut readable = columns.iter().filter(|column| Column::can_read(column));
        if !readable.any(|column| column.name().eq_ignore_ascii_case(MOVETEXT)) {
            let what = "Parquet with no `movetext` column, so it is not Lichess's games";
            return Err(InputError::NotGames { file: file.into(), what });
        }
        let mut chunks = metadata.row_groups().iter().flat_map(|group| group.columns());
        if !chunks.all(|chunk| is_built_in(chunk.compression_codec())) {
            let (format, advice) =
                ("Parquet in a rare compression", "write it with Snappy or zstd");
            return Err(InputError::Unsupported { file: file.into(), format, advice });
        }
        Ok(ParquetGames {
            file: file.into(),
            source: Arc::new(source),
            metadata: Box::new(metadata),
            meter: meter.clone(),
            row_bytes: 0,
            next_group: 0,
            columns: Vec::new(),
            left_in_group: 0,
            row: 0,
        })
    }

    pub fn read(&mut self) -> Result<Option<Record>, InputError> {
        self.row += 1;
        let read = guarded(|| self.read_row()).and_then(|row| {
            let Some((record, bytes)) = row else { return Ok(None) };
            self.meter.add_packed(self.row_bytes);
            self.meter.add_unpacked(bytes).map_err(io::Error::other)?;
            Ok(Some(record))
        });
        read.map_err(|cause| InputError::at(&self.file, self.row, cause))
    }

    /// The next row, and the bytes of its values.
    fn read_row(&mut self) -> ParquetResult<Option<(Record, usize)>> {
        while self.left_in_group <= 0 {
            self.columns.clear();
            let Some(group) = self.metadata.row_groups().get(self.next_group) else {
                return Ok(None);
            };
            let pages = Pages::new(Arc::clone(&self.source));
            let chunks = group.columns().iter().filter(|c| Column::can_read(c.column_descr()));
            // One more than a game may have, so that it is refused as any such game is.
            for chunk in chunks.take(limits::TAGS + 2) {
                self.columns.push(Column::new(chunk.column_descr_ptr(), pages.of(chunk)?));
            }
            (self.next_group, self.left_in_group) = (self.next_group + 1, group.num_rows());
        }
        self.left_in_group -= 1;
        let bytes = self.columns.iter_mut().map(Column::advance).sum::<ParquetResult<usize>>()?;
        Ok(Some((self.record(bytes), bytes)))
    }

    fn record(&self, bytes: usize) -> Record {
        let file = Arc::clone(&self.file);
        if bytes > limits::GAME_BYTES {
            return Record::refused(file, self.row, &[], Fault::too_large());
        }
        let (mut pgn, mut movetext, mut result) = (Transcript::default(), None, None);
        for column in &self.columns {
            let Some(value) = column.value() else { continue };
            if column.name().eq_ignore_ascii_case(MOVETEXT) {
                movetext = Some(value);
                continue;
            }
            pgn.tag(column.name(), &value);
            if column.name().eq_ignore_ascii_case("Result") {
                result = Some(value);
            }
        }
        let Some(movetext) = movetext else {
            let fault = unreadable("the row's `movetext` is null");
            return Record::refused(file, self.row, pgn.finish().as_bytes(), fault);
        };
        pgn.write(format_args!("\n{}\n", movetext.trim()));
        // A row is whole, whether or not its moves end with the result.
        if result_suffix(movetext.trim_end().as_bytes()).is_none() {
            let is_result = |tag: &&str| result_suffix(tag.as_bytes()).is_some_and(|r| r.0 == 0);
            pgn.write(result.as_deref().filter(is_result).unwrap_or("*"));
        }
        Record::transcribed(file, self.row, pgn.finish())
    }
}

fn read_footer(source: &File, size: u64) -> io::Result<ParquetMetaData> {
    let (mut length, mut magic) = ([0; 4], [0; 4]);
    let end = size.checked_sub(8).ok_or(io::ErrorKind::UnexpectedEof)?;
    source.read_exact_at(&mut length, end)?;
    source.read_exact_at(&mut magic, end + 4)?;
    if magic != *PARQUET_MAGIC {
        return Err(io::ErrorKind::UnexpectedEof.into());
    }
    if u32::from_le_bytes(length) > limits::PARQUET_FOOTER_BYTES {
        let most = limits::PARQUET_FOOTER_BYTES >> 20;
        return Err(io::Error::other(format!("its footer is larger than {most} MiB")));
    }
    guarded(|| ParquetMetaDataReader::new().parse_and_finish(source))
}

fn is_built_in(codec: CompressionCodec) -> bool {
    use CompressionCodec::{SNAPPY, UNCOMPRESSED, ZSTD};
    matches!(codec, UNCOMPRESSED | SNAPPY | ZSTD)
}

/// The parquet crate panics on some damaged files.
fn guarded<T>(read: impl FnOnce() -> ParquetResult<T>) -> io::Result<T> {
    match panic::catch_unwind(AssertUnwindSafe(read)) {
        Ok(Ok(value)) => Ok(value),
        Ok(Err(ParquetError::General(why))) => Err(io::Error::other(why)),
        Ok(Err(error)) => Err(io::Error::other(error)),
        Err(_) => Err(io::Error::other("the Parquet data is malformed")),
    }
}
