//! From a line of play to the motifs in it. Pure.

mod motif;

pub use motif::{Kind, Motif, Payoff, Setting, Target};
