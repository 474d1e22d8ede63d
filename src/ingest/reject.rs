//! A game that cannot be used.

use std::fmt;

use strum::{Display, EnumString, IntoStaticStr};

use super::limits;

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Reject {
    pub file: String,
    /// The line of the mistake, from 1, or the game's first line if no single line is wrong.
    pub line: u64,
    pub kind: RejectKind,
    pub reason: String,
    /// The game as written, cut to a bounded size.
    pub text: String,
}

#[derive(
    Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Display, EnumString, IntoStaticStr,
)]
#[strum(serialize_all = "snake_case")]
pub enum RejectKind {
    /// Neither standard chess nor Chess960.
    Variant,
    /// The text breaks off inside the game.
    Truncated,
    /// A move that the position does not allow, or that fits more than one piece.
    IllegalMove,
    /// Text that is not PGN, or that can be read in more than one way.
    Syntax,
    /// A FEN tag that is not a legal position.
    StartPosition,
    /// Past one of the limits.
    TooLarge,
    /// The id of a stored game, with other moves.
    Conflict,
    /// A Lichess game that was called off before it began.
    Aborted,
}

impl fmt::Display for Reject {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}: {}", self.file, self.line, self.reason)
    }
}

/// What is wrong with a game, before its file and line are known.
#[derive(Debug, Clone)]
pub struct GameFault {
    pub kind: RejectKind,
    pub reason: String,
    /// The byte of the game's text that is at fault.
    pub at: usize,
}

impl GameFault {
    pub fn new(kind: RejectKind, at: usize, reason: impl Into<String>) -> GameFault {
        GameFault { kind, reason: reason.into(), at }
    }

    pub fn too_large() -> GameFault {
        let reason = format!("the game is larger than {} MiB", limits::GAME_BYTES >> 20);
        GameFault::new(RejectKind::TooLarge, 0, reason)
    }
}

/// Shortens a user's text and makes it printable, for use in a message.
pub fn excerpt(text: &str) -> String {
    const CHARS: usize = 100;
    let printable = text.chars().map(|c| if c.is_control() { '\u{fffd}' } else { c });
    printable.take(CHARS).chain(text.chars().nth(CHARS).map(|_| '…')).collect()
}
