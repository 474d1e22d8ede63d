//! Which positions to search, and how hard.

mod card_probes;
mod checkup;
mod cost;
mod doubt;
mod fair_lines;
mod guesses;
mod identity;
mod line_passes;
mod mates;
mod passes;
mod pipeline;
mod probes;
mod reach;
mod searches;
mod signature;
mod suspect;
mod unseen_mates;
mod worker;

pub use checkup::{Checkup, check_up};
pub use guesses::KnownPositions;
pub use identity::Analysis;
pub use mates::{MATE_DEPTH, MATE_HASH_MB, MateSearch, seek_mate};
pub use pipeline::{Pipeline, PipelineError, Repeated};
pub use worker::{Milestone, Worker, WorkerError, WorkerTally};
