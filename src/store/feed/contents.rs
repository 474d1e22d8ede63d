//! A file of cards, reduced to a hash of each card.

use std::collections::HashMap;

use arrow_array::cast::AsArray;
use arrow_array::{Array, RecordBatch};
use compact_str::CompactString;
use xxhash_rust::xxh3::{Xxh3, xxh3_64, xxh3_64_with_seed};

use crate::store::disk::reader::LoadedFile;
use crate::store::disk::row::{Decoded, Row};
use crate::store::error::Result;
use crate::store::tables::run::rows::{CardAddress, CardRow};

/// From a card's id to the hash of its other columns.
pub type Contents = HashMap<CompactString, i64>;

#[derive(Debug, Clone, Copy, PartialEq, Eq, strum::Display)]
#[strum(serialize_all = "snake_case")]
pub enum ChangeKind {
    Added,
    Changed,
    Removed,
}

/// The cards that differ, in no order.
pub fn differences<'a>(
    old: &'a Contents,
    new: &'a Contents,
) -> impl Iterator<Item = (ChangeKind, &'a CompactString)> {
    let present = new.iter().filter_map(|(id, hash)| match old.get(id) {
        None => Some((ChangeKind::Added, id)),
        Some(old) => (old != hash).then_some((ChangeKind::Changed, id)),
    });
    let gone = old.keys().filter(|id| !new.contains_key(*id));
    present.chain(gone.map(|id| (ChangeKind::Removed, id)))
}

/// A hash of the bytes of each row group.
pub fn group_hashes(file: &LoadedFile) -> Vec<u64> {
    let groups = file.metadata().row_groups().iter().map(|group| {
        let mut hash = Xxh3::new();
        for (start, length) in group.columns().iter().map(|column| column.byte_range()) {
            let bytes = file.bytes().get(start as usize..(start + length) as usize);
            hash.update(bytes.unwrap_or_default());
        }
        hash.digest()
    });
    groups.collect()
}

/// `known` is what another file with the row groups `known_groups` holds. `classify` copies most
/// groups as they are, and of those only the ids are read.
pub fn contents_of(file: &LoadedFile, known: &Contents, known_groups: &[u64]) -> Result<Contents> {
    let mut contents = Contents::with_capacity(known.len());
    for (n, hash) in group_hashes(file).iter().enumerate() {
        let group = file.only_groups(n..n + 1);
        if known_groups.contains(hash) {
            for address in group.rows::<CardAddress>()? {
                let id = address?.card_id();
                contents.extend(known.get(&id).map(|&hash| (id, hash)));
            }
        } else {
            for card in group.rows::<CardRow>()?.decoded_by(hashed_cards) {
                contents.extend([card?]);
            }
        }
    }
    Ok(contents)
}

/// Nulls and `card_id` are left out, so a card has the same hash before and after a migration.
fn hashed_cards(batch: &RecordBatch) -> Decoded<Vec<(CompactString, i64)>> {
    let mut hashes = vec![0; batch.num_rows()];
    for (field, column) in batch.schema_ref().fields().iter().zip(batch.columns()) {
        if field.name() != "card_id" {
            add_column(&mut hashes, xxh3_64(field.name().as_bytes()), column).ok_or("of a card")?;
        }
    }
    let cards = CardAddress::from_batch(batch)?.into_iter().zip(hashes);
    Ok(cards.map(|(address, hash)| (address.card_id(), hash.cast_signed())).collect())
}

/// Mixes each value into the hash of its row. `None` for a type that no column of a card has.
fn add_column(hashes: &mut [u64], name: u64, column: &dyn Array) -> Option<()> {
    let (nulls, rows) = (column.nulls(), 0..column.len());
    let rows = rows.filter(|&row| nulls.is_none_or(|nulls| nulls.is_valid(row)));
    let mut add = |row: usize, value: &[u8]| {
        hashes[row] = xxh3_64_with_seed(value, hashes[row] ^ name);
    };
    if let Some(texts) = column.as_string_opt::<i32>() {
        rows.for_each(|row| add(row, texts.value(row).as_bytes()));
    } else if let Some(flags) = column.as_boolean_opt() {
        rows.for_each(|row| add(row, &[u8::from(flags.value(row))]));
    } else {
        let (width, data) = (column.data_type().primitive_width()?, column.to_data());
        let values = data.buffers().first()?.get(data.offset() * width..)?;
        rows.for_each(|row| add(row, &values[row * width..][..width]));
    }
    Some(())
}
