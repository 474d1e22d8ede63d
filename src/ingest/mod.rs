//! Bytes to games.
//!
//! An [`Input`] is unpacked and cut into [`Record`]s, one a game, on one thread. Each record is
//! then parsed on its own, on any thread, into a game or a [`Reject`].

#[cfg(feature = "cli")]
mod container;
mod embedded;
mod encoding;
mod error;
mod formats;
mod header;
mod identity;
#[cfg(feature = "cli")]
mod input;
mod limits;
mod names;
mod pgn;
mod preview;
#[cfg(feature = "cli")]
mod puzzles;
mod record;
#[cfg(feature = "cli")]
mod records;
mod reject;
mod single;
#[cfg(feature = "cli")]
pub mod sites;
mod start;
#[cfg(test)]
#[cfg(feature = "cli")]
mod tests;
mod text;

pub use encoding::{decode_text, read_text_file};
pub use error::InputError;
pub use formats::PgnBuilder;
pub use identity::{ID_TAG, id_with_tags};
#[cfg(feature = "cli")]
pub use input::{Input, inputs, inputs_and_skipped};
#[cfg(feature = "cli")]
pub use limits::NAME_BYTES;
#[cfg(feature = "cli")]
pub use names::is_hidden;
#[cfg(feature = "cli")]
pub use puzzles::{PuzzleRow, PuzzleRows};
pub use record::{Parsed, Record};
#[cfg(feature = "cli")]
pub use records::Records;
#[cfg(feature = "cli")]
pub use reject::excerpt;
pub use reject::{Reject, RejectKind};
pub use single::single_game;
