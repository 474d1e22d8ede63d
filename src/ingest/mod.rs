//! Bytes to games.
//!
//! An [`Input`] is unpacked and cut into [`Record`]s, one a game, on one thread. Each record is
//! then parsed on its own, on any thread, into a game or a [`Reject`].

mod container;
mod embedded;
mod error;
mod formats;
mod header;
mod identity;
mod input;
mod limits;
mod names;
mod pgn;
mod preview;
mod puzzles;
mod record;
mod records;
mod reject;
mod single;
pub mod sites;
mod start;
#[cfg(test)]
mod tests;
mod text;
mod time_control;
mod utf16;

pub use error::InputError;
pub use identity::id_from_tags;
pub use input::{Input, inputs};
pub use puzzles::{PuzzleRow, PuzzleRows};
pub use record::{Parsed, Record};
pub use records::Records;
pub use reject::{Reject, RejectKind};
pub use single::single_game;
