//! Counts the games that have evals but are not yet in a run.

use std::collections::HashSet;

use super::note::RunNote;
use crate::store::error::Result;
use crate::store::{Batch, EvalsTable, GamesTable, Inputs, Run};

impl Run {
    /// How many games `classify` would add to the batch, if it may use `analyses`. Rows are read
    /// only where the footers leave it open.
    pub fn count_unclassified(&self, batch: Batch, analyses: &[String]) -> Result<u64> {
        let (games, evals) = (GamesTable(&self.dataset), EvalsTable(&self.dataset));
        let note = RunNote::read(&self.file("sides", batch))?.unwrap_or_default();
        let (stored, classified) = (games.count_in(batch)?, note.tally.games);
        if stored <= classified || note.inputs == Inputs::of(&self.dataset, batch, analyses)?.hash()
        {
            return Ok(0);
        }
        let counts = analyses.iter().map(|analysis| evals.count_in(analysis, batch));
        let counts = counts.collect::<Result<Vec<u64>>>()?;
        let at_most = counts.iter().sum::<u64>().min(stored);
        if at_most <= classified || counts.contains(&at_most) {
            return Ok(at_most.saturating_sub(classified));
        }
        let (keys, mut with_evals) = (games.keys(batch)?, HashSet::new());
        for analysis in analyses {
            with_evals.extend(evals.analysed(analysis, batch, &keys)?);
        }
        Ok((with_evals.len() as u64).saturating_sub(classified))
    }
}
