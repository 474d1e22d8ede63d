//! One batch of a run: three files that are written together, and say what they were made from.

use std::collections::HashSet;
use std::fs;
use std::iter::{self, Peekable};

use compact_str::CompactString;
use serde::{Deserialize, Serialize};

use super::folder::{GameIds, TABLES};
use crate::store::disk::file;
use crate::store::disk::parquet::{Footer, Reader, Writer};
use crate::store::disk::row::row;
use crate::store::error::{Result, damaged};
use crate::store::{Batch, CardRow, GameKey, GameRows, MoveRow, Row, Run, SideRow, Tally};

#[derive(Serialize, Deserialize)]
struct Note {
    /// A hash of the files that the batch was classified from.
    inputs: String,
    tally: Tally,
}

row! {
    struct Resting {
        pub game_id: CompactString,
        pub analysis: CompactString,
    }
}

impl Run {
    pub fn tally(&self) -> Result<Tally> {
        let mut total = Tally::default();
        for batch in self.batches()? {
            total.add(&self.note("sides", batch)?.map(|note| note.tally).unwrap_or_default());
        }
        Ok(total)
    }

    /// What the batch was made from, unless a file of it is missing, damaged or of another pass.
    pub fn inputs(&self, batch: Batch) -> Option<String> {
        let [moves, cards, sides] = TABLES.map(|table| Some(self.note(table, batch).ok()??.inputs));
        if moves == sides && cards == sides { sides } else { None }
    }

    /// The batch's present rows, if its files are sound and agree. `keys` are the batch's games.
    pub fn earlier_rows(&self, batch: Batch, keys: &[GameKey]) -> Option<RowsByGame> {
        self.inputs(batch)?;
        Some(RowsByGame {
            moves: Reader::checked(self.file("moves", batch)).ok()?.peekable(),
            cards: Reader::checked(self.file("cards", batch)).ok()?.peekable(),
            sides: Reader::checked(self.file("sides", batch)).ok()?.peekable(),
            to_come: keys.iter().map(|key| key.game_id.clone()).collect(),
        })
    }

    /// The rows of some of a batch's games, to be asked for in the games' order.
    pub fn rows_of_games(&self, batch: Batch, ids: &GameIds) -> Result<RowsByGame> {
        Ok(RowsByGame {
            moves: self.moves_of(batch, ids)?.peekable(),
            cards: self.of_games("cards", batch, ids)?.peekable(),
            sides: self.sides_of(batch, ids)?.peekable(),
            to_come: ids.clone(),
        })
    }

    /// Shares the batch's files with `other`, if they are sound and hold what this run would make
    /// from `inputs`. Returns whether it did. This run must be out of sight.
    pub fn take_over(&self, other: &Run, batch: Batch, inputs: &str) -> Result<bool> {
        let (own, theirs) = (&self.settings, &other.settings);
        let fits = (own.classifier, &own.rules) == (theirs.classifier, &theirs.rules)
            && other.inputs(batch).as_deref() == Some(inputs)
            && other.earlier_rows(batch, &[]).is_some();
        if !fits {
            return Ok(false);
        }
        for table in TABLES {
            let path = self.file(table, batch);
            file::remove(&path)?;
            // Some file systems have no links.
            if fs::hard_link(other.file(table, batch), &path).is_err() {
                return Ok(false);
            }
            file::sync_dir(file::parent(&path))?;
        }
        Ok(true)
    }

    pub fn writer(&self, batch: Batch, inputs: String) -> Result<RunWriter> {
        Ok(RunWriter {
            moves: self.table_writer("moves", batch)?,
            cards: self.table_writer("cards", batch)?,
            sides: self.table_writer("sides", batch)?,
            note: Note { inputs, tally: Tally::default() },
        })
    }

    /// Both tables are asked, as a `classify` that was killed may have left them at odds.
    pub(in crate::store) fn games_resting_on(
        &self,
        analysis: &str,
        batch: Batch,
    ) -> Result<HashSet<CompactString>> {
        let mut ids = HashSet::new();
        for table in ["moves", "sides"] {
            for row in Reader::<Resting>::open(self.file(table, batch))? {
                ids.extend(
                    Some(row?).filter(|row| row.analysis == analysis).map(|row| row.game_id),
                );
            }
        }
        Ok(ids)
    }

