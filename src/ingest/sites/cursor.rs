//! Where a user's last fetch ended.

use std::collections::BTreeMap;

use chrono::NaiveDate;
use serde::{Deserialize, Serialize};

/// The default is the cursor of a user who was never fetched. If a cursor is lost, games are
/// downloaded again, but none is missed.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Cursor {
    /// Older games are not wanted.
    pub(super) since: Option<NaiveDate>,
    /// On Lichess, when the newest game seen began, in milliseconds.
    pub(super) newest: Option<i64>,
    /// On Lichess, the games that may come again: the recent ones and those in play, by id.
    pub(super) games: BTreeMap<String, Seen>,
    /// On chess.com, the months that were fetched whole, by `YYYY/MM`.
    pub(super) months: BTreeMap<String, Month>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct Seen {
    pub began: i64,
    #[serde(default)]
    pub last_move: i64,
    pub stage: LichessGameState,
}

/// A Lichess game goes through these in order.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum LichessGameState {
    InPlay,
    Finished,
    Analysed,
}

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct Month {
    pub etag: Option<String>,
    pub last_modified: Option<String>,
    /// It can gain no more games, and is not asked for again.
    pub closed: bool,
}

impl Cursor {
    /// The cursor for the games from `date` on. If `date` is earlier than the last one given, the
    /// fetch starts again from there.
    pub fn since(self, date: NaiveDate) -> Cursor {
        let newest = self.newest.filter(|_| self.since <= Some(date));
        Cursor { since: Some(date), newest, ..self }
    }

    /// The cursor for fetching the same games again from the start.
    pub fn rewound(self) -> Cursor {
        Cursor { since: self.since, ..Cursor::default() }
    }

    /// The number of games that were still in play, and so were not stored.
    pub fn in_play(&self) -> u64 {
        self.games.values().filter(|seen| seen.stage == LichessGameState::InPlay).count() as u64
    }
}
