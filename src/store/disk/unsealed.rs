//! Checks the footer of a file of format 1 or 2, which has no seal.
//!
//! The parquet crate passes over faults at which other readers stop. Most of them show when what it
//! has read is encoded again, and the rest as parts of the footer that contradict each other.

use arrow_schema::Schema;
use parquet::arrow::{ARROW_SCHEMA_META_KEY, encode_arrow_schema, parquet_to_arrow_schema};
use parquet::errors::Result;
use parquet::file::metadata::{
    ParquetMetaData, ParquetMetaDataOptions, ParquetMetaDataReader, ParquetMetaDataWriter,
};
use parquet::file::statistics::Statistics;

use super::decoding::decoded;
use super::reader::LoadedFile;

/// A later parquet crate may encode a sound footer otherwise, which the tests of the stored datasets
/// would show.
pub fn has_sound_footer(file: &LoadedFile) -> bool {
    let check = || -> Result<bool> {
        let Some((rest, &[a, b, c, d, ..])) = file.bytes().split_last_chunk::<8>() else {
            return Ok(false);
        };
        let start = rest.len().saturating_sub(u32::from_le_bytes([a, b, c, d]) as usize);
        let whole = ParquetMetaDataOptions::new().with_encoding_stats_as_mask(false);
        let metadata =
            ParquetMetaDataReader::decode_metadata_with_options(&rest[start..], Some(&whole))?;
        let is_as_written = |metadata: &ParquetMetaData| -> Result<bool> {
            let mut again = Vec::new();
            ParquetMetaDataWriter::new(&mut again, metadata).finish()?;
            Ok(again == file.bytes()[start..])
        };
        Ok(columns_fit(&metadata)
            && schemas_agree(&metadata)?
            && (is_as_written(&metadata)? || is_as_written(&with_bounds_twice(metadata)?)?))
    };
    decoded(file.path(), check).unwrap_or(false)
}

/// A column that was encoded from rows, and not copied from another file, has its least and greatest
/// value a second time, for old readers. Decoding drops those.
fn with_bounds_twice(metadata: ParquetMetaData) -> Result<ParquetMetaData> {
    let mut builder = metadata.into_builder();
    let mut groups = builder.take_row_groups();
    for chunk in groups.iter_mut().flat_map(|group| group.columns_mut()) {
        let twice = chunk.column_descr().sort_order().is_signed();
        let statistics: Statistics = match chunk.statistics().cloned() {
            Some(Statistics::Boolean(own)) => own.with_backwards_compatible_min_max(twice).into(),
            Some(Statistics::Int32(own)) => own.with_backwards_compatible_min_max(twice).into(),
            Some(Statistics::Int64(own)) => own.with_backwards_compatible_min_max(twice).into(),
            Some(Statistics::Float(own)) => own.with_backwards_compatible_min_max(twice).into(),
            Some(Statistics::Double(own)) => own.with_backwards_compatible_min_max(twice).into(),
            _ => continue,
        };
        *chunk = chunk.clone().into_builder().set_statistics(statistics).build()?;
    }
    Ok(builder.set_row_groups(groups).build())
}

/// Whether the columns follow each other without a gap, each with a value for every row.
fn columns_fit(metadata: &ParquetMetaData) -> bool {
    let mut end = b"PAR1".len() as u64;
    metadata.row_groups().iter().all(|group| {
        group.columns().iter().all(|chunk| {
            let (start, length) = chunk.byte_range();
            let values = match chunk.repetition_level_histogram() {
                Some(list) => list.values().iter().sum(),
                None => group.num_rows(),
            };
            std::mem::replace(&mut end, start + length) == start
                && (start..end).contains(&chunk.data_page_offset().cast_unsigned())
                && chunk.num_values() == values
        })
    })
}

/// The footer has the schema twice: as Parquet's, and as Arrow's.
fn schemas_agree(metadata: &ParquetMetaData) -> Result<bool> {
    let (file, pairs) = (metadata.file_metadata(), metadata.file_metadata().key_value_metadata());
    let fields = parquet_to_arrow_schema(file.schema_descr(), pairs)?.fields;
    let stated = pairs.into_iter().flatten().find(|pair| pair.key == ARROW_SCHEMA_META_KEY);
    Ok(stated.is_some_and(|pair| pair.value == Some(encode_arrow_schema(&Schema::new(fields)))))
}
