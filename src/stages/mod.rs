//! Import, analyze and classify: the streams, workers and progress around the pure modules.

pub mod analyze;
pub mod backlog;
pub mod classify;
pub mod confirm;
mod download;
mod feed;
pub mod fetch;
pub mod import;
mod judging;
pub mod motifs;
mod order;
mod pool;
mod progress;
mod reader;
mod record;
pub mod rows;
pub mod selection;
pub mod shards;
mod stop;

pub use order::Order;
pub use progress::note;
pub use stop::{Interrupted, Stop};
