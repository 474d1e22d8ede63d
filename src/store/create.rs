//! Making a new dataset.

use std::path::Path;

use super::disk::table::Owner;
use super::error::Result;
use super::{Dataset, Ledger, StoreError, catalog};

pub fn open_or_create(path: &Path) -> Result<Dataset> {
    match Dataset::open(path) {
        Err(StoreError::NoDataset(_)) => create(path),
        opened => opened,
    }
}

fn create(path: &Path) -> Result<Dataset> {
    let dataset = Dataset::in_new_folder(path)?;
    // Games without a manifest are a dataset that has lost it, unless another koga has just made
    // them. Their format is unknown, so it is taken for the oldest.
    if !dataset.batches()?.is_empty() {
        return Dataset::open_to_verify(path);
    }
    for (table, folder) in catalog::folders_in(path, Owner::Dataset) {
        table.create(&dataset.root, &folder)?;
    }
    Ledger(&dataset).fill()?;
    dataset.write_manifest()?;
    Ok(dataset)
}
