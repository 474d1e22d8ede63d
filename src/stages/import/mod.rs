//! Reads input files into the dataset.

mod job;
mod reader;

pub use job::{Imported, import};
pub use reader::ImportSettings;
