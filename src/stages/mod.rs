//! Import, analyze and classify: the streams, workers and progress around the pure modules.

pub mod analyze;
mod backlog;
pub mod classify;
pub mod import;
pub mod motifs;
mod pool;
mod progress;
mod rows;
mod stop;

pub use progress::note;
pub use stop::{Interrupted, Stop};
