//! The events that a fetch reports while it runs.

use std::time::Duration;

use super::Cursor;
use crate::chess::GameId;

#[derive(Debug)]
pub enum FetchEvent {
    Games(GameChunk),
    /// A month of chess.com's, as `YYYY/MM`, that holds no game.
    EmptyMonth(String),
    /// The site said 429, and gets no request for this long.
    Waiting(Duration),
}

/// Whole games as the site wrote them. A chunk may have no games, and only advance the cursor.
#[derive(Debug)]
pub struct GameChunk {
    /// The file name that rejects and errors show for it.
    pub name: String,
    pub bytes: Vec<u8>,
    pub games: u64,
    /// The cursor to save once this chunk and all before it are stored.
    pub cursor: Cursor,
}

/// A user's newest games, as the site wrote them.
#[derive(Debug, Default)]
pub struct NewestGames {
    pub bytes: Vec<u8>,
    pub ids: Vec<GameId>,
}

pub type Listener<'a> = &'a dyn Fn(FetchEvent);
