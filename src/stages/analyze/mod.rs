//! Searches the games that wait for an analysis.

pub mod backlog;
mod failures;
mod feed;
mod job;
mod order;
mod pool;
mod record;

pub use job::{AnalyzeJob, AnalyzePlan, AnalyzeSettings};
pub use order::Order;
pub use record::{Analysed, Watch};
