//! The id of a game.

use std::fmt;

use compact_str::{CompactString, format_compact};
use serde::{Deserialize, Serialize};
use shakmaty::uci::UciMove;
use xxhash_rust::xxh3::xxh3_64;

use super::Game;

/// What identifies a game in every table: its id on its site, or else a hash of its tags and moves.
/// It can also hold what a user has typed, which may match no game.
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

/// The tags from which, with its moves, a game's id is made when its site gave it none.
pub const HASHED_TAGS: [&str; 8] =
    ["Event", "Site", "Date", "Round", "White", "Black", "TimeControl", "FEN"];

/// The usual ways to write a Date tag, as `chrono` formats, the standard one first. An id is hashed
/// from the tag's text, but a game keeps only the date, so they are tried to find that text again.
pub fn date_formats() -> impl Iterator<Item = String> {
    let forms = ["%Y.%m.%d", "%Y.%-m.%-d", "%Y.%-m.%d", "%Y.%m.%-d"].into_iter();
    forms.flat_map(|form| [".", "-", "/"].map(|between| form.replace('.', between)))
}

/// The id of a game with these values of [`HASHED_TAGS`]. Stored games have these ids, so this
/// function must never change.
pub fn hashed_id(values: [&str; HASHED_TAGS.len()], game: &Game) -> GameId {
    let mut bytes = Vec::with_capacity(256 + 3 * game.moves.len());
    for value in values {
        let value = if value == "????.??.??" { "" } else { value };
        bytes.extend((value.len() as u32).to_le_bytes());
        bytes.extend(value.as_bytes());
    }
    bytes.extend(<&str>::from(game.variant).as_bytes());
    for uci in &game.moves {
        if let UciMove::Normal { from, to, promotion } = *uci {
            bytes.extend([from as u8, to as u8, promotion.map_or(0, |role| role as u8)]);
        }
    }
    format_compact!("{:016x}", xxh3_64(&bytes)).into()
}
