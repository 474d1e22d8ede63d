//! Which positions to search, and how hard.

mod cost;
mod defence;
mod doubt;
mod identity;
mod line_passes;
mod mates;
mod passes;
mod pipeline;
mod probe;
mod reach;
mod searches;
mod signature;
mod suspect;
mod unseen_mates;
mod worker;

pub use identity::Analysis;
pub use mates::{MATE_DEPTH, MATE_HASH_MB, MateSearch, seek_mate};
pub use pipeline::{Pipeline, PipelineError, Repeated};
pub use probe::{Probe, probe};
pub use worker::{Milestone, Worker, WorkerError, WorkerTally};
