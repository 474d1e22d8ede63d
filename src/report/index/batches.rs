//! What the index knows of each batch: the files that it was read from, and its counts.

use std::collections::{BTreeMap, HashMap};

use anyhow::Result;
use rayon::prelude::*;
use rusqlite::Connection;
use serde::{Deserialize, Serialize};

use super::{Index, blob};
use crate::report::Coverage;
use crate::store::{Batch, Tally};

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct IndexedBatch {
    /// See `Run::stamps` and `Run::revision`.
    pub stamp: u64,
    pub revision: u64,
    pub revision_of_games: String,
    /// Whether the run's files came from one `classify`. Only then does a game's fingerprint
    /// vouch for all its rows.
    pub files_agree: bool,
    pub details: Details,
    pub games: u64,
    pub tally: Tally,
    /// The cards of the default view: those on the Blunders tab, and those on the Tactics tab.
    pub cards: [u64; 2],
}

/// Whether the index has the moves of all a batch's games.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Details {
    #[default]
    Lacking,
    Whole,
    /// A file is damaged. It is tried again when it changes.
    Unreadable,
}

#[derive(Debug, Clone, Default)]
pub struct IndexedBatches(pub BTreeMap<Batch, IndexedBatch>);

impl IndexedBatches {
    pub fn read(connection: &Connection) -> Result<IndexedBatches> {
        let mut query = connection.prepare("SELECT batch, state FROM batches")?;
        let rows =
            query.query_and_then([], |row| Ok((Batch(row.get(0)?), blob::value_in(row, 1)?)))?;
        Ok(IndexedBatches(rows.collect::<Result<_>>()?))
    }

    pub fn write(&self, connection: &Connection) -> Result<()> {
        connection.execute("DELETE FROM batches", [])?;
        let mut insert = connection.prepare("INSERT INTO batches VALUES (?, ?)")?;
        for (batch, state) in &self.0 {
            insert.execute((batch.0, blob::of_value(state)?))?;
        }
        Ok(())
    }

    /// Changes with any game or row.
    pub fn revision(&self) -> u64 {
        self.0.values().fold(0, |all, own| all.rotate_left(7) ^ own.revision)
    }
}

impl Index {
    /// What the run holds, and how many games of the dataset it lacks.
    pub fn tally(&self) -> (Tally, u64) {
        let (mut tally, mut games) = (Tally::default(), 0_u64);
        for batch in self.batches.0.values() {
            tally.add(&batch.tally);
            games += batch.games;
        }
        let waiting = games.saturating_sub(tally.games);
        (tally, waiting)
    }

    pub fn coverage(&self) -> Result<Coverage> {
        let unclassified = |analyses: &[String]| self.count_unclassified(analyses);
        Coverage::from_counts((&self.dataset, &self.run), self.tally(), unclassified)
    }

    /// A batch is counted again when its evals have changed. That is no reason for an update, so a
    /// reader who cannot write just counts.
    fn count_unclassified(&self, analyses: &[String]) -> Result<u64> {
        let known: HashMap<u32, (i64, i64)> = self.read(|connection| {
            let mut query = connection.prepare("SELECT batch, stamp, games FROM unclassified")?;
            let rows = query.query_map([], |row| Ok((row.get(0)?, (row.get(1)?, row.get(2)?))))?;
            Ok(rows.collect::<rusqlite::Result<_>>()?)
        })?;
        let (mut games, mut outdated) = (0, Vec::new());
        for (&batch, own) in self.batches.0.iter().filter(|(_, own)| own.games > own.tally.games) {
            let stamp = (own.revision ^ self.run.stamp_of_evals(batch, analyses)?).cast_signed();
            match known.get(&batch.0) {
                Some(&(own_stamp, count)) if own_stamp == stamp => games += count,
                _ => outdated.push((batch, stamp)),
            }
        }
        let count = |&(batch, stamp): &(Batch, i64)| {
            Ok((batch.0, stamp, self.run.count_unclassified(batch, analyses)?.cast_signed()))
        };
        let counted = outdated.par_iter().map(count).collect::<Result<Vec<_>>>()?;
        let keep = |connection: &Connection| {
            let transaction = connection.unchecked_transaction()?;
            for row in &counted {
                transaction.execute("REPLACE INTO unclassified VALUES (?, ?, ?)", *row)?;
            }
            Ok(transaction.commit()?)
        };
        if !counted.is_empty() {
            drop(self.read(keep));
        }
        Ok((games + counted.iter().map(|(_, _, count)| count).sum::<i64>()).unsigned_abs())
    }
}
