//! How two `analyze` processes share a backlog without searching a game twice.
//!
//! A process claims a game by locking a file beside the logs. The system releases the lock however
//! the process ends. Once the game is in a log, a byte is written to the file to mark it as done,
//! and the file stays until no `analyze` runs. Claims only save work: the dataset is right without
//! them, and a shard makes none.

use std::fs::File;
use std::path::PathBuf;

use crate::store::disk::lock;
use crate::store::error::{At, Result};
use crate::store::{Dataset, Logs, StoredGame};

#[derive(Debug)]
pub struct GameClaim(Option<(File, PathBuf)>);

#[derive(Debug)]
pub enum Claimed {
    Ours(GameClaim),
    /// Another process is searching the game.
    Busy,
    /// Another process has finished it.
    Done,
}

impl GameClaim {
    pub fn take(dataset: &Dataset, analysis: &str, stored: &StoredGame) -> Result<Claimed> {
        if dataset.share.is_some() {
            return Ok(Claimed::Ours(GameClaim(None)));
        }
        let name = format!("{}-{}.claim", stored.number, stored.game.moves.len());
        let path = Logs(dataset).folder(analysis, stored.batch()).join(name);
        let Some(file) = lock::locked(&dataset.root, &path, File::try_lock)? else {
            // The other process is giving way to this one, so it would never finish the game.
            let is_ours = dataset.has_priority();
            return Ok(if is_ours { Claimed::Ours(GameClaim(None)) } else { Claimed::Busy });
        };
        let is_done = file.metadata().at(&path)?.len() > 0;
        Ok(if is_done { Claimed::Done } else { Claimed::Ours(GameClaim(Some((file, path)))) })
    }

    /// Call this when the game is in a log.
    pub fn mark_done(self) -> Result<()> {
        // A byte that is never written takes no block on disk.
        self.0.map_or(Ok(()), |(file, path)| file.set_len(1).at(&path))
    }
}
