//! From a line of play to the motifs in it. Pure.
//!
//! `vocabulary` holds the chess ideas that motifs are defined in, and `families` the definitions.
//! A new motif is a `Kind`, a file in `families`, an entry in `find` and an arm in `phrase`.

mod families;
mod find;
mod motif;
mod phrase;
#[cfg(test)]
mod properties;
#[cfg(test)]
mod testing;
mod vocabulary;

pub use find::find;
pub use motif::{Kind, Motif, Payoff, Setting, Target};
pub use phrase::phrase;
pub use vocabulary::exchange_gain;
