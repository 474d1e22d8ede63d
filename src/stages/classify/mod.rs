//! Judges games from their evals, with no engine.

mod job;
mod judging;
pub mod rows;

pub use job::{
    Classified, ClassifySettings, Refusal, check_basis, classify, classify_batch, classify_batches,
    classify_without, eligible, resolve,
};
pub use judging::absent_from;
