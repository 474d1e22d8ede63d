//! Containers, known by their first bytes and never by a file's name.

mod members;
mod meter;
mod source;
mod unpack;
mod zip;
mod zip_data;

pub use meter::Meter;
pub use source::{Source, Stream};
pub use unpack::{Content, PARQUET_MAGIC, Packed};
pub use zip::Zip;