    /// Takes some games out of a batch.
    pub(in crate::store) fn drop_games(
        &self,
        batch: Batch,
        ids: &HashSet<CompactString>,
    ) -> Result<()> {
        self.retain("moves", batch, |row: &MoveRow, _| !ids.contains(&row.game_id))?;
        self.retain("cards", batch, |row: &CardRow, _| !ids.contains(&row.game_id))?;
        self.retain("sides", batch, |row: &SideRow, tally| {
            (!ids.contains(&row.game_id)).then(|| tally.count(row)).is_some()
        })
    }

    fn retain<R: Row>(
        &self,
        table: &str,
        batch: Batch,
        keep: impl Fn(&R, &mut Tally) -> bool,
    ) -> Result<()> {
        let Some(old) = self.note(table, batch)? else { return Ok(()) };
        // The batch no longer matches its inputs, and its files disagree until all are rewritten.
        let mut note = Note { inputs: old.inputs + "-", tally: Tally::default() };
        let mut writer = self.table_writer(table, batch)?;
        for row in Reader::<R>::checked(self.file(table, batch))? {
            writer.extend(Some(row?).filter(|row| keep(row, &mut note.tally)))?;
        }
        writer.commit(&serde_json::json!(note).to_string())
    }

    /// Enters the files of an installed run in the ledger.
    pub fn enter_in_ledger(&self) -> Result<()> {
        for batch in self.batches()? {
            TABLES.iter().try_for_each(|table| self.dataset.enter(&self.file(table, batch)))?;
        }
        Ok(())
    }

    fn table_writer<R: Row>(&self, table: &str, batch: Batch) -> Result<Writer<R>> {
        Writer::create(&self.dataset.scratch(), self.file(table, batch))
    }

    fn note(&self, table: &str, batch: Batch) -> Result<Option<Note>> {
        let path = self.file(table, batch);
        let parse =
            |footer: Footer| serde_json::from_str(&footer.note).map_err(|e| damaged(&path, e));
        Footer::read(&path)?.map(parse).transpose()
    }
}

/// Streams a batch game by game. Each game of the batch must be asked for, in their order.
pub struct RowsByGame {
    moves: Peekable<Reader<MoveRow>>,
    cards: Peekable<Reader<CardRow>>,
    sides: Peekable<Reader<SideRow>>,
    to_come: HashSet<CompactString>,
}

impl RowsByGame {
    /// The game's rows; none for a game that was not classified.
    pub fn of(&mut self, id: &str) -> Result<GameRows> {
        let rows = GameRows {
            moves: take(&mut self.moves, |row| &row.game_id, id, &self.to_come)?,
            cards: take(&mut self.cards, |row| &row.game_id, id, &self.to_come)?,
            sides: take(&mut self.sides, |row| &row.game_id, id, &self.to_come)?,
        };
        self.to_come.remove(id);
        Ok(rows)
    }
}

/// The next rows if they are of the game `id`, after those of games that the batch has lost.
fn take<R: Row>(
    rows: &mut Peekable<Reader<R>>,
    game_of: fn(&R) -> &str,
    id: &str,
    to_come: &HashSet<CompactString>,
) -> Result<Vec<R>> {
    let is_lost = |row: &Result<R>| row.as_ref().is_ok_and(|row| !to_come.contains(game_of(row)));
    while rows.next_if(is_lost).is_some() {}
    iter::from_fn(|| rows.next_if(|row| !row.as_ref().is_ok_and(|row| game_of(row) != id)))
        .collect()
}

/// Writes one batch of a run.
pub struct RunWriter {
    moves: Writer<MoveRow>,
    cards: Writer<CardRow>,
    sides: Writer<SideRow>,
    note: Note,
}

impl RunWriter {
    pub fn add(&mut self, rows: GameRows) -> Result<()> {
        rows.sides.iter().for_each(|side| self.note.tally.count(side));
        self.moves.extend(rows.moves)?;
        self.cards.extend(rows.cards)?;
        self.sides.extend(rows.sides)
    }

    pub fn commit(self) -> Result<()> {
        let note = serde_json::json!(self.note).to_string();
        self.moves.commit(&note)?;
        self.cards.commit(&note)?;
        self.sides.commit(&note)
    }
}
