//! Games on which the engine kept failing.

use serde::{Deserialize, Serialize};

use crate::chess::GameId;
use crate::store::Dataset;
use crate::store::disk::file;
use crate::store::error::Result;

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Failure {
    pub game_id: GameId,
    pub game_number: i64,
    /// The length of the game that failed. A longer copy that replaces it is tried again.
    pub plies: i32,
    pub analysis: String,
    pub reason: String,
}

impl Failure {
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
