//! Games on which the engine kept failing.

use compact_str::CompactString;
use serde::{Deserialize, Serialize};

use crate::store::Dataset;
use crate::store::disk::file;
use crate::store::error::Result;

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Failure {
    pub game_id: CompactString,
    pub game_number: i64,
    /// A longer copy of the game has not failed.
    pub plies: i32,
    pub analysis: String,
    pub reason: String,
}

impl Failure {
    fn file_name(&self) -> String {
        format!("{}.{:09}.json", self.analysis, self.game_number)
    }
}

impl Dataset {
    pub fn failures(&self) -> Result<Vec<Failure>> {
        file::read_json_folder(&self.root.work("failures"))
    }

    pub fn record_failure(&self, failure: &Failure) -> Result<()> {
        self.root.write_json(&self.root.work("failures").join(failure.file_name()), failure)
    }

    pub fn forget_failure(&self, failure: &Failure) -> Result<()> {
        file::remove(&self.root.work("failures").join(failure.file_name()))
    }
}
