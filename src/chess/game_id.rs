//! The id of a game.

use std::fmt;

use compact_str::CompactString;
use serde::{Deserialize, Serialize};

/// What identifies a game in every table: its id on its site, or else a hash of its tags and moves.
/// `ingest` gives a game its id. One that a user typed need not be any game's.
#[derive(Debug, Clone, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(transparent)]
pub struct GameId(CompactString);

impl GameId {
    pub fn as_str(&self) -> &str {
        &self.0
    }

    pub fn as_bytes(&self) -> &[u8] {
        self.0.as_bytes()
    }

    /// Whether this is a hash, which a game has when its site gave it no id.
    pub fn is_hash(&self) -> bool {
        self.0.len() == 16 && self.0.bytes().all(|byte| byte.is_ascii_hexdigit())
    }

    /// The site that gave the id, such as `lichess` or `chesscom`.
    pub(crate) fn site(&self) -> Option<&str> {
        let is_given = !self.is_hash() && !self.0.is_empty();
        is_given.then(|| self.0.split_once('-').map_or("lichess", |(site, _)| site))
    }
}

impl<T: Into<CompactString>> From<T> for GameId {
    fn from(text: T) -> GameId {
        GameId(text.into())
    }
}

impl PartialEq<&str> for GameId {
    fn eq(&self, text: &&str) -> bool {
        self.0 == text
    }
}

impl fmt::Display for GameId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.0)
    }
}
