//! One row of a Parquet file as the PGN of its game.

use arrow_array::cast::AsArray;
use arrow_array::types::{Float32Type, Float64Type};
use arrow_array::{Array, RecordBatch, downcast_integer_array, downcast_temporal_array};
use arrow_schema::DataType;

use super::pgn_builder::{PgnBuilder, unreadable};
use crate::ingest::encoding::decode;
use crate::ingest::pgn::result_suffix;
use crate::ingest::reject::GameFault;

pub const MOVETEXT: &str = "movetext";

/// The bytes of text in a row, which are counted without being copied.
pub fn text_bytes(batch: &RecordBatch, row: usize) -> usize {
    batch.columns().iter().filter_map(|column| bytes(column, row)).map(<[u8]>::len).sum()
}

/// Writes the row's tags and moves. If it has no moves, only its tags are written.
pub fn transcribe(batch: &RecordBatch, row: usize, pgn: &mut PgnBuilder) -> Result<(), GameFault> {
    let (mut movetext, mut result) = (None, None);
    for (field, column) in batch.schema_ref().fields().iter().zip(batch.columns()) {
        let name = field.name();
        let Some(value) = value(name, column, row) else { continue };
        if name.eq_ignore_ascii_case(MOVETEXT) {
            movetext = Some(value);
            continue;
        }
        pgn.tag(name, &value);
        if name.eq_ignore_ascii_case("Result") {
            result = Some(value);
        }
    }
    let movetext = movetext.ok_or_else(|| unreadable("the row's `movetext` is null"))?;
    pgn.write(format_args!("\n{}\n", movetext.trim()));
    // A row is a whole game, whether or not its moves end with the result.
    if result_suffix(movetext.trim_end().as_bytes()).is_none() {
        let is_result = |tag: &&str| result_suffix(tag.as_bytes()).is_some_and(|(at, _)| at == 0);
        pgn.write(result.as_deref().filter(is_result).unwrap_or("*"));
    }
    Ok(())
}

fn bytes(column: &dyn Array, row: usize) -> Option<&[u8]> {
    match column.data_type() {
        _ if column.is_null(row) => None,
        DataType::Utf8View => Some(column.as_string_view().value(row).as_bytes()),
        DataType::BinaryView => Some(column.as_binary_view().value(row)),
        _ => None,
    }
}

/// A cell as PGN writes it, or `None` if it is null or of a type that no tag has.
fn value(name: &str, column: &dyn Array, row: usize) -> Option<String> {
    if let Some(bytes) = bytes(column, row) {
        let mut text = Vec::new();
        decode(bytes, &mut text);
        return String::from_utf8(text).ok();
    }
    let number = match column.data_type() {
        _ if column.is_null(row) => None,
        DataType::Boolean => return Some(column.as_boolean().value(row).to_string()),
        kind if kind.is_temporal() => return date_or_time(column, row),
        DataType::Float32 => float(column.as_primitive::<Float32Type>().value(row).into()),
        DataType::Float64 => float(column.as_primitive::<Float64Type>().value(row)),
        _ => downcast_integer_array!(column => Some(column.value(row).to_string()), _ => None),
    }?;
    let needs_sign = name.to_lowercase().ends_with("ratingdiff") && !number.starts_with('-');
    Some(if needs_sign { format!("+{number}") } else { number })
}

/// pandas stores whole numbers with gaps as floats, and the gaps as NaN.
fn float(number: f64) -> Option<String> {
    number.is_finite().then(|| number.to_string())
}

/// A timestamp gives only its date.
fn date_or_time(column: &dyn Array, row: usize) -> Option<String> {
    let (date, time) = downcast_temporal_array!(
        column => (column.value_as_date(row), column.value_as_time(row)),
        _ => return None
    );
    let date = date.map(|date| date.format("%Y.%m.%d"));
    date.or(time.map(|time| time.format("%H:%M:%S"))).map(|text| text.to_string())
}
