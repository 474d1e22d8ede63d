//! Judges games from their evals, with no engine.

mod job;
mod judging;
pub mod rows;

pub use job::{ClassifySettings, Refusal, check_basis, classify, eligible, resolve};
pub use judging::absent_from;
