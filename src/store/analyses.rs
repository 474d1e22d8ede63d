//! What each analysis of ours was made with.

use chrono::{DateTime, Utc};
use serde::{Deserialize, Serialize};

use super::error::Result;
use super::{Dataset, file};

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct AnalysisRecord {
    pub name: String,
    pub pipeline: String,
    pub rank: u32,
    pub engine: String,
    /// The version of koga's search method.
    pub method: u32,
    /// An estimate, which orders analyses of one rank.
    pub nodes_per_position: u64,
    pub created: DateTime<Utc>,
    /// The pipeline's resolved settings.
    pub settings: serde_json::Value,
}

impl Dataset {
    /// Our analyses, the one that a game should rest on first: by rank, then depth, then age.
    pub fn analyses(&self) -> Result<Vec<AnalysisRecord>> {
        let mut records: Vec<AnalysisRecord> = file::read_json_folder(&self.analyses_folder())?;
        records.sort_by_key(|r| std::cmp::Reverse((r.rank, r.nodes_per_position, r.created)));
        Ok(records)
    }

    /// Records an analysis, unless it is known already.
    pub fn record_analysis(&self, record: &AnalysisRecord) -> Result<()> {
        let path = self.analyses_folder().join(format!("{}.json", record.name));
        if path.exists() { Ok(()) } else { self.scratch().write_json(&path, record) }
    }
}
