//! Compressed files and archives. They are recognised by their first bytes, never by their names.

mod members;
mod meter;
mod packed;
mod peek_reader;
mod tar;
mod unpack;
mod zip;
mod zip_data;

pub use self::tar::Tar;
pub use meter::Meter;
pub use packed::{ArchivedFile, Packed};
pub use peek_reader::{PeekReader, Stream};
pub use unpack::{Content, PARQUET_MAGIC};
pub use zip::Zip;
