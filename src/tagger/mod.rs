//! Imitates Lichess's puzzle tagger, for `koga motifs`. No card depends on anything here.
//!
//! It runs the detectors of `tactics`, and gives a motif Lichess's theme only where Lichess's own
//! conventions would. These follow the shape of the moves, and do not ask what wins the material.

mod mates;
mod puzzle;
#[cfg(test)]
mod tests;
mod themes;

pub use puzzle::tag_puzzle;
