//! Judges games from their evals, with no engine.

mod job;
mod judging;
pub mod rows;

pub use job::{Refusal, Settings, check_basis, classify, eligible, resolve};
pub use judging::absent_from;
