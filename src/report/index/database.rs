//! The index's tables, and the connections to it.
//!
//! It has SQLite's usual journal and no write-ahead log, which needs write access even to read and
//! does not work on NFS. So a reader holds up a writer, and no statement stays open during output.

use std::path::Path;
use std::time::Duration;

use anyhow::Result;
use rusqlite::backup::Backup;
use rusqlite::{Connection, ErrorCode, OpenFlags};
use shakmaty::Color;

use super::blob::DamagedBlob;
use crate::stages::note;

/// A game has the number that it has in the `games` table, `side` gives a side's, and a card's
/// `place` is its side's number shifted by `CARD_BITS`, plus its place among the game's cards.
pub const TABLES: &str = "
    CREATE TABLE IF NOT EXISTS batches (batch INTEGER PRIMARY KEY, state BLOB NOT NULL);
    CREATE TABLE IF NOT EXISTS unclassified (batch INTEGER PRIMARY KEY, stamp INTEGER, games INTEGER);
    CREATE TABLE IF NOT EXISTS games (
        number INTEGER PRIMARY KEY, id TEXT NOT NULL, hash INTEGER, fingerprint INTEGER, facts BLOB,
        lacks_lines INTEGER);
    CREATE TABLE IF NOT EXISTS sides (
        side INTEGER PRIMARY KEY, player TEXT NOT NULL, spelling TEXT, date TEXT, no_line INTEGER);
    CREATE TABLE IF NOT EXISTS players (
        player TEXT PRIMARY KEY, spellings TEXT, games INTEGER, first_date TEXT, last_date TEXT)
        WITHOUT ROWID;
    CREATE TABLE IF NOT EXISTS cards (
        place INTEGER PRIMARY KEY, tab TEXT, by_date REAL, by_cost REAL, game_id TEXT, ply INTEGER,
        facts BLOB, card BLOB);
    CREATE TABLE IF NOT EXISTS details (number INTEGER PRIMARY KEY, game BLOB, moves BLOB);
    CREATE TABLE IF NOT EXISTS peers (
        class TEXT, side INTEGER, player TEXT, figures BLOB, PRIMARY KEY (class, side))
        WITHOUT ROWID;";

/// The SQL indexes are made after the first rows are in, which is several times quicker.
pub const INDEXES: &str = "
    CREATE INDEX IF NOT EXISTS games_by_id ON games (id);
    CREATE INDEX IF NOT EXISTS sides_by_player ON sides (player);
    CREATE INDEX IF NOT EXISTS players_by_games ON players (games DESC, player);
    CREATE INDEX IF NOT EXISTS cards_by_date ON cards (tab, by_date, game_id, ply, facts);
    CREATE INDEX IF NOT EXISTS cards_by_cost ON cards (tab, by_cost, game_id, ply, facts);
    CREATE INDEX IF NOT EXISTS peers_by_side ON peers (side);";

const TRIES_IN_SILENCE: i32 = 2500;

pub const CARD_BITS: u32 = 20;

pub fn side(game_number: i64, color: Color) -> i64 {
    2 * game_number + i64::from(color.is_black())
}

/// The first and the last place that a game's cards can have.
pub fn places_of(game_number: i64) -> [i64; 2] {
    [(2 * game_number) << CARD_BITS, ((2 * game_number + 2) << CARD_BITS) - 1]
}

pub fn open_to_write(path: &Path) -> Result<Connection> {
    open(path, OpenFlags::SQLITE_OPEN_READ_WRITE | OpenFlags::SQLITE_OPEN_CREATE)
}

pub fn open_to_read(path: &Path) -> Result<Connection> {
    open(path, OpenFlags::SQLITE_OPEN_READ_ONLY)
}

fn open(path: &Path, flags: OpenFlags) -> Result<Connection> {
    // SQLite would take a relative path that starts with `file:` for a URI.
    let path = std::path::absolute(path)?;
    let mut connection =
        Connection::open_with_flags(path, flags | OpenFlags::SQLITE_OPEN_NO_MUTEX)?;
    // Whoever has the lock is making the very update that this reader needs.
    connection.busy_handler(Some(|tries| {
        if tries == TRIES_IN_SILENCE {
            note("Waiting for another process that is using the index.");
        }
        std::thread::sleep(Duration::from_millis(2));
        true
    }))?;
    Ok(connection)
}

/// A database in a file with no name, which goes however the process ends. It starts as a copy of
/// `outdated`.
pub fn temporary(outdated: Option<Connection>) -> Result<Connection> {
    let mut connection = Connection::open("")?;
    if let Some(outdated) = outdated {
        Backup::new(&outdated, &mut connection)?.step(-1)?;
    }
    Ok(connection)
}

pub fn is_damage(error: &anyhow::Error) -> bool {
    use rusqlite::Error::{FromSqlConversionFailure, InvalidColumnType, SqliteFailure};
    match error.downcast_ref() {
        Some(SqliteFailure(error, _)) => {
            matches!(error.code, ErrorCode::DatabaseCorrupt | ErrorCode::NotADatabase)
        }
        Some(FromSqlConversionFailure(..) | InvalidColumnType(..)) => true,
        _ => error.is::<DamagedBlob>(),
    }
}
