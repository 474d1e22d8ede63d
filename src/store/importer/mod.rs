//! Adds games to a dataset, each of them once.

pub mod complete;
mod embedded;
pub mod index;
pub mod merge;
pub mod other_dataset;
mod parts;
pub mod saver;
pub mod size;
pub mod writer;
