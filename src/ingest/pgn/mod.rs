//! The syntax of PGN, as programs and people really write it.

mod comment;
mod moves;
mod notation;
mod repair;
mod split;
mod tag;

pub use moves::{Moves, read_moves};
pub use notation::result_suffix;
pub use split::{Edge, Piece, first_piece};
pub use tag::{Tags, opens_tag};
