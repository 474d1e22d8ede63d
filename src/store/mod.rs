//! The dataset on disk: schemas, commits and scans. docs/dataset.md describes the layout.

mod catalog;
mod dataset;
mod disk;
mod error;
mod importer;
mod migrate;
mod tables;
#[cfg(test)]
mod tests;
mod upkeep;
mod work;

pub use dataset::{Batch, Dataset};
pub use disk::lock::{Exclusive, Lock};
pub use disk::row::Row;
pub use error::StoreError;
pub use importer::writer::{Arrival, ImportCounts, Importer};
pub use migrate::Migrated;
pub use tables::analyses::AnalysisRecord;
pub use tables::confirmations::{Confirmation, Confirmations};
pub use tables::evals_file::EvalsReader;
pub use tables::games::{GameHeader, GameKey, StoredGame};
pub use tables::of_games::GameIds;
pub use tables::rejects::{RejectRow, RejectWriter};
pub use tables::run::batch::RowsByGame;
pub use tables::run::folder::{Basis, Run, RunSettings};
pub use tables::run::name::RunName;
pub use tables::run::pairs::Pair;
pub use tables::run::rows::{CardRow, GameRows, MoveRow, SideRow};
pub use tables::run::tally::Tally;
pub use upkeep::damage::Damage;
pub use upkeep::verify::Verified;
pub use work::claim::{Claim, Claimed};
pub use work::divisions::{Division, MissingShards};
pub use work::failures::Failure;
pub use work::history::Stint;
pub use work::journal::Journal;
pub use work::shard::{Shard, Share, Stage};
