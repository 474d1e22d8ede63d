//! Brings an index up to date, in one transaction. Only the batches whose files have changed are
//! read, and within them only the games that differ are written.

use std::collections::BTreeSet;
use std::sync::atomic::Ordering::Relaxed;

use anyhow::Result;
use rayon::prelude::*;
use rusqlite::{Connection, TransactionBehavior};
use thiserror::Error;
use xxhash_rust::xxh3::xxh3_64;

use super::batches::{Details, IndexedBatches};
use super::database::{INDEXES, TABLES};
use super::lists::{BatchChange, indexed_games};
use super::{IndexMemory, IndexParts, details, players};
use crate::stages::note;
use crate::store::{Batch, Dataset, Run, Runs, StoreError};
use crate::words::count;

/// With this many new batches an update takes some seconds, and the user is told why.
pub const MANY_BATCHES: usize = 4;
/// More batches at a time would need more memory, and only wait for the one writer.
const BATCHES_AT_ONCE: usize = 2;
const CACHE_KIB: i64 = 48 << 10;

/// `classify` has put a run with other settings in the place of the one that was opened.
#[derive(Debug, Error)]
#[error("the run was replaced while it was read")]
pub struct RunReplaced(pub Run);

#[derive(Clone, Copy)]
pub struct Update<'a> {
    pub dataset: &'a Dataset,
    pub run: &'a Run,
    pub parts: IndexParts,
    pub memory: &'a IndexMemory,
}

impl Update<'_> {
    pub fn apply(self, connection: &mut Connection) -> Result<IndexedBatches> {
        if connection.table_exists(None, "batches")? {
            let batches = IndexedBatches::read(connection)?;
            if self.restamped(&batches)?.is_empty() && self.without_details(&batches).is_empty() {
                return Ok(batches);
            }
        }
        connection.pragma_update(None, "cache_size", -CACHE_KIB)?;
        connection.pragma_update(None, "secure_delete", true)?;
        let transaction = connection.transaction_with_behavior(TransactionBehavior::Immediate)?;
        self.check_settings()?;
        transaction.execute_batch(TABLES)?;
        // Another process may have done the work while this one waited.
        let mut batches = IndexedBatches::read(&transaction)?;
        let restamped = self.restamped(&batches)?;
        let is_new = |(batch, _): &&(Batch, _)| !batches.0.contains_key(batch);
        if let new @ MANY_BATCHES.. = restamped.iter().filter(is_new).count() {
            let files = count(new as u64, "file");
            note(&format!("Adding {files} of games to the index of the run {}.", self.run.name));
        }
        let to_recount = self.update_lists(&transaction, &mut batches, &restamped)?;
        self.add_details(&transaction, &mut batches)?;
        transaction.execute_batch(INDEXES)?;
        to_recount.iter().try_for_each(|player| players::recount(&transaction, player))?;
        batches.write(&transaction)?;
        self.dataset.unless_moved(self.check_settings())?;
        transaction.commit()?;
        Ok(batches)
    }

    /// True also for a copy of the dataset, in which the files' stamps differ and their rows do not.
    pub fn has_nothing_to_change(self, batches: &IndexedBatches) -> Result<bool> {
        let verified = &self.memory.verified;
        let restamped = self.restamped(batches)?;
        let state = xxh3_64(format!("{restamped:?} {}", batches.revision()).as_bytes());
        for (batch, _) in restamped.into_iter().filter(|_| verified.load(Relaxed) != state) {
            if batches.0.get(&batch).map(|own| own.revision) != Some(self.run.revision(batch)?) {
                return Ok(false);
            }
        }
        verified.store(state, Relaxed);
        Ok(self.without_details(batches).is_empty())
    }

    /// The batches whose files have been touched, each with its new stamp unless it is gone.
    fn restamped(self, batches: &IndexedBatches) -> Result<Vec<(Batch, Option<u64>)>> {
        let stamps = self.memory.stamps(self.run)?;
        let all: BTreeSet<Batch> = stamps.keys().chain(batches.0.keys()).copied().collect();
        let now = all.into_iter().map(|batch| (batch, stamps.get(&batch).copied()));
        Ok(now
            .filter(|(batch, stamp)| batches.0.get(batch).map(|own| own.stamp) != *stamp)
            .collect())
    }

    fn without_details(self, batches: &IndexedBatches) -> Vec<Batch> {
        let lacking = batches.0.iter().filter(|(_, own)| own.details == Details::Lacking);
        lacking.map(|(&batch, _)| batch).filter(|_| self.parts == IndexParts::All).collect()
    }

    /// Returns the players who have lost a game.
    fn update_lists(
        self,
        connection: &Connection,
        batches: &mut IndexedBatches,
        restamped: &[(Batch, Option<u64>)],
    ) -> Result<BTreeSet<String>> {
        let mut to_recount = BTreeSet::new();
        for some in restamped.chunks(BATCHES_AT_ONCE) {
            let before = |&(batch, _): &(Batch, _)| {
                Ok((batch, batches.0.get(&batch), indexed_games(connection, batch)?))
            };
            let before = some.iter().map(before).collect::<Result<Vec<_>>>()?;
            let changes = before.into_par_iter().map(|(batch, state, games)| {
                BatchChange::read((self.dataset, self.run), batch, state, &games)
            });
            for (change, &(batch, stamp)) in changes.collect::<Vec<_>>().into_iter().zip(some) {
                let mut state = change?.write(connection, &mut to_recount)?;
                batches.0.remove(&batch);
                if let Some(stamp) = stamp {
                    state.stamp = stamp;
                    if state.details == Details::Unreadable {
                        state.details = Details::Lacking;
                    }
                    batches.0.insert(batch, state);
                }
            }
        }
        Ok(to_recount)
    }

    fn add_details(self, connection: &Connection, batches: &mut IndexedBatches) -> Result<()> {
        for some in self.without_details(batches).chunks(BATCHES_AT_ONCE) {
            let lacking =
                some.iter().map(|&batch| Ok((batch, details::lacking(connection, batch)?)));
            let lacking = lacking.collect::<Result<Vec<_>>>()?.into_par_iter();
            let read = lacking
                .map(|(batch, games)| details::read((self.dataset, self.run), batch, &games));
            for (games, batch) in read.collect::<Vec<_>>().into_iter().zip(some) {
                // Only the pages that need a damaged file should fail, when they read it themselves.
                let is_damaged = games.as_ref().is_err_and(|error| {
                    matches!(error.downcast_ref(), Some(StoreError::Damaged { .. }))
                });
                if !is_damaged {
                    games?.iter().try_for_each(|game| game.write(connection))?;
                }
                let details = if is_damaged { Details::Unreadable } else { Details::Whole };
                batches.0.entry(*batch).and_modify(|own| own.details = details);
            }
        }
        Ok(())
    }

    /// A fingerprint says nothing of the rules, so rows under other rules must never get in.
    fn check_settings(self) -> Result<()> {
        match Runs(self.dataset).open(&self.run.name)? {
            Some(now) if now.settings != self.run.settings => Err(RunReplaced(now).into()),
            _ => Ok(()),
        }
    }
}
