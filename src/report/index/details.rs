//! Enters whole games in the index: their moves and sides, and their figures as peers.

use anyhow::Result;
use rusqlite::Connection;

use super::blob;
use super::database::side;
use crate::report::xray::PeerSide;
use crate::store::{
    Batch, Dataset, GameIds, GameRows, GamesTable, Packed, Run, StoredGame, unpack_list,
};

pub struct GameDetails {
    number: i64,
    game: Vec<u8>,
    moves: Vec<u8>,
    peers: Vec<(i64, String, String, Vec<u8>)>,
}

/// The games of a batch that are listed and have no details.
pub fn lacking(connection: &Connection, batch: Batch) -> Result<GameIds> {
    let sql = "SELECT id FROM games WHERE number >= ? AND number < ?
        AND NOT EXISTS (SELECT 1 FROM details WHERE details.number = games.number)";
    let (mut query, numbers) = (connection.prepare_cached(sql)?, batch.numbers());
    let id = |row: &rusqlite::Row| Ok(row.get::<_, String>(0)?.as_str().into());
    Ok(query.query_map([numbers.start, numbers.end], id)?.collect::<rusqlite::Result<_>>()?)
}

/// Reads some games of a batch from the Parquet files.
pub fn each_in_tables(
    (dataset, run): (&Dataset, &Run),
    batch: Batch,
    ids: &GameIds,
    mut visit: impl FnMut(StoredGame, GameRows) -> Result<()>,
) -> Result<()> {
    if ids.is_empty() {
        return Ok(());
    }
    let mut rows = run.rows_of_games(batch, ids)?;
    for stored in GamesTable(dataset).read_some(batch, ids.clone())? {
        let stored = stored?;
        let rows = rows.of(&stored.game.id)?;
        visit(stored, rows)?;
    }
    Ok(())
}

pub fn read(source: (&Dataset, &Run), batch: Batch, ids: &GameIds) -> Result<Vec<GameDetails>> {
    let (mut all, rules) = (Vec::with_capacity(ids.len()), &source.1.settings.rules.tabs);
    each_in_tables(source, batch, ids, |stored, rows| {
        let peer = |PeerSide { color, class, player, figures }| {
            Ok((side(stored.number, color), class, player.to_string(), blob::of_value(&figures)?))
        };
        all.push(GameDetails {
            number: stored.number,
            game: blob::of_rows(|out| {
                stored.pack(out);
                out.pack_list(&rows.sides);
            })?,
            moves: blob::of_rows(|out| {
                out.pack_list(&rows.moves);
                out.pack_list(&rows.chances);
            })?,
            peers: PeerSide::both(&stored.game, &rows, rules).map(peer).collect::<Result<_>>()?,
        });
        Ok(())
    })?;
    Ok(all)
}

/// The game and its sides from one column, and its moves and chances from the next, unless that is null.
pub fn game_in(row: &rusqlite::Row, column: usize) -> Result<(StoredGame, GameRows)> {
    let (stored, sides) = blob::rows_in(row, column, |bytes| {
        Some((StoredGame::unpack(bytes)?, unpack_list(bytes)?))
    })?;
    let mut rows = GameRows { sides, ..GameRows::default() };
    if row.get_ref(column + 1)? != rusqlite::types::ValueRef::Null {
        (rows.moves, rows.chances) = blob::rows_in(row, column + 1, |bytes| {
            Some((unpack_list(bytes)?, unpack_list(bytes)?))
        })?;
    }
    Ok((stored, rows))
}

impl GameDetails {
    pub fn write(&self, connection: &Connection) -> Result<()> {
        let row = (self.number, &self.game, &self.moves);
        connection.prepare_cached("REPLACE INTO details VALUES (?, ?, ?)")?.execute(row)?;
        for (side, class, player, figures) in &self.peers {
            let row = (class, side, player, figures);
            connection.prepare_cached("REPLACE INTO peers VALUES (?, ?, ?, ?)")?.execute(row)?;
        }
        Ok(())
    }
}
