//! What all tables are built on: replacing a file atomically, reading and writing rows as Parquet,
//! locks, and the ledger that lists which files should exist.

pub mod cell;
mod decoding;
pub mod file;
pub mod footer;
pub mod ledger;
pub mod lock;
pub mod packed;
pub mod random;
pub mod reader;
pub mod root;
pub mod row;
mod seal;
pub mod splice;
pub mod stream;
pub mod table;
pub mod text;
pub mod unsealed;
pub mod writer;
