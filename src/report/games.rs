//! Some of a dataset's games, each with what a run says about it.

use std::collections::HashMap;
use std::collections::hash_map::Entry;

use anyhow::Result;
use chrono::NaiveDate;
use compact_str::CompactString;

use crate::chess::{GameEvals, NameSet, Speed};
use crate::store::{
    Batch, Dataset, EvalsReader, GameHeader, GameIds, GameRows, Run, StoreError, StoredGame,
};

/// Games by their speed and date. The default admits all.
#[derive(Debug, Clone, Default)]
pub struct Span {
    pub speeds: Vec<Speed>,
    pub since: Option<NaiveDate>,
    pub until: Option<NaiveDate>,
}

impl Span {
    pub fn admits(&self, speed: Option<Speed>, date: Option<NaiveDate>) -> bool {
        (self.speeds.is_empty() || speed.is_some_and(|speed| self.speeds.contains(&speed)))
            && self.since.is_none_or(|since| date.is_some_and(|date| date >= since))
            && self.until.is_none_or(|until| date.is_some_and(|date| date <= until))
    }
}

/// The default chooses every game.
#[derive(Debug, Clone, Default)]
pub struct GameChoice {
    pub ids: GameIds,
    pub player: Option<NameSet>,
    pub span: Span,
}

/// A game, with its rows if the run has all of it.
pub struct Found {
    pub stored: StoredGame,
    pub rows: Option<GameRows>,
}

impl GameChoice {
    fn admits(&self, game: &GameHeader) -> bool {
        (self.ids.is_empty() || self.ids.contains(&game.game_id))
            && self.span.admits(game.speed, game.date)
            && self.player.as_ref().is_none_or(|names| game.is_by(names))
    }

    /// Whether more than `limit` games are chosen. It reads no further than it must.
    pub fn exceeds(&self, dataset: &Dataset, limit: usize) -> Result<bool, StoreError> {
        let mut chosen = 0;
        for batch in dataset.batches()? {
            for game in dataset.game_headers(batch)? {
                chosen += usize::from(self.admits(&game?));
                if chosen > limit {
                    return Ok(true);
                }
            }
        }
        Ok(false)
    }

    pub fn games_in(&self, dataset: &Dataset, batch: Batch) -> Result<Vec<StoredGame>, StoreError> {
        let choice = self.clone();
        dataset.games_where(batch, move |game| choice.admits(game))
    }

    /// Visits the games in the order of import, with one batch in memory.
    pub fn each(
        &self,
        dataset: &Dataset,
        run: Option<&Run>,
        mut visit: impl FnMut(Found) -> Result<()>,
    ) -> Result<()> {
        for batch in dataset.batches()? {
            let games = self.games_in(dataset, batch)?;
            let run = run.filter(|_| !games.is_empty());
            let mut rows = run.map(|run| run.rows_of_games(batch, &ids_of(&games))).transpose()?;
            for stored in games {
                let rows = rows.as_mut().map(|rows| rows.of(&stored.game.id)).transpose()?;
                visit(Found { rows: rows.filter(|rows| rows.cover(&stored.game)), stored })?;
            }
        }
        Ok(())
    }
}

pub fn ids_of(games: &[StoredGame]) -> GameIds {
    games.iter().map(|stored| stored.game.id.clone()).collect()
}

/// Finds the evals behind games that come in the order of import.
pub struct EvalsFinder<'a> {
    dataset: &'a Dataset,
    batch: Batch,
    readers: HashMap<CompactString, EvalsReader>,
}

impl<'a> EvalsFinder<'a> {
    pub fn new(dataset: &'a Dataset) -> EvalsFinder<'a> {
        EvalsFinder { dataset, batch: Batch::of_game(0), readers: HashMap::new() }
    }

    pub fn of(
        &mut self,
        stored: &StoredGame,
        analysis: &str,
    ) -> Result<Option<GameEvals>, StoreError> {
        let (dataset, batch) = (self.dataset, stored.batch());
        if std::mem::replace(&mut self.batch, batch) != batch {
            self.readers.clear();
        }
        let reader = match self.readers.entry(analysis.into()) {
            Entry::Occupied(open) => open.into_mut(),
            Entry::Vacant(place) => {
                place.insert(dataset.evals(analysis, batch, &dataset.game_keys(batch)?)?)
            }
        };
        reader.of(&stored.key())
    }
}
