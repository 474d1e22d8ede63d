//! Finds the motifs, such as forks and pins, in a line of play. It does no I/O.
//!
//! `vocabulary` holds the chess ideas that motifs are defined in, and `families` the definitions.
//! CONTRIBUTING.md has the steps for a new motif.
//!
//! The "mover" is the side to move at the line's start. As in shakmaty, a "piece" may be a pawn or
//! a king, unless the sentence sets pieces against pawns. Gains are in points: 1 for a pawn, 3 for
//! a knight or bishop, 5 for a rook and 9 for a queen.

mod families;
mod family;
mod find;
#[cfg(test)]
mod manual;
mod motif;
#[cfg(test)]
mod properties;
#[cfg(test)]
mod testing;
mod themes;
mod vocabulary;

pub use families::mate_patterns::mate_name;
pub use find::find;
pub use motif::{Kind, Motif, Origin, Payoff, Setting, Target};
pub use themes::tag_puzzle;
