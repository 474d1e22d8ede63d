//! Import, analyze and classify: the streams, workers and progress around the pure modules.

pub mod analyze;
pub mod classify;
pub mod dismiss;
pub mod fetch;
pub mod import;
pub mod mate_search;
pub mod migrate;
pub mod motifs;
pub mod night;
mod progress;
pub mod shards;
mod stop;

pub use progress::note;
pub use stop::{Interrupted, Stop};
