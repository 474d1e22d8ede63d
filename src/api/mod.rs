//! The library's public surface. It wraps the modules' types, so that those stay free to change.

mod classify;
mod error;
mod eval;
mod game;
mod motifs;

pub use classify::{Card, Classification, Rules, Verdict, classify};
pub use error::Error;
pub use eval::Eval;
pub use game::Game;
pub use motifs::{Motif, motifs};
