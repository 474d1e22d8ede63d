//! A dataset's folder, and where everything in it lives.

use std::fmt;
use std::ops::Range;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::disk::file;
use super::disk::root::Root;
use super::disk::table::Owner;
use super::error::Result;
use super::{Shard, Share, Stage, StoreError, catalog};

/// The newest layout that this program reads, and the one that it writes.
pub const FORMAT_VERSION: u32 = 2;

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

const MANIFEST: &str = "koga.json";

#[derive(Serialize, Deserialize)]
struct Manifest {
    format_version: u32,
}

#[derive(Debug, Clone)]
pub struct Dataset {
    pub(super) root: Root,
    format: u32,
    /// In a shard's view of the dataset, the batches without its games are not there.
    pub(super) share: Option<Share>,
}

impl Dataset {
    pub fn open(path: &Path) -> Result<Dataset> {
        let absent = || StoreError::NoDataset(path.to_owned());
        let root = Root::open(path)?.ok_or_else(absent)?;
        let Manifest { format_version: format } =
            file::read_json(&root.join(MANIFEST))?.ok_or_else(absent)?;
        if format > FORMAT_VERSION {
            let path = path.to_owned();
            return Err(StoreError::NewerFormat { path, found: format, known: FORMAT_VERSION });
        }
        Ok(Dataset { root, format, share: None })
    }

    pub fn open_or_create(path: &Path) -> Result<Dataset> {
        match Dataset::open(path) {
            Err(StoreError::NoDataset(_)) => {
                let dataset =
                    Dataset { root: Root::create(path)?, format: FORMAT_VERSION, share: None };
                // Games without a manifest are a dataset that has lost it, unless another koga has
                // just made them. Their format is unknown, so it is taken for the oldest.
                if !dataset.batches()?.is_empty() {
                    return Dataset::open_to_verify(path);
                }
                for (table, folder) in catalog::folders_in(path, Owner::Dataset) {
                    table.create(&dataset.root, &folder)?;
                }
                dataset.write_manifest()?;
                Ok(dataset)
            }
            opened => opened,
        }
    }

    /// Opens a dataset even if its manifest is lost or damaged, and then as one of the oldest format.
    pub fn open_to_verify(path: &Path) -> Result<Dataset> {
        match (Dataset::open(path), Root::open(path)?) {
            (Err(error @ (StoreError::Damaged { .. } | StoreError::NoDataset(_))), Some(root)) => {
                let dataset = Dataset { root, format: 1, share: None };
                if dataset.batches()?.is_empty() { Err(error) } else { Ok(dataset) }
            }
            (opened, _) => opened,
        }
    }

    pub fn path(&self) -> &Path {
        self.root.path()
    }

    /// The version of the layout when the dataset was opened.
    pub fn format(&self) -> u32 {
        self.format
    }

    /// An older format is read as it is, and must be migrated before anything is written.
    pub fn needs_migration(&self) -> bool {
        self.format < FORMAT_VERSION
    }

    pub(super) fn write_manifest(&self) -> Result<()> {
        self.root.write_json(&self.manifest(), &Manifest { format_version: FORMAT_VERSION })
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

    /// Takes a folder out of the ledger, and then out of the dataset all at once.
    pub(super) fn discard_folder(&self, folder: &Path) -> Result<()> {
        self.strike_out(folder)?;
        self.root.discard_folder(folder)
    }

    pub(super) fn manifest(&self) -> PathBuf {
        self.root.join(MANIFEST)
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
}
