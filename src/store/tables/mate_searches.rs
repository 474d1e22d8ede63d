//! The results of `koga mix --confirm`, which searches single positions deeply to settle whether
//! there is a mate. They are stored in the folder `confirmations`.

use std::collections::BTreeMap;
use std::path::PathBuf;

use compact_str::CompactString;
use shakmaty::uci::UciMove;

use crate::chess::{Finding, GameId, Wdl};
use crate::store::disk::reader::Reader;
use crate::store::disk::row::row;
use crate::store::disk::writer::Writer;
use crate::store::error::Result;
use crate::store::{Batch, Dataset, GamesTable, Ledger, Locks};

row! {
    pub struct MateSearchRow {
        pub game_id: GameId,
        pub ply: i32,
        pub finding: Finding,
        pub engine: CompactString,
        pub cp: Option<i32>,
        pub mate: Option<i32>,
        pub line: Vec<UciMove>,
        pub depth: Option<i32>,
        pub nodes: i64,
        pub max_nodes: i64,
        pub tablebase: Option<Wdl>,
    }
}

/// A batch's rows, by game and ply.
pub type MateSearchesByPosition = BTreeMap<(GameId, i32), MateSearchRow>;

/// The mate searches of a dataset.
pub struct MateSearches<'a>(pub &'a Dataset);

impl MateSearches<'_> {
    pub fn read(&self, batch: Batch) -> Result<MateSearchesByPosition> {
        let rows = Reader::<MateSearchRow>::checked(&self.file(batch))?;
        rows.map(|row| row.map(|row| ((row.game_id.clone(), row.ply), row))).collect()
    }

    /// Takes the place of any earlier row for the position. The caller holds the `writing` lock.
    pub fn record(&self, batch: Batch, row: MateSearchRow) -> Result<()> {
        self.change(batch, |rows| {
            // An import may have replaced the game during the search.
            let is_stored =
                GamesTable(self.0).keys(batch)?.iter().any(|key| key.game_id == row.game_id);
            if is_stored {
                rows.insert((row.game_id.clone(), row.ply), row);
            }
            Ok(is_stored)
        })
    }

    /// Adds the rows for positions that have none. Their games must be in the batch.
    pub(in crate::store) fn add_missing(
        &self,
        batch: Batch,
        new: impl Iterator<Item = MateSearchRow>,
    ) -> Result<()> {
        self.change(batch, |rows| {
            let before = rows.len();
            for row in new {
                rows.entry((row.game_id.clone(), row.ply)).or_insert(row);
            }
            Ok(rows.len() > before)
        })
    }

    /// Writes the batch anew if `change` says that it changed something.
    fn change(
        &self,
        batch: Batch,
        change: impl FnOnce(&mut MateSearchesByPosition) -> Result<bool>,
    ) -> Result<()> {
        let _lock = Locks(self.0).wait_for("confirmations")?;
        let mut rows = self.read(batch)?;
        if !change(&mut rows)? {
            return Ok(());
        }
        let path = self.file(batch);
        let mut writer = Writer::create(&self.0.root, &path)?;
        writer.extend(rows.into_values())?;
        writer.commit("")?;
        Ledger(self.0).enter(&path)
    }

    pub(in crate::store) fn folder(&self) -> PathBuf {
        self.0.root.join("confirmations")
    }

    fn file(&self, batch: Batch) -> PathBuf {
        batch.file_in(&self.folder())
    }
}
