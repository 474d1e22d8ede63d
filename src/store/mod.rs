//! The dataset on disk: schemas, commits and scans. docs/dataset.md describes the layout.

mod batch;
mod catalog;
mod create;
mod dataset;
mod disk;
mod error;
mod feed;
mod importer;
mod migrate;
mod presence;
mod tables;
#[cfg(test)]
mod tests;
mod upkeep;
mod work;

pub use batch::Batch;
pub use create::open_or_create;
pub use dataset::Dataset;
use disk::ledger::Ledger;
pub use disk::lock::{Exclusive, Lock, Locks};
pub use disk::row::Row;
pub use disk::stream::ParquetStream;
pub use error::StoreError;
pub use feed::Feed;
pub use feed::changes::FeedError;
pub use feed::cursor::FeedCursor;
pub use feed::recording::{Baseline, ChangeCounts};
pub use importer::merge::Arrival;
pub use importer::other_dataset::OtherDataset;
pub use importer::writer::{ImportCounts, Importer};
pub use migrate::Migrated;
pub use presence::check_present;
pub use tables::aliases::{Aliases, MainNames};
pub use tables::analyses::{Analyses, AnalysisRecord};
pub use tables::dismissals::{Dismissal, Dismissals};
pub use tables::evals::EvalsTable;
pub use tables::evals_file::EvalsReader;
pub use tables::flat::FlatRow;
pub use tables::games::{GameHeader, GameKey, GamesTable, StoredGame};
pub use tables::history::{History, NightOutcome, NightRow};
pub use tables::imports::{ImportRecord, Imports, InputRecord};
pub use tables::mate_searches::{MateSearchRow, MateSearches, MateSearchesByPosition};
pub use tables::of_games::GameIds;
pub use tables::rejects::{RejectRow, RejectWriter};
pub use tables::run::batch::RowsByGame;
pub use tables::run::folder::{Basis, Run, RunSettings, Runs};
pub use tables::run::inputs::Inputs;
pub use tables::run::name::RunName;
pub use tables::run::pairs::Pair;
pub use tables::run::patch::RunPatch;
pub use tables::run::rows::{
    CardRow, ChanceRow, GameRows, MoveRow, SideKey, SideRow, analysis_has_lines,
};
pub use tables::run::tally::Tally;
pub use upkeep::damage::Damage;
pub use upkeep::removal::{Selection, runs_using};
pub use upkeep::snapshot::{snapshot, trial_copy};
pub use upkeep::verify::{Verified, verify};
pub use work::claim::{Claimed, GameClaim};
pub use work::cursors::Cursors;
pub use work::failures::{Failure, Failures};
pub use work::history::{AnalyzeHistory, AnalyzeRun};
pub use work::journal::{Journal, Logs};
pub use work::night_backlog::NightBacklog;
pub use work::shard::{Shard, ShardedStage, Share};
pub use work::shard_plans::{MissingShards, ShardPlan, ShardPlans};
