//! One Parquet column as the values of a tag. It is read a row at a time, since a batch of rows
//! could repeat one huge value from the dictionary.

use std::borrow::Cow;

use chrono::DateTime;
use parquet::basic::{ConvertedType, LogicalType, TimeUnit, Type};
use parquet::column::page::PageReader;
use parquet::column::reader::{ColumnReader, ColumnReaderImpl, get_column_reader};
use parquet::data_type::{ByteArray, DataType};
use parquet::errors::{ParquetError, Result};
use parquet::schema::types::{ColumnDescPtr, ColumnDescriptor};

pub struct Column {
    descriptor: ColumnDescPtr,
    meaning: Meaning,
    reader: ColumnReader,
    levels: Vec<i16>,
    /// The current row's value, if it is text.
    text: Vec<ByteArray>,
    other: Option<String>,
}

/// What a column's whole numbers stand for.
#[derive(Clone, Copy)]
enum Meaning {
    Number,
    /// Written with its sign.
    Change,
    Date {
        per_day: i64,
    },
    Time {
        per_second: i64,
    },
}

impl Column {
    /// Whether a column has one plain value a row, and a name that a tag may have.
    pub fn can_read(column: &ColumnDescriptor) -> bool {
        let name = column.name();
        column.path().parts().len() == 1
            && column.max_rep_level() == 0
            && !matches!(column.physical_type(), Type::INT96 | Type::FIXED_LEN_BYTE_ARRAY)
            && column.converted_type() != ConvertedType::DECIMAL
            && name.len() <= 256
            && name.starts_with(|c: char| c.is_ascii_alphabetic())
            && name.bytes().all(|b| b.is_ascii_alphanumeric() || b == b'_')
    }

    pub fn new(descriptor: ColumnDescPtr, pages: Box<dyn PageReader>) -> Column {
        Column {
            meaning: Meaning::of(&descriptor),
            reader: get_column_reader(descriptor.clone(), pages),
            descriptor,
            levels: Vec::new(),
            text: Vec::new(),
            other: None,
        }
    }

    pub fn name(&self) -> &str {
        self.descriptor.name()
    }

    /// Goes to the next row, and gives the bytes of its text.
    pub fn advance(&mut self) -> Result<usize> {
        let (levels, meaning) = (&mut self.levels, self.meaning);
        self.other = match &mut self.reader {
            ColumnReader::ByteArrayColumnReader(reader) => {
                self.text.clear();
                read_row(reader, levels, &mut self.text)?;
                return Ok(self.text.first().map_or(0, ByteArray::len));
            }
            ColumnReader::BoolColumnReader(reader) => next(reader, levels)?.map(|b| b.to_string()),
            ColumnReader::Int32ColumnReader(reader) => {
                next(reader, levels)?.and_then(|n| meaning.whole(n.into()))
            }
            ColumnReader::Int64ColumnReader(reader) => {
                next(reader, levels)?.and_then(|n| meaning.whole(n))
            }
            ColumnReader::FloatColumnReader(reader) => {
                next(reader, levels)?.and_then(|n| meaning.real(n.into()))
            }
            ColumnReader::DoubleColumnReader(reader) => {
                next(reader, levels)?.and_then(|n| meaning.real(n))
            }
            ColumnReader::Int96ColumnReader(_) | ColumnReader::FixedLenByteArrayColumnReader(_) => {
                None
            }
        };
        Ok(0)
    }

    /// The current row's value as PGN writes it.
    pub fn value(&self) -> Option<Cow<'_, str>> {
        let text = self.text.first().map(|text| String::from_utf8_lossy(text.data()));
        text.or(self.other.as_deref().map(Cow::Borrowed))
    }
}

fn next<T: DataType>(
    reader: &mut ColumnReaderImpl<T>,
    levels: &mut Vec<i16>,
) -> Result<Option<T::T>> {
    let mut values = Vec::new();
    read_row(reader, levels, &mut values).map(|()| values.pop())
}

fn read_row<T: DataType>(
    reader: &mut ColumnReaderImpl<T>,
    levels: &mut Vec<i16>,
    values: &mut Vec<T::T>,
) -> Result<()> {
    levels.clear();
    match reader.read_records(1, Some(levels), None, values)? {
        (1, ..) => Ok(()),
        _ => Err(ParquetError::General("a column has too few rows".into())),
    }
}

impl Meaning {
    fn of(column: &ColumnDescriptor) -> Meaning {
        const DAY: i64 = 86_400;
        let per_second = |unit: &TimeUnit| match unit {
            TimeUnit::MILLIS => 1_000,
            TimeUnit::MICROS => 1_000_000,
            TimeUnit::NANOS => 1_000_000_000,
        };
        match (column.logical_type_ref(), column.converted_type()) {
            (Some(LogicalType::Date), _) | (_, ConvertedType::DATE) => Meaning::Date { per_day: 1 },
            (Some(LogicalType::Timestamp(stamp)), _) => {
                Meaning::Date { per_day: DAY * per_second(&stamp.unit) }
            }
            (_, ConvertedType::TIMESTAMP_MILLIS) => Meaning::Date { per_day: DAY * 1_000 },
            (_, ConvertedType::TIMESTAMP_MICROS) => Meaning::Date { per_day: DAY * 1_000_000 },
            (Some(LogicalType::Time(time)), _) => {
                Meaning::Time { per_second: per_second(&time.unit) }
            }
            (_, ConvertedType::TIME_MILLIS) => Meaning::Time { per_second: 1_000 },
            (_, ConvertedType::TIME_MICROS) => Meaning::Time { per_second: 1_000_000 },
            _ if column.name().to_lowercase().ends_with("ratingdiff") => Meaning::Change,
            _ => Meaning::Number,
        }
    }

    fn whole(self, n: i64) -> Option<String> {
        let at = |seconds, format| {
            DateTime::from_timestamp(seconds, 0).map(|time| time.format(format).to_string())
        };
        match self {
            Meaning::Number => Some(n.to_string()),
            Meaning::Change => Some(format!("{n:+}")),
            Meaning::Date { per_day } => at(n.div_euclid(per_day).checked_mul(86_400)?, "%Y.%m.%d"),
            Meaning::Time { per_second } => at(n / per_second, "%H:%M:%S"),
        }
    }

    /// pandas keeps whole numbers with gaps as floats, and the gaps as NaN.
    fn real(self, n: f64) -> Option<String> {
        match n.fract() == 0.0 && n.abs() < 1e15 {
            true => self.whole(n as i64),
            false => n.is_finite().then(|| n.to_string()),
        }
    }
}
