//! One batch of a run: a file of each table. They are written together, and say what they were made from.

use std::collections::{BTreeSet, HashSet};
use std::fs;
use std::iter::{self, Peekable};

use compact_str::CompactString;

use super::note::RunNote;
use crate::chess::GameId;
use crate::store::disk::file;
use crate::store::disk::reader::Reader;
use crate::store::disk::row::row;
use crate::store::disk::table::{Owner, TableSpec};
use crate::store::disk::writer::Writer;
use crate::store::error::{Result, unless_damaged};
use crate::store::{
    Batch, CardRow, ChanceRow, GameIds, GameKey, GameRows, Inputs, Ledger, MoveRow, Row, Run,
    SideRow, Tally, catalog,
};

row! {
    struct GameAnalysis {
        pub game_id: GameId,
        pub analysis: CompactString,
    }
}

impl Run {
    /// The tables that the run has files of. One that an earlier koga made lacks the newer tables.
    fn tables(&self) -> impl Iterator<Item = &'static TableSpec> + use<> {
        let has_all = self.settings.has_all_tables();
        catalog::owned_by(Owner::Run).filter(move |table| has_all || table.since_format == 1)
    }

    pub fn tally(&self) -> Result<Tally> {
        let mut total = Tally::default();
        for batch in self.batches()? {
            total.add(&self.tally_of(batch)?);
        }
        Ok(total)
    }

    pub fn tally_of(&self, batch: Batch) -> Result<Tally> {
        let mut tally = self.note("sides", batch)?.map(|note| note.tally).unwrap_or_default();
        if !self.settings.has_all_tables() {
            for side in self.sides(batch)? {
                let side = side?;
                let is_judged = side.color.is_white() && side.left_out.is_none();
                tally.without_lines += u64::from(is_judged && !side.has_lines());
            }
        }
        Ok(tally)
    }

    /// What the batch was made from, unless a file of it is missing, damaged or from another `classify`.
    pub fn inputs(&self, batch: Batch) -> Result<Option<String>> {
        let inputs = |table: &TableSpec| {
            Ok(unless_damaged(self.note(table.name, batch))?.flatten().map(|note| note.inputs))
        };
        let mut inputs = self.tables().map(inputs).collect::<Result<Vec<_>>>()?;
        inputs.dedup();
        Ok(inputs.pop().flatten().filter(|_| inputs.is_empty()))
    }

    /// The inputs of the last `classify` that wrote all the batch's files, where they are noted.
    pub fn made_from(&self, batch: Batch) -> Result<Option<Inputs>> {
        Ok(self.note("sides", batch)?.and_then(|note| note.revisions))
    }

    /// Whether each batch has all its files, and from the same `classify`.
    pub fn is_fully_written(&self) -> Result<bool> {
        // The first table is the first to be committed.
        let first = self.dataset.batches_in(&self.folder.join("moves"))?;
        for batch in BTreeSet::from_iter(first.into_iter().chain(self.batches()?)) {
            if self.inputs(batch)?.is_none() {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// The analyses that the batch's games use.
    pub(in crate::store) fn analyses_used(&self, batch: Batch) -> Result<BTreeSet<CompactString>> {
        let sides = Reader::<GameAnalysis>::open(&self.file("sides", batch))?;
        sides.map(|side| Ok(side?.analysis)).collect()
    }

    /// The batch's present rows, if its files are intact and agree. `keys` are the batch's games.
    pub fn earlier_rows(&self, batch: Batch, keys: &[GameKey]) -> Option<RowsByGame> {
        self.inputs(batch).ok()??;
        Some(RowsByGame {
            moves: Reader::checked(&self.file("moves", batch)).ok()?.peekable(),
            cards: Reader::checked(&self.file("cards", batch)).ok()?.peekable(),
            chances: Reader::checked(&self.file("chances", batch)).ok()?.peekable(),
            sides: Reader::checked(&self.file("sides", batch)).ok()?.peekable(),
            to_come: keys.iter().map(|key| key.game_id.clone()).collect(),
        })
    }

    /// The rows of some of a batch's games, to be asked for in the games' order.
    pub fn rows_of_games(&self, batch: Batch, ids: &GameIds) -> Result<RowsByGame> {
        Ok(RowsByGame {
            moves: self.of_games("moves", batch, ids)?.peekable(),
            cards: self.of_games("cards", batch, ids)?.peekable(),
            chances: self.of_games("chances", batch, ids)?.peekable(),
            sides: self.of_games("sides", batch, ids)?.peekable(),
            to_come: ids.clone(),
        })
    }

    /// Shares the batch's files with `other`, if they are intact and hold what this run would make
    /// from `inputs`. Returns whether it did. This run must still be staged.
    pub fn take_over(&self, other: &Run, batch: Batch, inputs: &str) -> Result<bool> {
        let (own, theirs) = (&self.settings, &other.settings);
        let fits = (own.classifier, &own.rules) == (theirs.classifier, &theirs.rules)
            && other.inputs(batch)?.as_deref() == Some(inputs)
            && other.earlier_rows(batch, &[]).is_some();
        if !fits {
            return Ok(false);
        }
        for TableSpec { name: table, .. } in self.tables() {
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

    /// `inputs` is the hash of `revisions`, and says more if the batch is to lack some games.
    pub fn writer(&self, batch: Batch, inputs: String, revisions: Inputs) -> Result<RunWriter> {
        Ok(RunWriter {
            moves: self.table_writer("moves", batch)?,
            cards: self.table_writer("cards", batch)?,
            chances: self.table_writer("chances", batch)?,
            sides: self.table_writer("sides", batch)?,
            note: RunNote { inputs, revisions: Some(revisions), ..RunNote::default() },
            section_rows: Default::default(),
        })
    }

    /// Reads both `moves` and `sides`, since a killed `classify` may have renewed only one.
    pub(in crate::store) fn games_using(
        &self,
        analysis: &str,
        batch: Batch,
    ) -> Result<HashSet<GameId>> {
        let mut ids = HashSet::new();
        for table in ["moves", "sides"] {
            for row in Reader::<GameAnalysis>::open(&self.file(table, batch))? {
                ids.extend(
                    Some(row?).filter(|row| row.analysis == analysis).map(|row| row.game_id),
                );
            }
        }
        Ok(ids)
    }

    /// Takes some games out of a batch.
    pub(in crate::store) fn drop_games(&self, batch: Batch, ids: &HashSet<GameId>) -> Result<()> {
        let mut tables = catalog::folders_in(&self.folder, Owner::Run).rev();
        tables.try_for_each(|(table, folder)| {
            table.drop_games(&self.dataset.root, &folder, batch, ids)
        })
    }

    /// Enters the files of an installed run in the ledger.
    pub fn enter_in_ledger(&self) -> Result<()> {
        for batch in self.batches()? {
            self.tables()
                .try_for_each(|table| Ledger(&self.dataset).enter(&self.file(table.name, batch)))?;
        }
        Ok(())
    }

    fn table_writer<R: Row>(&self, table: &str, batch: Batch) -> Result<Writer<R>> {
        Writer::create(&self.dataset.root, &self.file(table, batch))
    }

    fn note(&self, table: &str, batch: Batch) -> Result<Option<RunNote>> {
        RunNote::read(&self.file(table, batch))
    }
}

/// Streams a batch game by game. Each game of the batch must be asked for, in their order.
pub struct RowsByGame {
    moves: Peekable<Reader<MoveRow>>,
    cards: Peekable<Reader<CardRow>>,
    chances: Peekable<Reader<ChanceRow>>,
    sides: Peekable<Reader<SideRow>>,
    to_come: HashSet<GameId>,
}

impl RowsByGame {
    /// The game's rows; none for a game that was not classified.
    pub fn of(&mut self, id: &GameId) -> Result<GameRows> {
        let rows = GameRows {
            moves: take(&mut self.moves, |row| &row.game_id, id, &self.to_come)?,
            cards: take(&mut self.cards, |row| &row.game_id, id, &self.to_come)?,
            chances: take(&mut self.chances, |row| &row.game_id, id, &self.to_come)?,
            sides: take(&mut self.sides, |row| &row.game_id, id, &self.to_come)?,
        };
        self.to_come.remove(id);
        Ok(rows)
    }
}

/// The next rows if they are of the game `id`, after those of games that the batch has lost.
fn take<R: Row>(
    rows: &mut Peekable<Reader<R>>,
    game_of: fn(&R) -> &GameId,
    id: &GameId,
    to_come: &HashSet<GameId>,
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
    chances: Writer<ChanceRow>,
    sides: Writer<SideRow>,
    note: RunNote,
    /// For each file, the rows in each section that has ended.
    section_rows: [Vec<u64>; 4],
}

impl RunWriter {
    pub fn add(&mut self, game_number: i64, rows: GameRows) -> Result<()> {
        self.start_section(Batch::section_of(game_number))?;
        rows.sides.iter().for_each(|side| self.note.tally.count(side));
        self.moves.extend(rows.moves)?;
        self.cards.extend(rows.cards)?;
        self.chances.extend(rows.chances)?;
        self.sides.extend(rows.sides)
    }

    fn start_section(&mut self, section: usize) -> Result<()> {
        let [moves, cards, chances, sides] = &mut self.section_rows;
        while moves.len() < section {
            moves.push(self.moves.end_section()?);
            cards.push(self.cards.end_section()?);
            chances.push(self.chances.end_section()?);
            sides.push(self.sides.end_section()?);
        }
        Ok(())
    }

    pub fn commit(mut self) -> Result<()> {
        self.start_section(Batch::SECTIONS)?;
        let [moves, cards, chances, sides] =
            self.section_rows.map(|rows| self.note.text_with(rows));
        self.moves.commit(&moves)?;
        self.cards.commit(&cards)?;
        self.chances.commit(&chances)?;
        // `sides` comes last: once it has the batch, so has every other table.
        self.sides.commit(&sides)
    }
}
