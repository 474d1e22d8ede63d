//! A dataset's folder: opening it, its manifest, and the paths in it.
//!
//! Each table is read and written through a view of its own, such as `GamesTable(&dataset)`.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::disk::file;
use super::disk::root::Root;
use super::error::Result;
use super::{Batch, Lock, Shard, ShardedStage, Share, StoreError};
use crate::chess::Game;

/// The newest layout that this program reads, and the one that it writes.
pub const FORMAT_VERSION: u32 = 3;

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
    /// Held by a view to which other work gives way.
    pub(super) priority: Option<Arc<Lock>>,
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
        Ok(Dataset { root, format, share: None, priority: None })
    }

    /// Whether a folder has a dataset's manifest.
    pub fn is_at(path: &Path) -> bool {
        path.join(MANIFEST).is_file()
    }

    /// A folder that is yet to be given its tables and its manifest.
    pub(super) fn in_new_folder(path: &Path) -> Result<Dataset> {
        Ok(Dataset {
            root: Root::create(path)?,
            format: FORMAT_VERSION,
            share: None,
            priority: None,
        })
    }

    /// Opens a dataset even if its manifest is lost or damaged, and then as one of the oldest format.
    pub fn open_to_verify(path: &Path) -> Result<Dataset> {
        match (Dataset::open(path), Root::open(path)?) {
            (Err(error @ (StoreError::Damaged { .. } | StoreError::NoDataset(_))), Some(root)) => {
                let dataset = Dataset { root, format: 1, share: None, priority: None };
                if dataset.batches()?.is_empty() { Err(error) } else { Ok(dataset) }
            }
            (opened, _) => opened,
        }
    }

    pub fn path(&self) -> &Path {
        self.root.path()
    }

    /// Passes on the outcome of some work, unless the folder has moved meanwhile. That is then the
    /// cause of any other error, and makes a success doubtful.
    pub fn unless_moved<T, E: From<StoreError>>(
        &self,
        outcome: std::result::Result<T, E>,
    ) -> std::result::Result<T, E> {
        self.root.check_in_place()?;
        outcome
    }

    /// The version of the layout when the dataset was opened.
    pub fn format(&self) -> u32 {
        self.format
    }

    /// An older format is read as it is, and must be migrated before anything is written.
    pub fn needs_migration(&self) -> bool {
        self.format < FORMAT_VERSION
    }

    /// Format 1 misread some time controls and clocks, and format 2 still took a game that was
    /// imported into Lichess for one by correspondence.
    pub(super) fn may_have_misread(&self, game: &Game) -> bool {
        match self.format {
            ..=1 => true,
            2 => game.id.site() == Some("lichess") && game.was_imported_into_lichess(),
            _ => false,
        }
    }

    pub(super) fn write_manifest(&self) -> Result<()> {
        self.root.write_json(&self.manifest(), &Manifest { format_version: FORMAT_VERSION })
    }

    pub fn batches(&self) -> Result<Vec<Batch>> {
        self.batches_in(&self.games_folder())
    }

    /// The view of one shard or, with none, of the whole.
    pub fn seen_by(self, stage: ShardedStage, shard: Option<Shard>) -> Dataset {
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

    pub(super) fn manifest(&self) -> PathBuf {
        self.root.join(MANIFEST)
    }

    pub(super) fn games_folder(&self) -> PathBuf {
        self.root.join("games")
    }

    pub(super) fn evals_folder(&self) -> PathBuf {
        self.root.join("evals")
    }

    pub(super) fn probes_folder(&self) -> PathBuf {
        self.root.join("probes")
    }

    pub(super) fn rejects_folder(&self) -> PathBuf {
        self.root.join("rejects")
    }

    pub(super) fn analyses_folder(&self) -> PathBuf {
        self.root.join("analyses")
    }
}
