//! Which positions to search, and how hard.

mod cost;
mod doubt;
mod identity;
mod line_passes;
mod mates;
mod passes;
mod pipeline;
mod probe;
mod searches;
mod suspect;
mod worker;

pub use identity::Analysis;
pub use mates::{MATE_DEPTH, MateSearch, seek_mate};
pub use pipeline::{Pipeline, PipelineError};
pub use probe::probe;
pub use worker::{Step, Worker, WorkerError};
