//! A game that cannot be used.

use std::fmt;

use strum::{Display, EnumString, IntoStaticStr};

use super::limits;

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Reject {
    pub file: String,
    /// The line at fault, from 1; the game's first line when no one line is.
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
    /// A FEN tag that is no legal position.
    StartPosition,
    /// Past one of the limits.
    TooLarge,
    /// The id of a stored game, with other moves.
    Conflict,
}

impl fmt::Display for Reject {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}: {}", self.file, self.line, self.reason)
    }
}

/// What is wrong with a game, before its file and line are known.
#[derive(Debug, Clone)]
pub struct Fault {
    pub kind: RejectKind,
    pub reason: String,
    /// The byte of the game's text that is at fault.
    pub at: usize,
}

impl Fault {
    pub fn new(kind: RejectKind, at: usize, reason: impl Into<String>) -> Fault {
        Fault { kind, reason: reason.into(), at }
    }

    pub fn too_large() -> Fault {
        let reason = format!("the game is larger than {} MiB", limits::GAME_BYTES >> 20);
        Fault::new(RejectKind::TooLarge, 0, reason)
    }
}

/// A user's text, made short and printable for a reason.
pub fn excerpt(text: &str) -> String {
    const CHARS: usize = 100;
    let printable = text.chars().map(|c| if c.is_control() { '\u{fffd}' } else { c });
    printable.take(CHARS).chain(text.chars().nth(CHARS).map(|_| '…')).collect()
}
