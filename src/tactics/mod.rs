//! From a line of play to the motifs in it. Pure.
//!
//! `vocabulary` holds the chess ideas that motifs are defined in, and `families` the definitions.
//! A new motif is a `Kind`, a file in `families` and a line in `family.rs`.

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

pub use family::phrase;
pub use find::find;
pub use motif::{Kind, Motif, Origin, Payoff, Setting, Target};
pub use themes::tag_puzzle;
pub use vocabulary::{exchange_gain, name as role_name};
