//! Judges games from their evals, with no engine.

mod evals_choice;
mod job;
mod judging;
mod promote;
pub mod rows;
mod settings;

pub use evals_choice::{check_basis, eligible, in_usual_order, unpromoted_engine};
pub use job::{Classified, classify, classify_batches, classify_without, refresh_batch};
pub use judging::absent_from;
pub use promote::promote;
pub use settings::{ClassifySettings, Refusal, resolve};
