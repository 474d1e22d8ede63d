//! Reads games from the index.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::Result;
use rusqlite::Connection;
use serde_json::json;

use super::{Index, blob, cards, details, players};
use crate::chess::{GameId, PlayerName};
use crate::filter::GameFilter;
use crate::report::GameTraits;
use crate::report::xray::PeerFigures;
use crate::store::{Batch, GameIds, GameRows, StoredGame};

/// How many games are in memory at a time.
const GAMES_AT_ONCE: usize = 128;

/// Which of a game's rows a reader needs. It may get more.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Wanted {
    Sides,
    /// The moves, the sides and the chances.
    Moves,
    /// The cards, and all of the above.
    Cards,
}

impl Index {
    pub fn has_game(&self, id: &GameId) -> Result<bool> {
        let sql = "SELECT 1 FROM games WHERE id = ?";
        self.read(|connection| Ok(connection.prepare_cached(sql)?.exists([id.as_str()])?))
    }

    pub fn game(&self, id: &GameId) -> Result<Option<(StoredGame, GameRows)>> {
        let (filter, mut found) =
            (GameFilter { ids: [id.clone()].into(), ..Default::default() }, None);
        self.each_game(&filter, Wanted::Cards, |stored, rows| {
            found = Some((stored, rows));
            Ok(())
        })?;
        Ok(found)
    }

    /// Only the filter's players, ids, speeds and dates are applied.
    pub fn count_games(&self, filter: &GameFilter) -> Result<usize> {
        Ok(self.read(|connection| numbers(connection, filter))?.len())
    }

    /// Among the games that `count_games` counts: those that the run lacks, and the judged ones
    /// without engine lines.
    pub(in crate::report) fn count_gaps(&self, filter: &GameFilter) -> Result<(u64, u64)> {
        let sql = "SELECT count(*) - count(fingerprint), count(nullif(lacks_lines, 0)) FROM games
            WHERE number IN (SELECT value FROM json_each(?))";
        self.read(|connection| {
            let numbers = json!(numbers(connection, filter)?).to_string();
            let counts = |row: &rusqlite::Row| Ok((row.get::<_, u32>(0)?, row.get::<_, u32>(1)?));
            let (waiting, without_lines) = connection.query_row(sql, [numbers], counts)?;
            Ok((waiting.into(), without_lines.into()))
        })
    }

    /// Visits the chosen games in the order of import, each with whatever rows the run has of it.
    pub fn each_game(
        &self,
        filter: &GameFilter,
        wanted: Wanted,
        mut visit: impl FnMut(StoredGame, GameRows) -> Result<()>,
    ) -> Result<()> {
        let numbers = Vec::from_iter(self.read(|connection| numbers(connection, filter))?);
        for some in numbers.chunks(GAMES_AT_ONCE) {
            let mut games = self.games_numbered(some, wanted)?;
            games.retain(|(stored, _)| filter.admits(&stored.game));
            games.into_iter().try_for_each(|(stored, rows)| visit(stored, rows))?;
        }
        Ok(())
    }

    /// A game whose moves the index has no copy of is read from its batch's files.
    fn games_numbered(
        &self,
        numbers: &[i64],
        wanted: Wanted,
    ) -> Result<Vec<(StoredGame, GameRows)>> {
        let (mut games, mut lacking) = (Vec::new(), BTreeMap::<Batch, GameIds>::new());
        let sql = "SELECT number, id, game, iif(?2, moves, NULL) FROM games
            LEFT JOIN details USING (number) WHERE number IN (SELECT value FROM json_each(?1))";
        self.read(|connection| {
            let mut query = connection.prepare_cached(sql)?;
            let mut found = query.query((json!(numbers).to_string(), wanted >= Wanted::Moves))?;
            while let Some(row) = found.next()? {
                let number = row.get(0)?;
                if row.get_ref(2)? == rusqlite::types::ValueRef::Null {
                    let id = row.get::<_, String>(1)?.as_str().into();
                    lacking.entry(Batch::of_game(number)).or_default().insert(id);
                    continue;
                }
                let (stored, mut rows) = details::game_in(row, 2)?;
                if wanted == Wanted::Cards {
                    rows.cards = cards::of_game(connection, number)?;
                }
                games.push((stored, rows));
            }
            Ok(())
        })?;
        for (batch, ids) in lacking {
            details::each_in_tables((&self.dataset, &self.run), batch, &ids, |stored, rows| {
                games.push((stored, rows));
                Ok(())
            })?;
        }
        games.sort_by_key(|(stored, _)| stored.number);
        Ok(games)
    }

    /// The big drops of the chosen players that cannot be decided for want of an engine line.
    pub fn undecided_drops(&self, filter: &GameFilter) -> Result<u64> {
        let Some(names) = &filter.players else { return Ok(0) };
        let sql = "SELECT facts, no_line FROM sides CROSS JOIN games ON number = side / 2
            WHERE player IN (SELECT value FROM json_each(?)) AND no_line > 0";
        let of_any_player = filter.for_any_player();
        self.read(|connection| {
            let (mut query, mut drops) = (connection.prepare_cached(sql)?, 0);
            let mut rows = query.query([players::keys(names)])?;
            while let Some(row) = rows.next()? {
                if of_any_player.admits(&blob::value_in::<GameTraits>(row, 0)?) {
                    drops += u64::from(row.get::<_, u32>(1)?);
                }
            }
            Ok(drops)
        })
    }

    /// Up to `limit` sides of a class that come before the side numbered `before`, the latest
    /// first. Each has its number and its player's key.
    pub(in crate::report) fn peers(
        &self,
        class: &str,
        before: i64,
        limit: u32,
    ) -> Result<Vec<(i64, PlayerName, PeerFigures)>> {
        let sql = "SELECT side, player, figures FROM peers WHERE class = ? AND side < ?
            ORDER BY side DESC LIMIT ?";
        self.read(|connection| {
            let mut query = connection.prepare_cached(sql)?;
            let peer = |row: &rusqlite::Row| {
                Ok((row.get(0)?, row.get::<_, String>(1)?.into(), blob::value_in(row, 2)?))
            };
            query.query_and_then((class, before, limit), peer)?.collect()
        })
    }
}

/// The games that the filter's players, ids, speeds and dates admit.
fn numbers(connection: &Connection, filter: &GameFilter) -> Result<BTreeSet<i64>> {
    let (sql, chosen) = match &filter.players {
        Some(names) => (
            "SELECT number, facts FROM sides CROSS JOIN games ON number = side / 2
             WHERE player IN (SELECT value FROM json_each(?))",
            Some(players::keys(names)),
        ),
        None if filter.ids.is_empty() => ("SELECT number, facts FROM games", None),
        None => (
            "SELECT number, facts FROM games WHERE id IN (SELECT value FROM json_each(?))",
            Some(json!(filter.ids).to_string()),
        ),
    };
    let GameFilter { ids, speeds, since, until, .. } = filter.clone();
    let known = GameFilter { ids, speeds, since, until, ..GameFilter::default() };
    let (mut query, mut numbers) = (connection.prepare_cached(sql)?, BTreeSet::new());
    let mut rows = query.query(rusqlite::params_from_iter(chosen))?;
    while let Some(row) = rows.next()? {
        if known.admits(&blob::value_in::<GameTraits>(row, 1)?) {
            numbers.insert(row.get(0)?);
        }
    }
    Ok(numbers)
}
