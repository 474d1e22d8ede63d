//! The check that every command makes before it writes.

use super::disk::file;
use super::error::Result;
use super::{Dataset, EvalsTable, GamesTable, Ledger, StoreError};

/// Fails if a file of games or evals is missing. Going on would write over the rows that were made
/// from it, and a backup of the file could then no longer bring them back. Runs can be made again.
pub fn check_present(dataset: &Dataset) -> Result<()> {
    let mut missing = Ledger(dataset).missing_files(&dataset.evals_folder())?;
    missing.extend(Ledger(dataset).missing_files(&dataset.games_folder())?);
    for name in EvalsTable(dataset).analysis_names()? {
        let batches = dataset.batches_in(&dataset.evals_folder().join(name))?;
        let games = batches.into_iter().map(|batch| GamesTable(dataset).file(batch));
        missing.extend(file::absent(games)?);
    }
    missing.into_iter().next().map_or(Ok(()), |path| Err(StoreError::Missing(path)))
}
