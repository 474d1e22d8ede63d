//! The dataset on disk: schemas, commits and scans. docs/dataset.md describes the layout.

mod aliases;
mod analyses;
mod cell;
mod dataset;
mod error;
mod evals;
mod failures;
mod file;
mod games;
mod importer;
mod journal;
mod lock;
mod merge;
mod parquet;
mod rejects;
mod row;
mod run;
mod run_rows;
mod tags;
#[cfg(test)]
mod tests;

pub use analyses::AnalysisRecord;
pub use dataset::{Batch, Dataset};
pub use error::StoreError;
pub use evals::EvalsReader;
pub use failures::Failure;
pub use games::{GameKey, StoredGame};
pub use importer::{Arrival, ImportCounts, Importer};
pub use journal::Journal;
pub use lock::Lock;
pub use rejects::{RejectRow, RejectWriter};
pub use row::Row;
pub use run::{Basis, Run, RunName, RunSettings, Tally};
pub use run_rows::{CardRow, GameRows, MoveRow, SideRow};
