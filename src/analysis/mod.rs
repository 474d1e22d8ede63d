//! Which positions to search, and how hard.

mod identity;
mod passes;
mod pipeline;
mod probe;
mod suspect;
mod worker;

pub use identity::Analysis;
pub use pipeline::{Pipeline, PipelineError};
pub use probe::probe;
pub use worker::{Worker, WorkerError};
