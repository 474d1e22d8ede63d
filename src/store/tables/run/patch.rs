//! Replaces the rows of a few games in a batch of a run, after only their evals or dismissals have
//! changed.

use std::collections::HashMap;

use compact_str::CompactString;

use super::note::RunNote;
use crate::chess::GameId;
use crate::store::disk::reader::LoadedFile;
use crate::store::disk::row::row;
use crate::store::disk::splice::Splicer;
use crate::store::error::{Result, unless_damaged};
use crate::store::tables::evals_file::last_plies;
use crate::store::{
    Batch, CardRow, ChanceRow, EvalsTable, GameIds, GameKey, GameRows, Inputs, MoveRow, Row, Run,
    SideRow,
};

row! {
    struct MadeFrom {
        pub game_id: GameId,
        pub analysis: CompactString,
        pub fingerprint: i64,
    }
}

/// Each section of the batch must be written in turn.
pub struct RunPatch {
    moves: Splicer<MoveRow>,
    cards: Splicer<CardRow>,
    chances: Splicer<ChanceRow>,
    sides: Splicer<SideRow>,
    note: RunNote,
    /// The games that have rows, each with the fingerprint of what those were made from.
    pub fingerprints: HashMap<GameId, i64>,
    /// The games that a changed analysis has or had, and those whose dismissals have changed. The
    /// rows of all others are up to date.
    pub affected: GameIds,
}

impl Run {
    /// `None` if the batch must be written whole: more than its evals has changed, or its files are
    /// damaged, disagree, lack a shard's games or are not divided into sections.
    pub fn patch(&self, batch: Batch, inputs: &Inputs) -> Result<Option<RunPatch>> {
        let (Some(moves), Some(cards), Some(chances), Some(sides)) = (
            self.intact("moves", batch)?,
            self.intact("cards", batch)?,
            self.intact("chances", batch)?,
            self.intact("sides", batch)?,
        ) else {
            return Ok(None);
        };
        let is_whole = |old: &Inputs| {
            [&moves, &cards, &chances, &sides].iter().all(|(_, note)| note.inputs == old.hash())
        };
        let old = sides.1.revisions.clone().filter(is_whole);
        let Some(changed) = old.as_ref().and_then(|old| inputs.changed_analyses(old)) else {
            return Ok(None);
        };
        let old_sides = sides.0.only_groups(0..sides.0.metadata().num_row_groups());
        let (Some(moves), Some(cards), Some(chances), Some(sides)) = (
            self.splicer(moves)?,
            self.splicer(cards)?,
            self.splicer(chances)?,
            self.splicer(sides)?,
        ) else {
            return Ok(None);
        };
        let (mut fingerprints, mut affected) = (HashMap::new(), GameIds::new());
        for side in old_sides.rows::<MadeFrom>()? {
            let side = side?;
            if changed.contains(&side.analysis.as_str()) {
                affected.insert(side.game_id.clone());
            }
            fingerprints.insert(side.game_id, side.fingerprint);
        }
        affected.extend(old.iter().flat_map(|old| inputs.changed_dismissals(old)));
        for analysis in changed {
            let games = last_plies(&EvalsTable(&self.dataset).file(analysis, batch))?;
            affected.extend(games.into_iter().map(|last| last.game_id));
        }
        let note = RunNote {
            inputs: inputs.hash(),
            revisions: Some(inputs.clone()),
            ..RunNote::default()
        };
        Ok(Some(RunPatch { moves, cards, chances, sides, note, fingerprints, affected }))
    }

    fn intact(&self, table: &str, batch: Batch) -> Result<Option<(LoadedFile, RunNote)>> {
        let file = unless_damaged(LoadedFile::checked(&self.file(table, batch)))?.flatten();
        Ok(file.and_then(|file| {
            let note = RunNote::parse(&file.footer.note, file.path()).ok()?;
            (note.section_rows.len() == Batch::SECTIONS).then_some((file, note))
        }))
    }

    fn splicer<R: Row>(&self, (file, note): (LoadedFile, RunNote)) -> Result<Option<Splicer<R>>> {
        Splicer::new(&self.dataset.root, file, &note.section_rows)
    }
}

impl RunPatch {
    /// `keys` are the section's games, and `renewed` the new rows of some of them.
    pub fn write_section(
        &mut self,
        keys: &[GameKey],
        renewed: Vec<(GameId, GameRows)>,
    ) -> Result<()> {
        if renewed.is_empty() {
            for side in self.sides.old_rows()? {
                self.note.tally.count(&side?);
            }
            self.moves.keep_section()?;
            self.cards.keep_section()?;
            self.chances.keep_section()?;
            return self.sides.keep_section();
        }
        let (mut moves, mut cards) = (HashMap::new(), HashMap::new());
        let (mut chances, mut sides) = (HashMap::new(), HashMap::new());
        for (id, rows) in renewed {
            moves.insert(id.clone(), rows.moves);
            cards.insert(id.clone(), rows.cards);
            chances.insert(id.clone(), rows.chances);
            sides.insert(id, rows.sides);
        }
        replace(&mut self.moves, keys, moves, |row| &row.game_id)?;
        replace(&mut self.cards, keys, cards, |row| &row.game_id)?;
        replace(&mut self.chances, keys, chances, |row| &row.game_id)?;
        let sides = replace(&mut self.sides, keys, sides, |row| &row.game_id)?;
        sides.iter().for_each(|side| self.note.tally.count(side));
        Ok(())
    }

    /// Commits the files in the same order as a whole batch's.
    pub fn commit(self) -> Result<()> {
        let note = |section_rows| self.note.text_with(section_rows);
        self.moves.commit(note)?;
        self.cards.commit(note)?;
        self.chances.commit(note)?;
        self.sides.commit(note)
    }
}

/// Writes a table's next section with the `renewed` rows in the place of the old, and returns it.
fn replace<R: Row>(
    table: &mut Splicer<R>,
    keys: &[GameKey],
    mut renewed: HashMap<GameId, Vec<R>>,
    game_of: fn(&R) -> &GameId,
) -> Result<Vec<R>> {
    let (mut old, mut rows) = (table.old_rows()?.peekable(), Vec::new());
    for GameKey { game_id, .. } in keys {
        let start = rows.len();
        while let Some(row) =
            old.next_if(|row| !row.as_ref().is_ok_and(|row| game_of(row) != game_id))
        {
            rows.push(row?);
        }
        if let Some(new) = renewed.remove(game_id) {
            rows.splice(start.., new);
        }
    }
    table.replace_section(&rows)?;
    Ok(rows)
}
