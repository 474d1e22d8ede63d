//! The games that lack a complete analysis by a pipeline.

use std::collections::HashSet;

use compact_str::CompactString;
use serde::{Deserialize, Serialize};

use crate::analysis::Pipeline;
use crate::store::{AnalysisRecord, Batch, Dataset, GameKey, StoreError, StoredGame};

#[derive(Debug, Clone, Copy, Default, Serialize)]
pub struct Size {
    pub games: u64,
    pub positions: u64,
}

/// Holds no game itself: each batch is looked at when its turn comes.
pub struct Backlog {
    dataset: Dataset,
    /// The analyses that count as done: the pipeline's, with any engine.
    done_by: Vec<String>,
    failed: HashSet<CompactString>,
}

impl Backlog {
    pub fn new(
        dataset: &Dataset,
        pipeline: &Pipeline,
        analysis: &str,
    ) -> Result<Backlog, StoreError> {
        let is_alike = |record: &AnalysisRecord| {
            Pipeline::deserialize(&record.settings).is_ok_and(|own| own == *pipeline)
        };
        let alike = dataset.analyses()?.into_iter().filter(is_alike);
        let failed = dataset.failures()?.into_iter().filter(|failure| failure.analysis == analysis);
        Ok(Backlog {
            dataset: dataset.clone(),
            done_by: alike.map(|record| record.name).collect(),
            failed: failed.map(|failure| failure.game_id).collect(),
        })
    }

    /// The games that are passed over because the engine kept failing on them.
    pub fn failed(&self) -> u64 {
        self.failed.len() as u64
    }

    pub fn size(&self) -> Result<Size, StoreError> {
        let mut size = Size::default();
        for batch in self.dataset.batches()? {
            for key in self.waiting(batch)? {
                size.games += 1;
                size.positions += u64::from(key.plies.unsigned_abs()) + 1;
            }
        }
        Ok(size)
    }

    /// Hands each waiting game to `take`, until it returns false.
    pub fn feed(&self, mut take: impl FnMut(StoredGame) -> bool) -> Result<(), StoreError> {
        for batch in self.dataset.batches()? {
            let waiting: HashSet<i64> =
                self.waiting(batch)?.iter().map(|key| key.game_number).collect();
            if waiting.is_empty() {
                continue;
            }
            for stored in self.dataset.games(batch)? {
                let stored = stored?;
                if waiting.contains(&stored.number) && !take(stored) {
                    return Ok(());
                }
            }
        }
        Ok(())
    }

    fn waiting(&self, batch: Batch) -> Result<Vec<GameKey>, StoreError> {
        for analysis in &self.done_by {
            if self.dataset.is_batch_analysed(analysis, batch)? {
                return Ok(Vec::new());
            }
        }
        let mut keys = self.dataset.game_keys(batch)?;
        for analysis in &self.done_by {
            let done = self.dataset.analysed(analysis, batch, &keys)?;
            keys.retain(|key| !done.contains(&key.game_id));
        }
        keys.retain(|key| !self.failed.contains(&key.game_id));
        Ok(keys)
    }
}
