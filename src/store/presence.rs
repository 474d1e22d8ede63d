//! Before a command writes, this checks that none of the dataset's irreplaceable files is missing.

use super::disk::file;
use super::error::Result;
use super::layout::PLAYER_RECORDS;
use super::{Dataset, Dismissals, EvalsTable, GamesTable, Ledger, StoreError};

/// Fails if a file of games, evals or probes is missing, or one of what users have decided. Going on would
/// write over the rows that were made from it, and a backup of the file could then no longer bring
/// them back. Runs can be made again.
pub fn check_present(dataset: &Dataset) -> Result<()> {
    let mut missing = Vec::new();
    let tables = [dataset.evals_folder(), dataset.probes_folder(), dataset.games_folder()];
    for folder in tables.into_iter().chain([Dismissals(dataset).folder()]) {
        missing.extend(Ledger(dataset).missing_files(&folder)?);
    }
    for name in EvalsTable(dataset).analysis_names()? {
        let batches = dataset.batches_in(&dataset.evals_folder().join(name))?;
        let games = batches.into_iter().map(|batch| GamesTable(dataset).file(batch));
        missing.extend(file::absent(games)?);
    }
    for path in PLAYER_RECORDS.map(|name| dataset.root.join(name)) {
        missing.extend(Ledger(dataset).misses_record(&path)?.then_some(path));
    }
    missing.into_iter().next().map_or(Ok(()), |path| Err(StoreError::Missing(path)))
}
