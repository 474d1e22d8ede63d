//! The values that the index keeps as bytes.

use std::cell::RefCell;

use anyhow::Result;
use rusqlite::Row;
use serde::Serialize;
use serde::de::DeserializeOwned;
use thiserror::Error;
use zstd::bulk::{Compressor, Decompressor};
use zstd::zstd_safe::{CParameter, get_frame_content_size};

use crate::store::Packer;

/// No game's rows come near this size, so only damage can ask for more.
const MOST_BYTES: u64 = 256 << 20;

#[derive(Debug, Error)]
#[error("a value in it cannot be read")]
pub struct DamagedBlob;

thread_local! {
    static COMPRESSOR: RefCell<Compressor<'static>> = RefCell::default();
    static DECOMPRESSOR: RefCell<Decompressor<'static>> = RefCell::default();
}

/// The rows that `pack` writes, compressed and with a checksum.
pub fn of_rows(pack: impl FnOnce(&mut Packer)) -> Result<Vec<u8>> {
    let mut packer = Packer::default();
    pack(&mut packer);
    let mut blob = COMPRESSOR.with_borrow_mut(|compressor| {
        compressor.set_parameter(CParameter::CompressionLevel(1))?;
        compressor.set_parameter(CParameter::ChecksumFlag(true))?;
        compressor.compress(&packer.bytes)
    })?;
    blob.shrink_to_fit();
    Ok(blob)
}

pub fn rows_in<T>(
    row: &Row,
    column: usize,
    unpack: impl FnOnce(&mut &[u8]) -> Option<T>,
) -> Result<T> {
    let read = |blob: &[u8]| {
        let size = get_frame_content_size(blob).ok()?.filter(|&size| size <= MOST_BYTES)?;
        let bytes = DECOMPRESSOR.with_borrow_mut(|own| own.decompress(blob, size as usize)).ok()?;
        unpack(&mut &bytes[..])
    };
    Ok(row.get_ref(column)?.as_blob().ok().and_then(read).ok_or(DamagedBlob)?)
}

pub fn of_value(value: &impl Serialize) -> Result<Vec<u8>> {
    Ok(postcard::to_stdvec(value)?)
}

pub fn value_in<T: DeserializeOwned>(row: &Row, column: usize) -> Result<T> {
    let blob = row.get_ref(column)?.as_blob().map_err(|_| DamagedBlob)?;
    Ok(postcard::from_bytes(blob).map_err(|_| DamagedBlob)?)
}
