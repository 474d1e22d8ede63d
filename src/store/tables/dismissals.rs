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
        let batches = self.0.batches_in(&self.0.root.join(TABLE))?.into_iter();
        Ok(batches.map(|batch| self.read(batch)).collect::<Result<Vec<_>>>()?.concat())
    }

    pub fn of(&self, batch: Batch, game: &GameId, ply: i32) -> Result<Option<Dismissal>> {
        Ok(self.read(batch)?.into_iter().find(|own| own.is_of(game, ply)))
    }

    /// Gives a move this dismissal, or none. The caller holds the `writing` lock.
    pub fn set(&self, batch: Batch, game: &GameId, ply: i32, new: Option<Dismissal>) -> Result<()> {
        let _lock = Locks(self.0).wait_for(TABLE)?;
        let mut rows = self.read(batch)?;
        rows.retain(|own| !own.is_of(game, ply));
        rows.extend(new);
        rows.sort_by(|a, b| (&a.game_id, a.ply).cmp(&(&b.game_id, b.ply)));
        let path = self.file(batch);
        let mut writer = Writer::create(&self.0.root, &path)?;
        writer.extend(rows)?;
        writer.commit("")?;
        Ledger(self.0).enter(&path)
    }

    fn file(&self, batch: Batch) -> PathBuf {
        batch.file_in(&self.0.root.join(TABLE))
    }
}
