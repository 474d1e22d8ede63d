//! The dataset on disk: schemas, commits and scans. docs/dataset.md describes the layout.

mod aliases;
mod analyses;
mod cell;
mod claim;
mod cursors;
mod dataset;
mod error;
mod evals;
mod failures;
mod file;
mod games;
mod history;
mod importer;
mod journal;
mod ledger;
mod lock;
mod merge;
mod parquet;
mod rejects;
mod row;
mod run;
mod run_batch;
mod run_name;
mod run_rows;
mod tags;
mod tally;
#[cfg(test)]
mod tests;

pub use analyses::AnalysisRecord;
pub use claim::{Claim, Claimed};
pub use dataset::{Batch, Dataset};
pub use error::StoreError;
pub use evals::EvalsReader;
pub use failures::Failure;
pub use games::{GameHeader, GameKey, StoredGame};
pub use history::Stint;
pub use importer::{Arrival, ImportCounts, Importer};
pub use journal::Journal;
pub use lock::{Exclusive, Lock};
pub use rejects::{RejectRow, RejectWriter};
pub use row::Row;
pub use run::{Basis, Run, RunSettings};
pub use run_name::RunName;
pub use run_rows::{CardRow, GameRows, MoveRow, SideRow};
pub use tally::Tally;
