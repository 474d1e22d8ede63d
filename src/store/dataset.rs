//! A dataset's folder, and where everything in it lives.

use std::fmt;
use std::fs;
use std::ops::Range;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::disk::file::{self, Scratch};
use super::disk::parquet::Writer;
use super::error::{At, Result};
use super::tables::evals::EvalRow;
use super::tables::games::GameRow;
use super::tables::run::folder::TABLES;
use super::{RejectRow, Row, Shard, Share, Stage, StoreError};

/// The newest layout that this program reads, and the one that it writes.
const FORMAT_VERSION: u32 = 1;

/// Every table holds this file of no rows, so that a glob never comes up empty.
pub(super) const SCHEMA_FILE: &str = "schema.parquet";

/// Games are numbered as they arrive, and each table has one file for each batch of numbers.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Batch(pub u32);

impl Batch {
    pub(super) const GAMES: i64 = 8192;

    pub fn of_game(number: i64) -> Batch {
        Batch((number / Batch::GAMES) as u32)
    }

    pub(super) fn numbers(self) -> Range<i64> {
        i64::from(self.0) * Batch::GAMES..(i64::from(self.0) + 1) * Batch::GAMES
    }

    pub(super) fn file_in(self, folder: &Path) -> PathBuf {
        folder.join(format!("{self}.parquet"))
    }

    /// The batches that have a file or a folder in `folder`.
    pub(super) fn all_in(folder: &Path) -> Result<Vec<Batch>> {
        let mut batches: Vec<Batch> =
            file::names_in(folder)?.iter().filter_map(|name| Batch::of_name(name)).collect();
        batches.sort();
        Ok(batches)
    }

    pub(super) fn of_name(name: &str) -> Option<Batch> {
        let stem = name.strip_suffix(".parquet").unwrap_or(name);
        stem.parse().ok().map(Batch).filter(|batch| batch.to_string() == stem)
    }
}

impl fmt::Display for Batch {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:06}", self.0)
    }
}

#[derive(Serialize, Deserialize)]
struct Manifest {
    format_version: u32,
}

#[derive(Debug, Clone)]
pub struct Dataset {
    pub(super) root: PathBuf,
    /// In a shard's view of the dataset, the batches without its games are not there.
    pub(super) share: Option<Share>,
}

impl Dataset {
    pub fn open(root: &Path) -> Result<Dataset> {
        let dataset = Dataset { root: root.to_owned(), share: None };
        match file::read_json(&dataset.manifest())? {
            None => Err(StoreError::NoDataset(dataset.root)),
            Some(Manifest { format_version: found }) if found > FORMAT_VERSION => {
                Err(StoreError::NewerFormat { path: dataset.root, found, known: FORMAT_VERSION })
            }
            Some(_) => Ok(dataset),
        }
    }

    pub fn open_or_create(root: &Path) -> Result<Dataset> {
        match Dataset::open(root) {
            Err(StoreError::NoDataset(root)) => {
                let dataset = Dataset { root, share: None };
                dataset.create_table::<GameRow>(&dataset.games_folder())?;
                dataset.create_table::<EvalRow>(&dataset.evals_folder())?;
                dataset.create_table::<RejectRow>(&dataset.rejects_folder())?;
                dataset.write_manifest()?;
                Ok(dataset)
            }
            opened => opened,
        }
    }

    /// Opens a dataset even if its manifest is lost or damaged.
    pub fn open_to_verify(root: &Path) -> Result<Dataset> {
        let dataset = Dataset { root: root.to_owned(), share: None };
        match Dataset::open(root) {
            Err(StoreError::Damaged { .. } | StoreError::NoDataset(_))
                if !dataset.batches()?.is_empty() =>
            {
                Ok(dataset)
            }
            opened => opened,
        }
    }

    pub(super) fn write_manifest(&self) -> Result<()> {
        self.scratch().write_json(&self.manifest(), &Manifest { format_version: FORMAT_VERSION })
    }

    pub fn batches(&self) -> Result<Vec<Batch>> {
        self.batches_in(&self.games_folder())
    }

    /// The view of one shard or, with none, of the whole.
    pub fn seen_by(self, stage: Stage, shard: Option<Shard>) -> Dataset {
        Dataset { share: shard.map(|shard| Share { stage, shard }), ..self }
    }

    pub fn share(&self) -> Option<Share> {
        self.share
    }

    pub(super) fn sees(&self, batch: Batch) -> bool {
        self.share.is_none_or(|share| share.has_any(batch.numbers()))
    }

    pub(super) fn batches_in(&self, folder: &Path) -> Result<Vec<Batch>> {
        Ok(Batch::all_in(folder)?.into_iter().filter(|&batch| self.sees(batch)).collect())
    }

    /// Makes a table's folder appear with its schema file already in it.
    pub(super) fn create_table<R: Row>(&self, folder: &Path) -> Result<()> {
        let scratch = self.scratch();
        let staging = scratch.folder()?;
        let staged = staging.path().join("table");
        Writer::<R>::create(&scratch, staged.join(SCHEMA_FILE))?.commit("")?;
        file::create_dir(file::parent(folder))?;
        if fs::rename(&staged, folder).is_err() {
            // The folder is there already: another koga made it, or one that was killed.
            fs::rename(staged.join(SCHEMA_FILE), folder.join(SCHEMA_FILE)).at(folder)?;
        }
        file::sync_dir(file::parent(folder))
    }

    /// Takes a folder out of the dataset all at once.
    pub(super) fn discard_folder(&self, folder: &Path) -> Result<()> {
        self.strike_out(folder)?;
        let bin = self.scratch().folder()?;
        let moved = file::if_exists(fs::rename(folder, bin.path().join("gone")), folder)?;
        moved.map_or(Ok(()), |()| file::sync_dir(file::parent(folder)))
    }

    /// A path as seen from the dataset's folder.
    pub(super) fn within<'a>(&self, path: &'a Path) -> &'a Path {
        path.strip_prefix(&self.root).unwrap_or(path)
    }

    /// The folders that hold a file for each batch.
    pub(super) fn tables(&self) -> Result<Vec<PathBuf>> {
        let mut tables = vec![self.games_folder(), self.confirmations_folder()];
        tables.extend(self.eval_names()?.iter().map(|name| self.evals_folder().join(name)));
        for run in self.run_names()? {
            tables.extend(TABLES.map(|table| self.runs_folder().join(&run.0).join(table)));
        }
        Ok(tables)
    }

    pub(super) fn path(&self, name: &str) -> PathBuf {
        self.root.join(name)
    }

    pub(super) fn manifest(&self) -> PathBuf {
        self.path("koga.json")
    }

    pub(super) fn games_folder(&self) -> PathBuf {
        self.root.join("games")
    }

    pub(super) fn evals_folder(&self) -> PathBuf {
        self.root.join("evals")
    }

    pub(super) fn rejects_folder(&self) -> PathBuf {
        self.root.join("rejects")
    }

    pub(super) fn analyses_folder(&self) -> PathBuf {
        self.root.join("analyses")
    }

    pub(super) fn runs_folder(&self) -> PathBuf {
        self.root.join("runs")
    }

    /// A folder for koga's own bookkeeping.
    pub(super) fn work_folder(&self, name: &str) -> PathBuf {
        self.root.join("work").join(name)
    }

    pub(super) fn scratch(&self) -> Scratch {
        Scratch(self.work_folder("scratch"))
    }
}
