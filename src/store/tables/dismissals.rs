//! The `dismissals` table: the moves whose cards are kept out of every run, and why.

use std::path::PathBuf;

use chrono::NaiveDate;

use crate::chess::GameId;
use crate::store::disk::reader::Reader;
use crate::store::disk::row::row;
use crate::store::disk::writer::Writer;
use crate::store::error::Result;
use crate::store::{Batch, Dataset, Ledger, Locks};

const TABLE: &str = "dismissals";

row! {
    pub struct Dismissal {
        pub game_id: GameId,
        pub ply: i32,
        pub why: String,
        pub date: NaiveDate,
    }
}

impl Dismissal {
    fn is_of(&self, game: &GameId, ply: i32) -> bool {
        self.game_id == *game && self.ply == ply
    }
}

/// The dismissals of a dataset.
pub struct Dismissals<'a>(pub &'a Dataset);

impl Dismissals<'_> {
    /// By game and ply.
    pub fn read(&self, batch: Batch) -> Result<Vec<Dismissal>> {
        Reader::checked(&self.file(batch))?.collect()
    }

    pub fn all(&self) -> Result<Vec<Dismissal>> {
        let batches = self.0.batches_in(&self.folder())?.into_iter();
        Ok(batches.map(|batch| self.read(batch)).collect::<Result<Vec<_>>>()?.concat())
    }

    pub fn of(&self, batch: Batch, game: &GameId, ply: i32) -> Result<Option<Dismissal>> {
        Ok(self.read(batch)?.into_iter().find(|own| own.is_of(game, ply)))
    }

    /// Gives a move this dismissal, or none. The caller holds the `writing` lock.
    pub fn set(&self, batch: Batch, game: &GameId, ply: i32, new: Option<Dismissal>) -> Result<()> {
        self.change(batch, |rows| {
            rows.retain(|own| !own.is_of(game, ply));
            rows.extend(new);
        })
    }

    /// Changes the batch's rows. Of several for one move, the first stays.
    pub(in crate::store) fn change(
        &self,
        batch: Batch,
        change: impl FnOnce(&mut Vec<Dismissal>),
    ) -> Result<()> {
        let _lock = Locks(self.0).wait_for(TABLE)?;
        let before = self.read(batch)?;
        let mut rows = before.clone();
        change(&mut rows);
        rows.sort_by(|a, b| (&a.game_id, a.ply).cmp(&(&b.game_id, b.ply)));
        rows.dedup_by(|later, first| later.is_of(&first.game_id, first.ply));
        if rows == before {
            return Ok(());
        }
        let path = self.file(batch);
        let mut writer = Writer::create(&self.0.root, &path)?;
        writer.extend(rows)?;
        writer.commit("")?;
        Ledger(self.0).enter(&path)
    }

    pub(in crate::store) fn folder(&self) -> PathBuf {
        self.0.root.join(TABLE)
    }

    pub(in crate::store) fn file(&self, batch: Batch) -> PathBuf {
        batch.file_in(&self.folder())
    }
}
