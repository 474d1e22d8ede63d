//! Finds the motifs, such as forks and pins, in a line of play. It does no I/O.
//!
//! `vocabulary` holds the chess ideas that motifs are defined in, and `families` the definitions.
//! CONTRIBUTING.md has the steps for a new motif.
//!
//! The "mover" is the side to move at the line's start. As in shakmaty, a "piece" may be a pawn or
//! a king, unless the sentence sets pieces against pawns. Gains are in points: 1 for a pawn, 3 for
//! a knight or bishop, 5 for a rook and 9 for a queen.

pub mod families;
mod find;
#[cfg(test)]
pub mod manual;
mod motif;
#[cfg(test)]
mod properties;
#[cfg(test)]
mod testing;
pub mod vocabulary;

pub use families::mate_patterns::mate_name;
pub use find::{find, find_in};
pub use motif::{Kind, Motif, Payoff, Setting, Target};
