//! Some of a dataset's games, each with what a run says about it.

use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::ops::RangeInclusive;

use anyhow::Result;
use chrono::NaiveDate;
use compact_str::CompactString;
use serde::{Deserialize, Serialize};

use crate::chess::{Game, GameEvals, GameId, Speed, Variant};
use crate::filter::{Condition, GameFacts, GameFilter};
use crate::store::{
    Batch, Dataset, EvalsReader, EvalsTable, GameHeader, GameIds, GameRows, GamesTable, Run,
    StoreError, StoredGame,
};

/// A game, with its rows if the run has all of it.
pub struct Found {
    pub stored: StoredGame,
    pub rows: Option<GameRows>,
}

/// A header has no ratings, and has no date for a game with a partial one.
impl<'a> From<&'a GameHeader> for GameFacts<'a> {
    fn from(game: &'a GameHeader) -> GameFacts<'a> {
        GameFacts {
            id: Some(&game.game_id),
            site: game.site,
            players: [game.white.as_deref(), game.black.as_deref()],
            speed: game.speed,
            rated: game.rated,
            variant: game.variant,
            days: game.date.map(|date| date..=date),
            ..GameFacts::default()
        }
    }
}

impl GameFilter {
    /// False if the header alone rules the game out, so that the rest of it need not be decoded.
    fn may_admit(&self, game: &GameHeader) -> bool {
        self.unmet_conditions(&game.into()).all(|condition| {
            condition == Condition::Elo || (condition == Condition::Date && game.date.is_none())
        })
    }

    fn games_in(&self, dataset: &Dataset, batch: Batch) -> Result<Vec<StoredGame>, StoreError> {
        let filter = self.clone();
        let mut games =
            GamesTable(dataset).read_where(batch, move |game| filter.may_admit(game))?;
        games.retain(|stored| self.admits(&stored.game));
        Ok(games)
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

/// What a report's filter asks of a game, besides who played it.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct GameTraits {
    pub id: GameId,
    pub speed: Option<Speed>,
    pub variant: Variant,
    /// As [`Game::days`] gives them.
    pub days: Option<RangeInclusive<NaiveDate>>,
}

impl GameTraits {
    pub fn of(game: &Game) -> GameTraits {
        GameTraits {
            id: game.id.clone(),
            speed: game.speed,
            variant: game.variant,
            days: game.days(),
        }
    }

    /// `None` for a partial date, such as `1985.??.??`.
    pub fn date(&self) -> Option<NaiveDate> {
        self.days.as_ref().filter(|days| days.start() == days.end()).map(|days| *days.start())
    }
}

impl<'a> From<&'a GameTraits> for GameFacts<'a> {
    fn from(GameTraits { id, speed, variant, days }: &'a GameTraits) -> GameFacts<'a> {
        GameFacts {
            id: Some(id),
            speed: *speed,
            variant: *variant,
            days: days.clone(),
            ..GameFacts::default()
        }
    }
}

fn ids_of(games: &[StoredGame]) -> GameIds {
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
            Entry::Vacant(place) => place.insert(EvalsTable(dataset).read(
                analysis,
                batch,
                &GamesTable(dataset).keys(batch)?,
            )?),
        };
        reader.of(&stored.key())
    }
}
