//! What each `analyze` got done, from which `status` works out a rate.

use chrono::{DateTime, Utc};
use serde::{Deserialize, Serialize};

use crate::store::Dataset;
use crate::store::disk::file;
use crate::store::error::Result;

/// `compact` keeps the records of this many runs.
const KEPT: usize = 100;

/// One `analyze` process's work so far.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct AnalyzeRun {
    pub analysis: String,
    /// The pipeline's resolved settings.
    #[serde(deserialize_with = "crate::store::old_pipelines::converted")]
    pub pipeline: serde_json::Value,
    /// Orders the runs whatever the clock said. Runs that start together may share a number.
    #[serde(default)]
    pub sequence: u64,
    pub started: DateTime<Utc>,
    /// Its `--max-time`.
    pub allowed_seconds: Option<f64>,
    /// How many shards the work was divided among, if any.
    pub shards: Option<u32>,
    /// Whether it was for a few named games or a night's `lines`, and so not for the backlog.
    #[serde(default)]
    pub one_off: bool,
    pub seconds: f64,
    pub games: u64,
    pub positions: u64,
}

/// The runs of `analyze` that a dataset remembers.
pub struct AnalyzeHistory<'a>(pub &'a Dataset);

impl AnalyzeHistory<'_> {
    /// The oldest first.
    pub fn all(&self) -> Result<Vec<AnalyzeRun>> {
        file::read_json_folder(&self.0.root.work("history"))
    }

    pub fn next_sequence(&self) -> Result<u64> {
        let names = file::names_in(&self.0.root.work("history"))?;
        let sequence = |name: &String| name.strip_prefix("run-")?.get(..10)?.parse::<u64>().ok();
        Ok(names.iter().filter_map(sequence).max().unwrap_or(0) + 1)
    }

    pub fn record(&self, analyze_run: &AnalyzeRun) -> Result<()> {
        // Format 1 named a file by its time alone, so those names sort before all of these.
        let started = analyze_run.started.format("%Y%m%dT%H%M%S%.9f");
        let name = format!("run-{:010}-{started}.json", analyze_run.sequence);
        self.0.root.write_json(&self.0.root.work("history").join(name), analyze_run)
    }

    pub(in crate::store) fn trim(&self) -> Result<()> {
        let folder = self.0.root.work("history");
        let names = file::names_in(&folder)?;
        names.iter().rev().skip(KEPT).try_for_each(|name| file::remove(&folder.join(name)))
    }
}
