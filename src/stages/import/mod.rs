//! Reads input files into the dataset.

mod job;
mod reader;
mod time_doubts;

pub use job::{Imported, import};
pub use reader::ImportSettings;
pub use time_doubts::TimeDoubts;
