//! The syntax of PGN, as programs and people really write it.

mod comment;
mod ending;
mod moves;
mod notation;
mod prose;
mod reading;
mod repair;
mod resolve;
mod split;
mod tag;
mod token;

pub use comment::{clocks, has_score};
pub use moves::Moves;
pub use notation::result_suffix;
pub use reading::{read_legal_prefix, read_moves};
pub use split::{Edge, Piece, first_piece};
pub use tag::{Tags, opens_tag};
