//! A run's rows for a game in which one side's player was removed. That side has no name and no cards.

use std::collections::HashMap;

use shakmaty::Color;

use super::note::RunNote;
use crate::chess::GameId;
use crate::store::disk::reader::LoadedFile;
use crate::store::disk::writer::Writer;
use crate::store::error::Result;
use crate::store::{Batch, CardRow, ChanceRow, GameRows, MoveRow, Row, Run, SideRow, Tally};

/// The removed side of each of some games.
pub type RemovedSides = HashMap<GameId, Color>;

trait RunRow: Row {
    fn game_id(&self) -> &GameId;
    /// What is left of the row without the player of a side.
    fn without(self, removed: Color) -> Option<Self>;
}

impl RunRow for MoveRow {
    fn game_id(&self) -> &GameId {
        &self.game_id
    }

    fn without(mut self, removed: Color) -> Option<MoveRow> {
        if self.color == removed {
            (self.blunders_tab, self.tactics_tab) = (false, false);
            (self.motif, self.punished) = (None, false);
        }
        Some(self)
    }
}

impl RunRow for CardRow {
    fn game_id(&self) -> &GameId {
        &self.game_id
    }

    fn without(self, removed: Color) -> Option<CardRow> {
        (self.color != removed).then_some(CardRow { opponent: None, ..self })
    }
}

impl RunRow for ChanceRow {
    fn game_id(&self) -> &GameId {
        &self.game_id
    }

    fn without(self, removed: Color) -> Option<ChanceRow> {
        (self.color != removed).then_some(self)
    }
}

impl RunRow for SideRow {
    fn game_id(&self) -> &GameId {
        &self.game_id
    }

    fn without(mut self, removed: Color) -> Option<SideRow> {
        if self.color == removed {
            (self.player, self.blunders_cards, self.tactics_cards) = (None, 0, 0);
        }
        Some(self)
    }
}

impl GameRows {
    pub fn without_player(self, removed: Color) -> GameRows {
        fn left<R: RunRow>(rows: Vec<R>, removed: Color) -> Vec<R> {
            rows.into_iter().filter_map(|row| row.without(removed)).collect()
        }
        GameRows {
            moves: left(self.moves, removed),
            cards: left(self.cards, removed),
            chances: left(self.chances, removed),
            sides: left(self.sides, removed),
        }
    }
}

impl Run {
    /// Changes the stored rows without judging anything, so it works on a run of any classifier.
    pub(in crate::store) fn make_nameless(&self, batch: Batch, sides: &RemovedSides) -> Result<()> {
        self.rewrite("sides", batch, sides, |side: &mut SideRow, tally| {
            // The rows are no longer those of the game with its names, should that come back.
            if sides.contains_key(&side.game_id) {
                side.fingerprint = 0;
            }
            tally.count(side);
        })?;
        self.rewrite("chances", batch, sides, |_: &mut ChanceRow, _| ())?;
        self.rewrite("cards", batch, sides, |_: &mut CardRow, _| ())?;
        self.rewrite("moves", batch, sides, |_: &mut MoveRow, _| ())
    }

    /// `finish` sees each row that is left, and may count it for the file's note.
    fn rewrite<R: RunRow>(
        &self,
        table: &str,
        batch: Batch,
        sides: &RemovedSides,
        finish: impl Fn(&mut R, &mut Tally),
    ) -> Result<()> {
        let path = self.file(table, batch);
        let Some(old) = LoadedFile::checked(&path)? else { return Ok(()) };
        let (note, mut tally) = (RunNote::parse(&old.footer.note, &path)?, Tally::default());
        let mut writer = Writer::create(&self.dataset.root, &path)?;
        for row in old.rows::<R>()? {
            let row = row?;
            let mut left = match sides.get(row.game_id()) {
                Some(&removed) => row.without(removed),
                None => Some(row),
            };
            left.iter_mut().for_each(|row| finish(row, &mut tally));
            writer.extend(left)?;
        }
        writer.commit(&note.after_removal(tally))
    }
}
