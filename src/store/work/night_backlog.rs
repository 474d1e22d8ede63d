//! The backlog that the nights work off, which `status` reports unless it is asked for another.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use crate::filter::GameFilter;
use crate::store::Dataset;
use crate::store::disk::file;
use crate::store::error::Result;

/// What the last night with an `analyze` step set out to do.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct NightBacklog {
    /// The pipeline's resolved settings.
    #[serde(deserialize_with = "crate::store::old_pipelines::converted")]
    pub pipeline: serde_json::Value,
    pub choice: GameFilter,
    pub redo_older: bool,
    /// The step's `max_time`.
    pub allowed_seconds: Option<f64>,
}

impl NightBacklog {
    pub fn read(dataset: &Dataset) -> Result<Option<NightBacklog>> {
        file::read_json(&NightBacklog::file(dataset))
    }

    pub fn save(&self, dataset: &Dataset) -> Result<()> {
        dataset.root.write_json(&NightBacklog::file(dataset), self)
    }

    pub(in crate::store) fn file(dataset: &Dataset) -> PathBuf {
        dataset.root.work("backlog.json")
    }
}
