//! Tidying up after analysis. No row of any table changes.

use std::fs;
use std::path::Path;

use serde::Serialize;

use crate::store::disk::file;
use crate::store::error::{At, Result};
use crate::store::{
    AnalyzeHistory, Batch, EvalsTable, Exclusive, Failure, Failures, GamesTable, Locks, Logs,
    migrate,
};

#[derive(Debug, Clone, Copy, Serialize)]
pub struct Compacted {
    /// Logs, and what killed processes left half written.
    pub bytes_freed: u64,
    /// Records of failures on games that have since been analysed or replaced.
    pub failures_cleared: u64,
}

impl Exclusive {
    pub fn compact(&self) -> Result<Compacted> {
        let dataset = &self.dataset;
        let bytes_freed = size(&dataset.root.work("logs"))? + size(&dataset.root.work("scratch"))?;
        self.clear_scratch()?;
        Logs(dataset).fold()?;
        AnalyzeHistory(dataset).trim()?;
        for analysis in EvalsTable(dataset).analysis_names()? {
            for batch in dataset.batches()? {
                EvalsTable(dataset).renew_note(&analysis, batch)?;
            }
        }
        let mut failures_cleared = 0;
        for failure in Failures(dataset).all()? {
            if !self.still_stands(&failure)? {
                Failures(dataset).forget(&failure)?;
                failures_cleared += 1;
            }
        }
        Ok(Compacted { bytes_freed, failures_cleared })
    }

    pub(in crate::store) fn clear_scratch(&self) -> Result<()> {
        migrate::clean_up(&self.dataset.root)?;
        let _aliases = Locks(&self.dataset).wait_for("aliases")?;
        file::remove(&self.dataset.root.work("scratch"))
    }

    fn still_stands(&self, failure: &Failure) -> Result<bool> {
        let batch = Batch::of_game(failure.game_number);
        let mut keys = GamesTable(&self.dataset).keys(batch)?;
        keys.retain(|key| key.game_id == failure.game_id && key.plies == failure.plies);
        Ok(!keys.is_empty()
            && EvalsTable(&self.dataset).analysed(&failure.analysis, batch, &keys)?.is_empty())
    }
}

fn size(folder: &Path) -> Result<u64> {
    let files = file::files_under(folder)?;
    files.iter().map(|path| Ok(fs::symlink_metadata(path).at(path)?.len())).sum()
}
