//! Files that change all at once, Parquet, rows and cells, locks and the ledger.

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
