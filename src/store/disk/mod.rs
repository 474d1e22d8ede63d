//! Files that change all at once, Parquet, rows and cells, locks and the ledger.

pub mod cell;
pub mod file;
pub mod ledger;
pub mod lock;
pub mod parquet;
pub mod row;
pub mod text;
