//! Reads input files, and other datasets, into the dataset.

mod job;
mod merge;
mod provenance;
mod reader;
mod time_doubts;

pub use job::{Imported, import, import_checked};
pub use merge::merge;
pub use reader::ImportSettings;
pub use time_doubts::TimeDoubts;
