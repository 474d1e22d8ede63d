//! Games on which the engine kept failing.

use serde::{Deserialize, Serialize};

use crate::chess::GameId;
use crate::store::Dataset;
use crate::store::disk::file;
use crate::store::error::Result;

/// A game is given up when it has failed in this many runs in which the engine worked.
const CONFIRMATIONS: u32 = 3;

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Failure {
    pub game_id: GameId,
    pub game_number: i64,
    /// The length of the game that failed. A longer copy that replaces it is tried again.
    pub plies: i32,
    pub analysis: String,
    pub reason: String,
    /// Whether the game starts with pieces that no game of chess can have, which an engine may refuse.
    #[serde(default)]
    pub refused: bool,
    /// The runs of `analyze` in which the game failed although the engine worked on other games.
    #[serde(default)]
    pub times_confirmed: u32,
}

impl Failure {
    /// Whether the fault may be the engine's, and not the game's.
    pub fn may_be_the_engines(&self) -> bool {
        !self.refused && self.times_confirmed == 0
    }

    /// Whether the same engine is no longer given the game, unless the user asks.
    pub fn is_final(&self) -> bool {
        self.refused || self.times_confirmed >= CONFIRMATIONS
    }

    fn file_name(&self) -> String {
        format!("{}.{:09}.json", self.analysis, self.game_number)
    }
}

/// The failures that a dataset remembers.
pub struct Failures<'a>(pub &'a Dataset);

impl Failures<'_> {
    pub fn all(&self) -> Result<Vec<Failure>> {
        file::read_json_folder(&self.0.root.work("failures"))
    }

    pub fn record(&self, failure: &Failure) -> Result<()> {
        self.0.root.write_json(&self.0.root.work("failures").join(failure.file_name()), failure)
    }

    pub fn forget(&self, failure: &Failure) -> Result<()> {
        file::remove(&self.0.root.work("failures").join(failure.file_name()))
    }
}
