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
mod tag_section;
mod token;

pub use comment::{clock_form, clocks, has_score};
pub use ending::Edge;
pub use moves::Moves;
pub use notation::{looks_like_move, result_suffix, without_number};
pub use reading::{read_legal_prefix, read_moves};
pub use split::{Piece, first_piece};
pub use tag::{bare_fen, opens_tag};
pub use tag_section::TagSection;
